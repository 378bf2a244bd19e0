"""What admins can set. The defaults give way to the server's settings, and those to a channel's."""

from functools import lru_cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from bot.chips import CHIP, chips
from bot.engine.rules import Rules
from bot.place import Place

MOST_SEATS = 7
LARGEST_BET = 100_000_000 * CHIP

Pace = Literal["in order", "together"]


class TableTerms(Struct, frozen=True, omit_defaults=True):
    min_bet: int = 1 * CHIP
    max_bet: int = 10_000 * CHIP
    seats: int = MOST_SEATS
    bet_seconds: int = 15
    insurance_seconds: int = 15
    turn_seconds: int = 30
    solo_seconds: int = 300
    pace: Pace = "in order"
    hints: bool = True

    def __post_init__(self) -> None:
        if self.min_bet > self.max_bet:
            raise ValueError(
                f"min_bet ({chips(self.min_bet)}) would be above max_bet ({chips(self.max_bet)})."
            )


class Economy(Struct, frozen=True):
    starting_chips: int = 1_000 * CHIP
    daily: int = 200 * CHIP
    streak_bonus: int = 25 * CHIP
    bailout: int = 100 * CHIP
    gift_cap: int = 1_000 * CHIP
    currency: str = "chips"


class Terms(Struct, frozen=True):
    rules: Rules = Rules()
    table: TableTerms = TableTerms()
    economy: Economy = Economy()
    channels: tuple[int, ...] = ()  # where play is allowed; empty for everywhere

    def allows(self, place: Place) -> bool:
        return not self.channels or place.channel in self.channels or place.parent in self.channels


@lru_cache(maxsize=1024)
def resolve(*layers: str) -> Terms:
    """Lay stored settings over one another. Raises msgspec.ValidationError if they do not go together."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for section, values in msgspec.json.decode(layer).items():
            merged[section] = merged.get(section, {}) | values if isinstance(values, dict) else values
    return msgspec.convert(merged, Terms)
