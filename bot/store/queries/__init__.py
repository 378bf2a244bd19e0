"""The SQL, written once for both databases, as plain functions of a transaction."""
