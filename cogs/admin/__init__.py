"""`/casino`: running a server's casino."""
