"""`/casino rules`, `table`, `economy`, `channels` and `settings`."""
