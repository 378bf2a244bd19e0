"""Setting up community life: the guided set-up, its settings and what the shop sells."""
