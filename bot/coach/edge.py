"""Every first deal from a full shoe, and the house edge that they add up to."""

from collections.abc import Mapping
from functools import cache, lru_cache
from math import fsum
from typing import NamedTuple

from bot.coach.basic import FIRST_TWO, full_shoe_values
from bot.coach.counts import ACE, TEN, VALUES, blackjack_chance, full_shoe
from bot.coach.relevance import for_openings
from bot.engine.round import Move
from bot.engine.rules import Rules
from bot.lazy import np

OPENING_HANDS = tuple(cards for cards in FIRST_TWO if cards != (ACE, TEN))


class Opening(NamedTuple):
    """Two first cards that are not a blackjack, against an upcard."""

    chance: float
    played: float  # the chance that the round then gets past the peek
    values: Mapping[Move, float]


def house_edge(rules: Rules) -> float:
    """The share of the first bet that perfect play loses on average, in the first round of a shoe.

    0.005 is half a percent. It is negative where the rules favour the player.
    """
    wins, stakes = rules.blackjack_odds
    return -(_return_without_blackjacks(for_openings(rules)) + _paid_blackjacks(rules.decks) * wins / stakes)


def opening(rules: Rules, cards: tuple[int, int], upcard: int) -> Opening:
    chance, dealer_blackjack = deal_chances(rules.decks, cards, upcard)
    played = 1 - dealer_blackjack if rules.peek else 1.0
    return Opening(chance, played, full_shoe_values(for_openings(rules), cards, upcard, 1))


@lru_cache(maxsize=16_384)
def _return_without_blackjacks(rules: Rules) -> float:
    deals = (opening(rules, cards, upcard) for upcard in VALUES for cards in OPENING_HANDS)
    return fsum(each.chance * (each.played * max(each.values.values()) - (1 - each.played)) for each in deals)


@cache
def _paid_blackjacks(decks: int) -> float:
    """The chance of a blackjack that the dealer does not match."""
    deals = (deal_chances(decks, (ACE, TEN), upcard) for upcard in VALUES)
    return fsum(chance * (1 - dealer_blackjack) for chance, dealer_blackjack in deals)


@cache
def deal_chances(decks: int, cards: tuple[int, int], upcard: int) -> tuple[float, float]:
    """The chance of this first deal, and then that of a dealer blackjack. There are 4,400 deals in all."""
    shoe = full_shoe(decks)
    chance = 1.0 if cards[0] == cards[1] else 2.0
    for value in (*cards, upcard):
        chance *= shoe[value - 1] / sum(shoe)
        shoe[value - 1] -= 1
    return chance, blackjack_chance(upcard, np.array(shoe))
