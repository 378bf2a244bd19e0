"""A server's life around the tables, with no Discord in it."""
