"""Messages and their translation, and parsing the amounts, times and zones that people type."""
