"""Storage, on SQLite or PostgreSQL. `schema.sql` shows the tables, and `queries/` has the SQL."""
