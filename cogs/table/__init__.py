"""The table: `/blackjack`, its message and its buttons."""
