"""What splitting is worth, on the same scale as `hands`.

Each hand is played as is best with both pair cards out of the shoe, whatever the other hands drew. Under
one fixed plan, the cards that other hands take leave a hand's average unchanged, so one split is worth
exactly twice one hand.

A resplit does tell something about the shoe: which second cards were pair cards and which were not. As
"not a pair card" is "any card" less "a pair card", every way that the resplits can go expands into terms
that know only that some more pair cards are out. So the plan is valued in up to five shoes, each with
one pair card fewer, and `_resplit_terms` says how many times each value counts.
"""

from collections import Counter
from functools import cache
from math import comb

from bot.coach.counts import ACE, TEN, VALUES, Flags, Floats, Ints, after_one_card, as_cards, ordered_ways
from bot.coach.dealer_odds import DealerOdds
from bot.coach.draws import Draws, draws
from bot.coach.hands import busting, solve, standing, totals
from bot.engine.round import Move, hand_moves
from bot.engine.rules import Rules
from bot.lazy import np


def split_value(rules: Rules, dealer: DealerOdds, card: int, shoe: Ints, most_hands: int) -> float:
    """The better of splitting a pair of `card` once, and resplitting at every chance up to `most_hands`."""
    seconds, odds, shoes = after_one_card(shoe)
    tree, legal = draws(card), _moves_after_split(rules, card)
    hits, doubles = np.zeros((2, len(tree.pips)), dtype=np.bool_)
    if draws_after_split(rules, card):
        worth = solve(rules, dealer, card, card == ACE, 1, shoe)
        two_cards = tree.after[0]
        best = np.maximum(worth.stand, worth.hit)
        doubles[two_cards] = [Move.DOUBLE in moves for moves in legal]
        doubles &= worth.double > best
        hits = (worth.hit > worth.stand) & ~doubles
        by_second = np.where(doubles, worth.double, best)[two_cards[seconds - 1]]
    else:
        points = totals(card + seconds, (card == ACE) | (seconds == ACE))
        by_second = standing(rules, dealer, shoes, points, np.full(len(seconds), 2))
    once = 2 * float((odds * by_second).sum())
    if most_hands == 2 or not shoe[card - 1] or Move.SPLIT not in legal[card - 1]:
        return once

    resplit = _resplitting(rules, dealer, card, shoe, most_hands, hits, doubles)
    return once if resplit is None else max(once, resplit)


def draws_after_split(rules: Rules, card: int) -> bool:
    """Whether a hand that was split from this card can take more than its one card."""
    return any(Move.HIT in moves for moves in _moves_after_split(rules, card))


def _moves_after_split(rules: Rules, card: int) -> list[list[Move]]:
    """The engine's legal moves, for each value of the hand's second card."""
    return [hand_moves(rules, as_cards((card, second)), 2) for second in VALUES]


def _resplitting(
    rules: Rules, dealer: DealerOdds, card: int, shoe: Ints, most_hands: int, hits: Flags, doubles: Flags
) -> float | None:
    """None when the shoe is so nearly empty that the expansion would count cards it does not have."""
    tree = draws(card)
    terms = _resplit_terms(most_hands)[: shoe[card - 1] + 1]  # No more pair cards can be out than there are.
    stands, takes = _follow_plan(tree, card, hits, doubles)
    rows = np.flatnonzero((stands[:, 0] + takes[:, 0] > 0) & (tree.counts <= shoe).all(axis=1))
    drawn = tree.counts[rows]
    cards_left = int(shoe.sum())
    if drawn.sum(axis=1).max() + len(terms) >= cards_left:
        return None

    # One line for each hand of the plan in each shoe, so that the dealer is worked out in one go.
    out, line = np.nonzero(drawn[:, card - 1] + np.arange(len(terms))[:, None] <= shoe[card - 1])
    rows, drawn = rows[line], drawn[line]
    shoes = shoe - out[:, None] * (np.array(VALUES) == card)
    hards = card + tree.pips[rows]
    left, points, ends = shoes - drawn, totals(hards, (card == ACE) | (drawn[:, 0] > 0)), stands[rows, 0] > 0
    values = takes[rows] * busting(rules, dealer.upcard, left, hards)[:, None]
    stood = standing(rules, dealer, left[ends], points[ends], 1 + tree.sizes[rows[ends]])
    values[ends] += stands[rows[ends]] * stood[:, None]
    values *= _order_chance(shoes, drawn)[:, None]

    pair_cards = float(shoe[card - 1])
    if card == TEN and rules.split == "rank":
        # The counts do not tell jacks from kings, so the pair's rank gets its share of a full shoe.
        pair_cards *= (4 * rules.decks - 2) / (16 * rules.decks - 2)
    value, chance = 0.0, 1.0
    for gone, (hands, resplit_away) in enumerate(terms):
        any_second, same_value = values[out == gone].sum(axis=0)
        pair_cards_left = max(pair_cards - gone, 0)
        paired = same_value * pair_cards_left / max(shoe[card - 1] - gone, 1)
        value += chance * float(hands * any_second - resplit_away * paired)
        chance *= pair_cards_left / (cards_left - gone)
    return value


def _follow_plan(tree: Draws, card: int, hits: Flags, doubles: Flags) -> tuple[Floats, Floats]:
    """For each row, the orders of its cards in which the plan stands there, and in which it takes a card.

    A doubled hand counts twice. Column 0 has all orders, and column 1 those that begin with `card`.
    """
    size = len(hits)
    dealt = np.zeros((size, 2))
    dealt[tree.after[0], 0] = dealt[tree.after[0, card - 1], 1] = 1
    reached = dealt.copy()
    hitting, doubling = np.zeros((2, size + 1, 2))
    for level in tree.levels[1:]:
        reached[level] += hitting.take(tree.before[level].T, axis=0).sum(axis=0)
        hitting[level] = reached[level] * hits[level, None]
    doubling[:size] = 2 * dealt * doubles[:, None]
    stands = reached * ~(hits | doubles)[:, None] + doubling.take(tree.before.T, axis=0).sum(axis=0)
    return stands, (hitting + doubling)[:size]


def _order_chance(shoes: Ints, drawn: Ints) -> Floats:
    """The chance that each shoe begins with its row of `drawn`, in one given order."""
    sizes = drawn.sum(axis=1)
    ways = ordered_ways(np.arange(shoes.sum(axis=1).max() + 1), int(sizes.max()))
    chances: Floats = ways[shoes, drawn].prod(axis=1) / ways[shoes.sum(axis=1), sizes]
    return chances


@cache
def _resplit_terms(most_hands: int) -> tuple[tuple[int, int], ...]:
    """With 0, 1, 2... more pair cards out: how often a hand counts, and how often less its pairing again."""
    hands: Counter[int] = Counter()
    resplit_away: Counter[int] = Counter()

    def expand(tally: Counter[int], times: int, paired: int, unpaired: int) -> None:
        for more in range(unpaired + 1):
            tally[paired + more] += times * (-1) ** more * comb(unpaired, more)

    def deal(paired: int, unpaired: int) -> None:
        """So far, this many second cards were pair cards, and this many were not."""
        waiting = 2 + paired - unpaired
        if waiting and 2 + paired < most_hands:
            deal(paired + 1, unpaired)
            deal(paired, unpaired + 1)
            return
        expand(hands, waiting, paired, unpaired)
        for tally in (hands, resplit_away):
            expand(tally, unpaired, paired, unpaired - 1)

    deal(0, 0)
    return tuple((hands[gone], resplit_away[gone]) for gone in range(max(hands) + 1))
