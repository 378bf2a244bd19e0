"""Slash commands. Each one parses its options, makes one call and answers."""
