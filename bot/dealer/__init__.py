"""The dealer that all channels share: the live tables, the order of their actions, and their timeouts."""
