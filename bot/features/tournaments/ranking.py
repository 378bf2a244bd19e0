"""Pure functions for the draw, the places and the prizes."""

import hmac
from collections.abc import Callable, Sequence
from itertools import groupby
from math import ceil
from random import Random
from typing import TypeVar

from bot.bank.terms import MOST_SEATS
from bot.chips import CHIP
from bot.place import is_member
from bot.store.queries.tournaments import Entrant

T = TypeVar("T")
Marks = tuple[int, ...]  # A sort key. More is better.

GO_ON = 2  # how many go on from each table

# Reasons to rank last and win nothing. They are stored in `out_at`, in place of a hand's number.
ERASED = -1
NO_BET = -2  # They placed no bet themselves at their last table.
DISQUALIFIED = -3  # They were banned, were removed by staff, or left the server.

_SHARES = ((8, (50, 30, 20)), (5, (65, 35)), (0, (100,)))  # in percent, from this many entrants
_STILL_IN = 10**9


def draw(entrants: Sequence[T], chance: Random) -> list[list[T]]:
    """Split the entrants at random among the fewest tables, whose sizes differ by one at most."""
    shuffled, tables = chance.sample(entrants, len(entrants)), ceil(len(entrants) / MOST_SEATS)
    return [shuffled[first::tables] for first in range(tables)]


def marks(stack: int, out_at: int) -> Marks:
    """The sort key. Players who are out rank lower, the latest first. Any who cannot win share last place."""
    return (0, 0) if out_at < 0 else (out_at or _STILL_IN, stack)


def forfeit_reason(entrant: Entrant) -> int:
    """Why the entrant cannot win as things stand, or 0."""
    if not is_member(entrant.user):
        return ERASED
    if entrant.out_at < 0:
        return entrant.out_at
    return 0 if entrant.hands else NO_BET


def after_unplayed_hands(stack: int, played: int, hands: int, min_bet: int) -> tuple[int, int]:
    """Charge the minimum bet for each unplayed hand. Returns the stack, and the hand it ran out at or 0."""
    lost = min(hands - played, stack // min_bet)
    left = stack - lost * min_bet
    return left, played + lost if left < min_bet else 0


def tiers(everybody: Sequence[T], by: Callable[[T], Marks]) -> list[list[T]]:
    """Group those who are level, best first. Within a tier the order stays as it was."""
    return [list(tier) for _, tier in groupby(sorted(everybody, key=by, reverse=True), by)]


def with_places(ranked: Sequence[list[T]]) -> list[tuple[int, list[T]]]:
    """Each tier with the place that its members share: 1, 2, 2, 4."""
    placed, place = [], 1
    for tier in ranked:
        placed.append((place, tier))
        place += len(tier)
    return placed


def ties_that_matter(ranked: Sequence[list[T]], places: int, *, final: bool) -> list[list[T]]:
    """In a final, ties on a paid place. Before it, only a tie that decides who goes on."""
    return [
        tier
        for place, tier in with_places(ranked)
        if len(tier) > 1 and place <= places and (final or place + len(tier) - 1 > places)
    ]


def lot(secret: bytes, seat: int) -> int:
    """A tie-break: the larger wins. Anybody can check it once the shoe's secret is revealed."""
    return int.from_bytes(hmac.digest(secret, b"lot:%d" % seat, "sha256")[:7])


def prizes(pool: int, entrants: int) -> list[int]:
    """The prizes by place, in whole chips. The remainder goes to first place."""
    _, *percents = next(shares for fewest, shares in _SHARES if entrants >= fewest)
    others = [pool * percent // 100 // CHIP * CHIP for percent in percents]
    return [pool - sum(others), *others]


def share_out(pool: int, sizes: Sequence[int], forfeited: int = 0) -> list[int]:
    """The prizes of those who can win, given the sizes of their tiers.

    A tier shares its places' prizes evenly. First place takes any prize that nobody is left to win.
    """
    by_place = prizes(pool, sum(sizes) + forfeited)
    by_place[0] += sum(by_place[sum(sizes) :])
    won: list[int] = []
    for size in sizes:
        won += [sum(by_place[len(won) : len(won) + size]) // size] * size
    won[0] += pool - sum(won)
    return won
