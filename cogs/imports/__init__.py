"""`/casino export` and `/casino import`."""
