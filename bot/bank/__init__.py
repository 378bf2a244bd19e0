"""Wallets, the daily, gifts, seasons, standings and each server's settings."""
