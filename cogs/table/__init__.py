"""The table: `/blackjack` and `/solo`, its message and its buttons."""
