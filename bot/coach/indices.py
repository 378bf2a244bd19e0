"""Indices: the Hi-Lo true count at which each play changes, for any rules.

Every first hand is valued in three typical shoes, at true counts near -6, 0 and +6, and a parabola through
each move's values gives the counts between and around them. The shoes are full-sized, because at any depth
the unseen cards at one true count have the same proportions on average. Depth decides only how often a count
comes up, and so the ranking.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import ceil, sqrt

from msgspec import Struct
from msgspec.structs import replace

from bot.coach.advice import Position, live_values
from bot.coach.chart import HANDS_OF, card_name, chart_move
from bot.coach.counts import ACE, ONE_DECK, TEN, VALUES, Floats, as_cards
from bot.coach.edge import opening
from bot.coach.hi_lo import TAGS, true_count_of, typical_shoe
from bot.coach.values import expected_values
from bot.engine.cards import DECK, Total
from bot.engine.round import INSURANCE_MOVES, Move
from bot.engine.rules import Rules
from bot.lazy import np

ANY_HAND = "any"
WIDEST_COUNT = 10  # Counts beyond plus or minus this are too rare to learn for.
LARGEST_BET = 8  # The ranking is for a counter who bets the true count, from 1 to this many units.

_STEPS_A_COUNT = 20
_SWAPS_A_DECK = 0.6  # One swap for each deck would move the true count by 10.
_DEPTHS = 20

_Hand = tuple[int, int]
_Curves = Mapping[Move, Floats]  # each move's value at each of `_counts()`


class IndexPlay(Struct, frozen=True):
    """At and above the true count `index`, `move` is better than `instead_of`."""

    hand: str  # `16`, `A,7`, `10,10`, or ANY_HAND for insurance
    upcard: int
    move: Move
    instead_of: Move
    index: float
    gain: float  # over the chart, in units a round
    example: _Hand
    without_surrender: bool = False  # It applies only to a hand that can no longer surrender.


def indices(rules: Rules) -> list[IndexPlay]:
    return by_gain(play for upcard in VALUES for play in plays_against(rules, upcard))


def by_gain(plays: Iterable[IndexPlay]) -> list[IndexPlay]:
    return sorted(plays, key=lambda play: -play.gain)


@lru_cache(maxsize=160)
def plays_against(rules: Rules, upcard: int) -> list[IndexPlay]:
    """A tenth of `indices`, which makes a short job for a worker."""
    # Where a split breaks even, so does a resplit. So leaving resplits out moves no index, and saves time.
    rules = replace(rules, max_hands=min(rules.max_hands, 2))
    plays = list(_insurance(rules)) if rules.offers_insurance(upcard) else []
    drawn_to = _chances_of_drawing_to(rules, upcard)
    for total, hands in sorted(HANDS_OF.items()):
        if any(first != second for first, second in hands):
            plays += _for_a_total(rules, total, upcard, 0 if total.soft else drawn_to.get(total.points, 0))
    for card in VALUES if rules.max_hands > 1 else ():
        curves, dealt = _curves(rules, [(card, card)], upcard)
        if card == TEN and rules.split == "rank":
            dealt /= 4  # About one in four has the first card's rank.
        changes = _changes(rules, f"{card_name(card)},{card_name(card)}", (card, card), upcard, curves, dealt)
        plays += [play for play in changes if Move.SPLIT in (play.move, play.instead_of)]
    return plays


def _for_a_total(rules: Rules, total: Total, upcard: int, drawn_to: float) -> Iterator[IndexPlay]:
    hands = HANDS_OF[total]
    name = f"A,{hands[0][1]}" if total.soft else str(total.points)
    curves, dealt = _curves(rules, hands, upcard)
    first_move = list(_changes(rules, name, hands[0], upcard, curves, dealt))
    hit_or_stand = {move: curves[move] for move in (Move.HIT, Move.STAND)}
    if any({play.move, play.instead_of} == hit_or_stand.keys() for play in first_move):
        yield from (play for play in first_move if {play.move, play.instead_of} != hit_or_stand.keys())
        yield from _changes(rules, name, hands[0], upcard, hit_or_stand, dealt + drawn_to)
        return
    yield from first_move
    if rules.surrender and drawn_to:
        for play in _changes(rules, name, hands[0], upcard, hit_or_stand, drawn_to):
            yield replace(play, without_surrender=True)


def _insurance(rules: Rules) -> Iterator[IndexPlay]:
    example = (TEN, 9)
    position = Position(as_cards(example), as_cards([ACE])[0], INSURANCE_MOVES)
    shoes = _shoes(rules, [ACE])
    curves = _fitted(shoes, [live_values(rules, position, shoe) for shoe in shoes])
    return _changes(rules, ANY_HAND, example, ACE, curves, ONE_DECK[0] / len(DECK))


def _curves(rules: Rules, hands: Sequence[_Hand], upcard: int) -> tuple[_Curves, float]:
    """The average values of the hands, and the chance of having one of them to play."""
    chances, each_hand = [], []
    for cards in hands:
        shoes, dealt = _shoes(rules, [*cards, upcard]), opening(rules, cards, upcard)
        chances.append(dealt.chance * dealt.played)
        low, high = (expected_values(rules, cards, upcard, shoe) for shoe in (shoes[0], shoes[2]))
        each_hand.append(_fitted(shoes, [low, dealt.values, high]))
    curves = {move: np.average([each[move] for each in each_hand], 0, chances) for move in each_hand[0]}
    return curves, sum(chances)


def _shoes(rules: Rules, less: Sequence[int]) -> list[list[int]]:
    swaps = ceil(rules.decks * _SWAPS_A_DECK)
    return [typical_shoe(rules.decks, each, less) for each in (-swaps, 0, swaps)]


def _fitted(shoes: list[list[int]], values: list[Mapping[Move, float]]) -> _Curves:
    counts = [true_count_of(shoe) for shoe in shoes]
    return {
        move: np.asarray(np.polyval(np.polyfit(counts, [each[move] for each in values], 2), _counts()), float)
        for move in values[0]
    }


def _changes(
    rules: Rules, hand: str, example: _Hand, upcard: int, curves: _Curves, chance: float
) -> Iterator[IndexPlay]:
    """A play for each count at which the best of these moves changes. `chance` is that of the hand."""
    moves, counts = list(curves), _counts()
    best = np.argmax(list(curves.values()), axis=0)
    for step in np.flatnonzero(np.diff(best)):
        below, above = moves[best[step]], moves[best[step + 1]]
        index, lead = float(counts[step : step + 2].mean()), curves[above] - curves[below]
        # The chart has the move for a count of 0, so the gain lies on the far side of the index from 0.
        far_side = counts > index if index > 0 else counts < index
        gain = chance * float((np.abs(lead) * _units_bet(rules))[far_side].sum())
        yield IndexPlay(hand, upcard, above, below, round(index, 1) + 0.0, gain, example)


def _chances_of_drawing_to(rules: Rules, upcard: int) -> dict[int, float]:
    """Roughly how often the chart's hits lead from a hard total to each higher one."""
    drawn_to = dict.fromkeys(range(4, 32), 0.0)
    for points in range(4, 17):
        hands = HANDS_OF[Total(points, soft=False)]
        dealt = sum(opening(rules, cards, upcard).chance for cards in hands)
        position = Position(as_cards(hands[0]), as_cards([upcard])[0], (Move.HIT, Move.STAND))
        if chart_move(rules, position) is Move.HIT:
            for value, held in zip(VALUES, ONE_DECK, strict=True):
                drawn_to[points + value] += (dealt + drawn_to[points]) * held / len(DECK)
    return {points: drawn_to[points] for points in range(12, 18)}


def _counts() -> Floats:
    return np.linspace(-WIDEST_COUNT, WIDEST_COUNT, 2 * WIDEST_COUNT * _STEPS_A_COUNT + 1)


@lru_cache(maxsize=16)
def _units_bet(rules: Rules) -> Floats:
    """For each of `_counts()`, its share of all rounds times the bet. It is normally distributed."""
    cards, counts = rules.decks * len(DECK), _counts()
    one_cards_variance = sum(tag * tag * held for tag, held in zip(TAGS, ONE_DECK, strict=True)) / len(DECK)
    share = np.zeros(len(counts))
    for depth in range(_DEPTHS):
        dealt = cards * rules.penetration / 100 * (depth + 0.5) / _DEPTHS
        spread = len(DECK) * sqrt(one_cards_variance * dealt / (cards - 1) / (cards - dealt))
        density = np.exp(-0.5 * (counts / spread) ** 2)
        share += density / density.sum() / _DEPTHS
    units: Floats = share * np.clip(counts, 1, LARGEST_BET)
    return units
