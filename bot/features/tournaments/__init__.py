"""Tournaments: their rules, from sign-up to podium, with no Discord."""
