"""Keeping each table's message up to date, through any errors from Discord."""
