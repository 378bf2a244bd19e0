"""The coach in Discord: the Hint button, `/rules`, `/strategy` and `/practice`."""
