"""Downloading and erasing data, and taking a break."""
