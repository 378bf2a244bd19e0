"""Keeping each table's message on the table's newest state, whatever Discord does."""
