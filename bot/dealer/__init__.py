"""The async engine that all channels share: the live tables, the order of their actions, their deadlines."""
