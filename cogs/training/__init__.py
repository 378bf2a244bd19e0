"""`/practice`: its lessons, questions and scores."""
