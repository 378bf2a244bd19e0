"""SQLite. All SQL is in this package, as plain functions that run inside a `Database` job."""
