"""`/tournament`, a tournament's message, and its tables."""
