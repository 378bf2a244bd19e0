"""Spots: the kinds of position that a player practises, and under which their mistakes are counted."""

import random
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import lru_cache
from itertools import combinations_with_replacement

from bot.coach.advice import Position
from bot.coach.chart import card_name
from bot.coach.counts import ACE, ONE_DECK, VALUES, as_cards
from bot.coach.hands import near_charlie
from bot.engine.cards import DECK, VALUE, Card, total
from bot.engine.round import INSURANCE_MOVES, Move, hand_moves, is_finished
from bot.engine.rules import Rules

INSURANCE = "insurance"
_CARDS = {value: [card for card in DECK if VALUE[card] == value] for value in VALUES}

_Hand = tuple[int, ...]


def spot_of(position: Position, rules: Rules | None = None) -> str:
    """Such as `hard 16 v 10`, `soft 18 v A`, `pair 8 v 10` or `insurance`.

    The database keeps these, so the wording never changes. A pair that cannot be split goes by its total.
    A hand that the rules bring close to a Charlie has a spot of its own: `soft 18 v 7 with 4 cards`.
    """
    if position.asks_insurance:
        return INSURANCE
    if Move.SPLIT in position.moves:
        hand = f"pair {card_name(VALUE[position.cards[0]])}"
    else:
        points, soft = total(position.cards)
        hand = f"{'soft' if soft else 'hard'} {points}"
    spot, cards = f"{hand} v {card_name(VALUE[position.upcard])}", len(position.cards)
    return f"{spot} with {cards} cards" if rules and cards in near_charlie(rules) else spot


def possible_spots(rules: Rules) -> Set[str]:
    return _spots(rules)[0].keys()


def useful_spots(rules: Rules) -> list[str]:
    """Those that are worth practising before a player has got them wrong."""
    return _spots(rules)[1]


def pose(rules: Rules, spot: str, rng: random.Random) -> Position:
    """A position in this spot that can arise under the rules."""
    upcard, hands = _spots(rules)[0][spot]
    values = rng.choice(hands)
    # Redraw until the ranks fit the spot (J-Q may be no pair), one deck could hold the cards, and the hand
    # did not stop at 21 on its way.
    while True:
        *cards, up = (rng.choice(_CARDS[value]) for value in (*rng.sample(values, len(values)), upcard))
        moves = INSURANCE_MOVES if spot == INSURANCE else hand_moves(rules, tuple(cards), 1)
        position = Position(tuple(cards), up, tuple(moves))
        stopped = any(total(position.cards[:held]).points == 21 for held in range(2, len(cards)))
        if spot_of(position, rules) == spot and len({*cards, up}) == len(cards) + 1 and not stopped:
            return position


@lru_cache(maxsize=16)
def _spots(rules: Rules) -> tuple[dict[str, tuple[int, list[_Hand]]], list[str]]:
    """Each possible spot with its upcard and the hands that make it, and the spots worth practising."""
    hands: defaultdict[tuple[str, int], list[_Hand]] = defaultdict(list)
    useful = {}
    for values in combinations_with_replacement(VALUES, 2):
        first, second = (_CARDS[value] for value in values)
        # The first and the last card of a value differ in rank only for tens, which need not be a pair.
        for cards in ((first[0], second[0]), (first[0], second[-1])):
            if total(cards).points == 21:
                continue
            moves = tuple(hand_moves(rules, cards, 1))
            for upcard in VALUES:
                spot = spot_of(Position(cards, _CARDS[upcard][0], moves))
                hands[spot, upcard].append(values)
                useful[spot] = not _is_trivial(cards, moves)
    for hand, upcard in _long_hands(rules):
        position = Position(as_cards(hand), _CARDS[upcard][0], (Move.HIT, Move.STAND))
        spot, (points, soft) = spot_of(position, rules), total(position.cards)
        hands[spot, upcard].append(hand)
        # These are the totals on which a player would stand if there were no Charlie.
        useful[spot] = len(hand) + 1 == rules.charlie and (points >= 18 if soft else 12 <= points <= 17)
    spots = {spot: (upcard, found) for (spot, upcard), found in hands.items()}
    if rules.offers_insurance(ACE):
        spots[INSURANCE] = ACE, list(combinations_with_replacement(VALUES, 2))
        useful[INSURANCE] = True
    return spots, [spot for spot in spots if useful[spot]]


def _long_hands(rules: Rules) -> Iterator[tuple[_Hand, int]]:
    """Each hand close to a Charlie that has a move to make, with each upcard that one deck has left."""
    for cards in near_charlie(rules):
        for values in combinations_with_replacement(VALUES, cards):
            if sum(values) < 21 and not is_finished(rules, as_cards(values), 1):
                left = [held - values.count(value) for value, held in zip(VALUES, ONE_DECK, strict=True)]
                if min(left) >= 0:
                    yield from ((values, upcard) for upcard in VALUES if left[upcard - 1])


def _is_trivial(cards: tuple[Card, ...], moves: tuple[Move, ...]) -> bool:
    """Whether nobody needs to practise the hand until they get it wrong, like hard 5 or hard 19."""
    points, soft = total(cards)
    if Move.SPLIT in moves:
        return False
    if soft:
        return points == 20 or (points < 17 and Move.DOUBLE not in moves)
    return points < 9 or points > 17 or (points < 12 and Move.DOUBLE not in moves)
