"""How members have done: leaderboards, statistics and past rounds."""
