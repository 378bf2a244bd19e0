"""Balances as CSV: reading what people and other bots save, and writing what reads back the same."""
