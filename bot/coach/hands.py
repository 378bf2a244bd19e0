"""What standing, hitting and doubling are worth, for a hand and for all that it can grow into.

Where the dealer peeks, the values here count a dealer blackjack as 0 in place of leaving it out. They
then add up over the player's draws with the shoe's plain odds, as though the hole card were dealt last,
and one division by `play_chance` at the end gives exactly the values after the peek. Without the peek,
a dealer blackjack is one more way to lose.
"""

from __future__ import annotations

from typing import NamedTuple

from bot.coach.counts import REFILL_ODDS, VALUES, Flags, Floats, Ints, blackjack_card, blackjack_chance
from bot.coach.dealer_odds import BLACKJACK, BUST, DealerOdds
from bot.coach.draws import draws
from bot.engine.rules import Rules
from bot.lazy import np


class Drawing(NamedTuple):
    """What one hand's moves are worth once the peek is over, whether or not the rules allow them."""

    stand: float
    hit: float
    double: float


class Worth(NamedTuple):
    """Each move's value, for each row of `draws(hard)` added to the hand."""

    stand: Floats
    hit: Floats  # followed by the best play; minus infinity where the hand has ended
    double: Floats

    def drawing(self, played: float, row: int = 0) -> Drawing:
        """`played` is the `play_chance` of the hand at `row`."""
        return Drawing(*(float(values[row]) / played for values in self))


def play_chance(rules: Rules, upcard: int, shoe: Ints) -> float:
    """The chance that the round gets past the peek."""
    return 1 - blackjack_chance(upcard, shoe) if rules.peek else 1.0


def solve(rules: Rules, dealer: DealerOdds, hard: int, has_ace: bool, cards: int, shoe: Ints) -> Worth:
    """Value every move of a hand that has this many `cards`, which total `hard` with aces as 1."""
    tree, upcard = draws(hard), dealer.upcard
    hards = hard + tree.pips
    points = totals(hards, has_ace | (tree.counts[:, 0] > 0))
    held = cards + tree.sizes
    size = len(points)
    # The extra last value is for the cards that bust, which `busts` accounts for.
    stand, busts, odds = np.zeros(size + 1), np.zeros(size), np.zeros((size, 10))
    down_to_hole_card: list[int] = []

    if shoe.sum() == 1:  # The player's cards come from the refill, and leave the dealer's odds alone.
        stand[:size] = np.where(
            are_charlies(rules, held),
            _charlie_values(rules, upcard, shoe[None]),
            _against_the_dealer(rules, dealer, shoe[None], points),
        )
        odds[:] = REFILL_ODDS
        busts = -(odds * (tree.after == size)).sum(axis=1) * play_chance(rules, upcard, shoe)
    else:
        left = shoe - tree.counts
        cards_left = left.sum(axis=1)
        rows = np.flatnonzero((left.min(axis=1) >= 0) & (cards_left > 0))
        stand[rows] = standing(rules, dealer, left[rows], points[rows], held[rows])
        odds[rows] = left[rows] / cards_left[rows, None]
        busts[rows] = busting(rules, upcard, left[rows], hards[rows])
        down_to_hole_card = rows[cards_left[rows] == 1].tolist()

    double = 2 * ((odds * stand[tree.after]).sum(axis=1) + busts)
    for row in down_to_hole_card:
        with_ace = has_ace or bool(tree.counts[row, 0])
        refilled = solve(rules, dealer, int(hards[row]), with_ace, int(held[row]), left[row])
        # With no odds of any draw, the loop below leaves this hit value as it is.
        odds[row], busts[row], double[row] = 0, refilled.hit[0], refilled.double[0]

    sure_of_charlie = (points > hards) & (held + 1 == rules.charlie)
    hit = np.where(((points == 21) & ~sure_of_charlie) | are_charlies(rules, held), -np.inf, busts)
    best = stand.copy()
    for level in reversed(tree.levels):
        hit[level] += (odds[level] * best[tree.after[level]]).sum(axis=1)
        np.maximum(best[level], hit[level], out=best[level])
    return Worth(stand[:size], hit, double)


def totals(hards: Ints, has_ace: Flags | bool) -> Ints:
    return np.where(has_ace & (hards <= 11), hards + 10, hards)


def near_charlie(rules: Rules) -> tuple[int, ...]:
    """The numbers of cards at which a Charlie changes the play most: two short of it, and one."""
    return (rules.charlie - 2, rules.charlie - 1) if rules.charlie else ()


def are_charlies(rules: Rules, held: Ints) -> Flags:
    """Which live hands are Charlies. Play never reaches a longer hand, so its value does not matter."""
    return (held >= rules.charlie) & bool(rules.charlie)


def showdown(points: Ints) -> Floats:
    """For each total: 1, 0 or -1 against each of the dealer's outcomes."""
    results = np.empty((len(points), 7))
    results[:, :BUST] = np.sign(points[:, None] - np.arange(17, 22))
    results[:, BUST], results[:, BLACKJACK] = 1, -1
    results[points > 21] = -1
    return results


def standing(rules: Rules, dealer: DealerOdds, shoes: Ints, points: Ints, held: Ints) -> Floats:
    """The value of standing on live hands, given each one's shoe, total and number of cards."""
    if not rules.charlie:
        return _against_the_dealer(rules, dealer, shoes, points)
    values = _charlie_values(rules, dealer.upcard, shoes)
    if (compared := ~are_charlies(rules, held)).any():
        values[compared] = _against_the_dealer(rules, dealer, shoes[compared], points[compared])
    return values


def _charlie_values(rules: Rules, upcard: int, shoes: Ints) -> Floats:
    """A Charlie wins unless the hole card makes a blackjack."""
    hole = blackjack_card(upcard)
    blackjack: Floats = shoes[:, hole - 1] / shoes.sum(axis=1) if hole else np.zeros(len(shoes))
    return 1 - blackjack if rules.peek else 1 - 2 * blackjack


def _against_the_dealer(rules: Rules, dealer: DealerOdds, shoes: Ints, points: Ints) -> Floats:
    chances = dealer.outcomes(shoes)
    if rules.peek:
        chances[:, BLACKJACK] = 0
    values: Floats = (chances * showdown(points)).sum(axis=1)
    return values


def busting(rules: Rules, upcard: int, shoes: Ints, hards: Ints) -> Floats:
    """The part of one more card's value that comes from the cards that bust: zero or less."""
    cards_left = shoes.sum(axis=1)
    losing = shoes * (hards[:, None] + np.array(VALUES) > 21) / cards_left[:, None]
    if rules.peek and (hole := blackjack_card(upcard)):
        blackjack_cards = shoes[:, hole - 1, None] - (np.array(VALUES) == hole)
        losing *= 1 - blackjack_cards / np.maximum(cards_left - 1, 1)[:, None]
    values: Floats = -losing.sum(axis=1)
    return values
