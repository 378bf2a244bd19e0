"""PostgreSQL as the data's home. All but `address` needs the extra `postgres`."""
