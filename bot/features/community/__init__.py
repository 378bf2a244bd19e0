"""What there is to play for: champions, seasons, announcements and the shop, with no Discord."""
