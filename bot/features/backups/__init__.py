"""Daily backups."""
