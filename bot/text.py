"""Turning a file that somebody saved into text."""

import json


def decode(data: bytes) -> str:
    """Read UTF-8 or UTF-16, with or without a byte-order mark, or else Windows-1252."""
    try:
        # Nothing in this call is particular to JSON: it looks for the mark and for zero bytes.
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
