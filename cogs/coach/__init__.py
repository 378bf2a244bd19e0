"""The coach in Discord: the buttons Hint and Check my count, `/rules` and `/strategy`."""
