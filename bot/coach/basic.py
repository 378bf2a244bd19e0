"""Values from a full shoe less the hand and the upcard, which grades, the chart and the edge all use.

Each result is cached under only the rules that it depends on (relevance.py). So any number of rule sets share
a few dozen tables of hands, and what falls out of a cache is one position, never a rule set.
"""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import combinations_with_replacement
from math import comb, prod
from types import MappingProxyType

from bot.coach.counts import ACE, VALUES, Ints, full_shoe
from bot.coach.dealer_odds import DealerOdds
from bot.coach.draws import draws
from bot.coach.hands import Drawing, Worth, play_chance, solve, totals
from bot.coach.relevance import for_drawing, for_splitting
from bot.coach.splits import split_value
from bot.coach.values import blackjack_values, checked_hand, is_blackjack, legal_values, ranked
from bot.engine.cards import DECK, Total
from bot.engine.round import Move
from bot.engine.rules import Rules
from bot.lazy import np

FIRST_TWO = tuple(combinations_with_replacement(VALUES, 2))


@lru_cache(maxsize=4096)
def full_shoe_values(rules: Rules, hand: tuple[int, ...], upcard: int, hands: int) -> Mapping[Move, float]:
    """What `expected_values` gives for a full shoe, best first."""
    checked_hand(rules, hand, upcard, hands)
    if is_blackjack(hand, hands):
        return MappingProxyType(blackjack_values(rules, upcard, shoe_less(rules, hand, upcard)))
    drawing = partial(_drawing, rules, hand, upcard)

    def splitting(most_hands: int) -> float:
        return _splitting(for_splitting(rules, hand[0]), hand[0], upcard, most_hands)

    return MappingProxyType(ranked(legal_values(rules, hand, hands, drawing, splitting)))


def stands_on_average(rules: Rules, cards: int, hand: Total, upcard: int) -> bool:
    """Whether standing beats hitting, over all the ways to be dealt this total in so many cards."""
    tree, worth = draws(0), _every_hand(for_drawing(rules), upcard)
    points = totals(tree.pips, tree.counts[:, 0] > 0)
    soft = points > tree.pips
    rows = np.flatnonzero((tree.sizes == cards) & (points == hand.points) & (soft == hand.soft))
    shoe = full_shoe(rules.decks, less=[upcard])
    ways = np.array([prod(map(comb, shoe, counts)) for counts in tree.counts[rows].tolist()])
    return bool((ways * (worth.stand[rows] - worth.hit[rows])).sum() > 0)


def shoe_less(rules: Rules, hand: tuple[int, ...], upcard: int) -> Ints:
    return np.array(full_shoe(rules.decks, less=[*hand, upcard]))


def _drawing(rules: Rules, hand: tuple[int, ...], upcard: int) -> Drawing:
    shoe = shoe_less(rules, hand, upcard)
    played = play_chance(rules, upcard, shoe)
    if shoe.sum() + len(hand) + 1 > rules.decks * len(DECK):
        # Dealt from a refill, it has more of some card than one shoe holds, so it is in no table.
        dealer = DealerOdds(upcard, rules.hit_soft_17)
        return solve(rules, dealer, sum(hand), ACE in hand, len(hand), shoe).drawing(played)
    row, after = 0, draws(0).after
    for card in hand:
        row = after[row, card - 1]
    return _every_hand(for_drawing(rules), upcard).drawing(played, row)


@lru_cache(maxsize=1280)  # Every upcard under every mix of decks, soft 17, peek and Charlie.
def _every_hand(rules: Rules, upcard: int) -> Worth:
    """All hands grow from no cards, so one solution of some 65 kB holds them all."""
    return solve(rules, DealerOdds(upcard, rules.hit_soft_17), 0, False, 0, shoe_less(rules, (), upcard))


@lru_cache(maxsize=65_536)
def _splitting(rules: Rules, card: int, upcard: int, most_hands: int) -> float:
    shoe, dealer = shoe_less(rules, (card, card), upcard), DealerOdds(upcard, rules.hit_soft_17)
    return split_value(rules, dealer, card, shoe, most_hands) / play_chance(rules, upcard, shoe)
