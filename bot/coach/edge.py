"""Every first deal from a full shoe, and the house edge that they add up to."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations_with_replacement
from math import fsum
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from bot.coach.draws import draws
from bot.coach.hands import play_chance, solve
from bot.coach.shoes import ACE, TEN, VALUES, blackjack_chance, full_shoe
from bot.coach.values import move_values
from bot.engine.round import Move
from bot.engine.rules import Rules


class Opening(NamedTuple):
    """Two first cards that are not a blackjack, against an upcard."""

    cards: tuple[int, int]
    upcard: int
    chance: float
    played: float  # the chance that the round then gets past the peek
    values: Mapping[Move, float]


def house_edge(rules: Rules) -> float:
    """The share of the first bet that perfect play loses on average, in the first round of a shoe.

    0.005 is half a percent. It is negative where the rules favour the player.
    """
    wins, stakes = rules.blackjack_odds
    return -(_return_without_blackjacks(_for_openings(rules)) + _paid_blackjacks(rules.decks) * wins / stakes)


def openings(rules: Rules) -> tuple[Opening, ...]:
    return _openings(_for_openings(rules))


def for_play(rules: Rules) -> Rules:
    """The rules less those that change no move's value, so that more tables share a cache entry."""
    return Rules(
        decks=rules.decks,
        hit_soft_17=rules.hit_soft_17,
        peek=rules.peek,
        blackjack_pays=rules.blackjack_pays,
        double=rules.double,
        double_after_split=rules.double_after_split or rules.max_hands == 1,
        split=rules.split if rules.max_hands > 2 else "value",
        max_hands=rules.max_hands,
        surrender=rules.surrender,
    )


def _for_openings(rules: Rules) -> Rules:
    # Blackjacks are counted apart. Pairing matters only to tens, which from a full shoe are never split.
    return replace(for_play(rules), blackjack_pays="3:2", split="value")


@lru_cache(maxsize=1024)
def _return_without_blackjacks(rules: Rules) -> float:
    return fsum(
        opening.chance * (opening.played * max(opening.values.values()) - (1 - opening.played))
        for opening in _openings(rules)
    )


@lru_cache(maxsize=16)
def _openings(rules: Rules) -> tuple[Opening, ...]:
    after = draws(0).after
    found = []
    for upcard in VALUES:
        worth = solve(rules, upcard, 0, False, np.array(full_shoe(rules.decks, less=[upcard])))
        for first, second in combinations_with_replacement(VALUES, 2):
            if (cards := (first, second)) == (ACE, TEN):
                continue
            shoe = np.array(full_shoe(rules.decks, less=[*cards, upcard]))
            values = move_values(rules, cards, upcard, shoe, 1, worth, after[after[0, first - 1], second - 1])
            chance = _deal_chance(rules.decks, first, second, upcard)
            found.append(Opening(cards, upcard, chance, play_chance(rules, upcard, shoe), values))
    return tuple(found)


@lru_cache(maxsize=8)
def _paid_blackjacks(decks: int) -> float:
    """The chance of a blackjack that the dealer does not match."""
    return fsum(
        _deal_chance(decks, ACE, TEN, upcard)
        * (1 - blackjack_chance(upcard, np.array(full_shoe(decks, less=[ACE, TEN, upcard]))))
        for upcard in VALUES
    )


def _deal_chance(decks: int, first: int, second: int, upcard: int) -> float:
    shoe = full_shoe(decks)
    chance = 1.0 if first == second else 2.0
    for value in (first, second, upcard):
        chance *= shoe[value - 1] / sum(shoe)
        shoe[value - 1] -= 1
    return chance
