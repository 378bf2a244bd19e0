"""Something to play for: the lobby, announcements, the hall of fame and the shop."""
