"""Bankrolls, wallets and the economy, and each server's settings."""
