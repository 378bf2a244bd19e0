"""The lobby, announcements, the hall of fame and the shop."""
