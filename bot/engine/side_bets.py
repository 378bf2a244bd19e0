"""Perfect Pairs and 21+3: what they pay, and which line a seat's first cards make.

Stored rounds and shoe records keep the values of both enums, and work out each net from `PAYS`, so none of
those can change.
"""

from enum import StrEnum

from msgspec import Struct

from bot.engine.cards import RANKS, Card
from bot.text.messages import msg_in


class SideBet(StrEnum):
    PAIRS = "pairs"
    PLUS_THREE = "21+3"


class Line(StrEnum):
    PERFECT_PAIR = "perfect pair"
    COLOURED_PAIR = "coloured pair"
    MIXED_PAIR = "mixed pair"
    SUITED_TRIPS = "suited trips"
    STRAIGHT_FLUSH = "straight flush"
    THREE_OF_A_KIND = "three of a kind"
    STRAIGHT = "straight"
    FLUSH = "flush"


# What each line wins for a stake of 1, best first.
PAYS: dict[SideBet, dict[Line, int]] = {
    SideBet.PAIRS: {Line.PERFECT_PAIR: 25, Line.COLOURED_PAIR: 12, Line.MIXED_PAIR: 6},
    SideBet.PLUS_THREE: {
        Line.SUITED_TRIPS: 100,
        Line.STRAIGHT_FLUSH: 40,
        Line.THREE_OF_A_KIND: 30,
        Line.STRAIGHT: 10,
        Line.FLUSH: 5,
    },
}
SIDE_BET_NAMES = {
    SideBet.PAIRS: msg_in("a side bet", "Perfect Pairs"),
    SideBet.PLUS_THREE: msg_in("a side bet", "21+3"),
}
LINE_NAMES = {
    Line.PERFECT_PAIR: msg_in("a side bet's line", "Perfect pair"),
    Line.COLOURED_PAIR: msg_in("a side bet's line", "Coloured pair"),
    Line.MIXED_PAIR: msg_in("a side bet's line", "Mixed pair"),
    Line.SUITED_TRIPS: msg_in("a side bet's line", "Suited trips"),
    Line.STRAIGHT_FLUSH: msg_in("a side bet's line", "Straight flush"),
    Line.THREE_OF_A_KIND: msg_in("a side bet's line", "Three of a kind"),
    Line.STRAIGHT: msg_in("a side bet's line", "Straight"),
    Line.FLUSH: msg_in("a side bet's line", "Flush"),
}

_RED_SUITS = "hd"
# An ace is high or low, but a straight does not run through it.
STRAIGHTS = frozenset(frozenset((RANKS + "A")[low : low + 3]) for low in range(len(RANKS) - 1))


class SideStakes(Struct, frozen=True, array_like=True):
    """What a seat puts on each side bet. 0 is no bet."""

    pairs: int = 0
    plus_three: int = 0

    @classmethod
    def of(cls, stakes: dict[SideBet, int]) -> "SideStakes":
        return cls(stakes.get(SideBet.PAIRS, 0), stakes.get(SideBet.PLUS_THREE, 0))

    @property
    def placed(self) -> dict[SideBet, int]:
        both = {SideBet.PAIRS: self.pairs, SideBet.PLUS_THREE: self.plus_three}
        return {bet: stake for bet, stake in both.items() if stake}

    @property
    def total(self) -> int:
        return self.pairs + self.plus_three


NO_SIDES = SideStakes()


class SideResult(Struct, frozen=True, array_like=True):
    bet: SideBet
    stake: int
    line: Line | None  # None for a loss

    @property
    def net(self) -> int:
        return self.stake * PAYS[self.bet][self.line] if self.line else -self.stake


def side_results(stakes: SideStakes, first: Card, second: Card, upcard: Card) -> tuple[SideResult, ...]:
    """A result for each side bet that has a stake, from the seat's first two cards and the upcard."""
    lines = {
        SideBet.PAIRS: pairs_line(first, second),
        SideBet.PLUS_THREE: plus_three_line(first, second, upcard),
    }
    return tuple(SideResult(bet, stake, lines[bet]) for bet, stake in stakes.placed.items())


def pairs_line(first: Card, second: Card) -> Line | None:
    if first[0] != second[0]:
        return None
    if first == second:
        return Line.PERFECT_PAIR
    one_colour = (first[1] in _RED_SUITS) == (second[1] in _RED_SUITS)
    return Line.COLOURED_PAIR if one_colour else Line.MIXED_PAIR


def plus_three_line(first: Card, second: Card, upcard: Card) -> Line | None:
    ranks = {first[0], second[0], upcard[0]}
    suited = first[1] == second[1] == upcard[1]
    if len(ranks) == 1:
        return Line.SUITED_TRIPS if suited else Line.THREE_OF_A_KIND
    if ranks in STRAIGHTS:
        return Line.STRAIGHT_FLUSH if suited else Line.STRAIGHT
    return Line.FLUSH if suited else None
