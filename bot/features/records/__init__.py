"""What play leaves behind: history, standings, statistics and grades, and a member's say over them."""
