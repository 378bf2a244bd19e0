"""Exact expected values and strategy for any rules. docs/coach.md explains the method."""

from bot.coach.edge import house_edge
from bot.coach.values import expected_values

__all__ = ["expected_values", "house_edge"]
