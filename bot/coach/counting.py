"""Roughly what counting cards is worth at a table, so that an admin can be told. Nothing else relies on it.

Each card that leaves the shoe moves the player's edge by about a fixed amount for its value. So at any depth
the edge is close to normally distributed around the full shoe's, and it spreads as the shoe is dealt.
"""

from math import inf, sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from bot.engine.cards import DECK
from bot.engine.rules import Rules

BEST_SHARE = 0.05
# The root mean square of one card's effect on the edge, times the cards left. The rules change it little:
# `python -m tests.bench.counting` works it out for each preset.
SWING = 0.24
_DEPTHS = 20


class Counting(NamedTuple):
    best_rounds: float  # the player's average edge in the BEST_SHARE of rounds that suit them most
    break_even: float  # the ratio of largest to smallest bet at which counting in every round breaks even


def counting(rules: Rules, house_edge: float) -> Counting:
    cards = rules.decks * len(DECK)
    depths = (cards * rules.penetration / 100 * (step + 0.5) / _DEPTHS for step in range(_DEPTHS))
    edges = [NormalDist(-house_edge, SWING * sqrt(dealt / (cards - 1) / (cards - dealt))) for dealt in depths]
    won = _average_above(edges, 0)
    return Counting(
        best_rounds=_average_above(edges, _start_of_the_best(edges)) / BEST_SHARE,
        break_even=(won + house_edge) / won if won > 0 else inf,
    )


def _average_above(edges: list[NormalDist], floor: float) -> float:
    """The average edge over all rounds, counting as 0 each round whose edge is below `floor`."""
    return fmean(edge.mean * (1 - edge.cdf(floor)) + edge.variance * edge.pdf(floor) for edge in edges)


def _start_of_the_best(edges: list[NormalDist]) -> float:
    low, high = -1.0, 1.0
    while high - low > 1e-7:
        middle = (low + high) / 2
        if fmean(1 - edge.cdf(middle) for edge in edges) > BEST_SHARE:
            low = middle
        else:
            high = middle
    return low
