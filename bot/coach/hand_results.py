"""The chance of each result of one seat's hand, when it plays the chart and declines insurance.

The chances are given for each upcard and each way that the dealer's hand can end. With those known, seats are
very nearly independent. A seat draws with the odds of a full shoe less the upcard and its first two cards.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

from bot.coach.advice import Position
from bot.coach.basic import FIRST_TWO
from bot.coach.chart import Chart, strategy_chart
from bot.coach.counts import ACE, TEN, VALUES, Floats, Ints, as_cards, full_shoe
from bot.coach.dealer_odds import BLACKJACK, dealer_outcomes
from bot.coach.edge import deal_chances
from bot.coach.hands import showdown
from bot.engine.cards import Card, Total, total
from bot.engine.round import PAID_MOVES, Move, hand_moves, is_charlie
from bot.engine.rules import Rules
from bot.lazy import np

TENTHS = 10  # Results are in tenths of the bet, which is exact for a surrender and for every payout.
MOST_EXTRA_BETS = 3  # for doubles and splits. A hand that wants more is too rare to matter.

_WIDEST = TENTHS * (1 + MOST_EXTRA_BETS)
_DEALER_ENDINGS = BLACKJACK + 1
_POINTS = range(16, 23)  # A hand ends on 16 or less, on 17 to 21 or bust, or else as a Charlie.
_CHARLIE = len(_POINTS)

_Cards = tuple[int, ...]


class HandResults(NamedTuple):
    """A scenario is an upcard and one of the dealer's endings."""

    scenarios: Floats  # the chance of each
    tenths: Ints  # the results that a seat can have
    chances: Floats  # [extra bets that the seat can afford, scenario, result]


@lru_cache(maxsize=16)
def hand_results(rules: Rules) -> HandResults:
    chart = strategy_chart(rules)
    joint = np.concatenate([_AgainstUpcard(rules, chart, upcard).joint() for upcard in VALUES], axis=1)
    scenarios, possible = joint[0].sum(axis=1), joint.any(axis=(0, 1))
    chances = joint[:, scenarios > 0][:, :, possible] / scenarios[scenarios > 0, None]
    return HandResults(scenarios[scenarios > 0], np.arange(-_WIDEST, _WIDEST + 1)[possible], chances)


class _AgainstUpcard:
    """`row` picks one of FIRST_TWO. A table of results is [the dealer's ending, result + _WIDEST]."""

    def __init__(self, rules: Rules, chart: Chart, upcard: int) -> None:
        self._rules, self._chart, self._upcard = rules, chart, upcard
        self._shoes = np.array([full_shoe(rules.decks, less=[*cards, upcard]) for cards in FIRST_TWO])
        self._odds = self._shoes / self._shoes.sum(axis=1, keepdims=True)
        self._known_endings: dict[tuple[Total, int], Floats] = {}
        self._hand = cache(self._one_hand)
        self._split = cache(self._split_hands)

    def joint(self) -> Floats:
        """[extra bets, the dealer's ending, result]: the chance of all three of upcard, ending and result."""
        dealer = dealer_outcomes(self._upcard, self._rules.hit_soft_17, self._shoes)
        joint = np.zeros((MOST_EXTRA_BETS + 1, _DEALER_ENDINGS, 2 * _WIDEST + 1))
        for row, cards in enumerate(FIRST_TWO):
            chance, _ = deal_chances(self._rules.decks, cards, self._upcard)
            for spare in range(MOST_EXTRA_BETS + 1):
                joint[spare] += chance * dealer[row, :, None] * self._first_hand(row, spare)
        return joint

    def _first_hand(self, row: int, spare: int) -> Floats:
        cards = FIRST_TWO[row]
        if cards == (ACE, TEN):
            wins, stakes = self._rules.blackjack_odds
            return np.vstack([_sure(TENTHS * wins // stakes)[:BLACKJACK], _sure(0)[BLACKJACK:]])
        move = self._move(cards, 1, spare)
        results = self._split(row, 2, 2, spare - 1) if move is Move.SPLIT else self._hand(row, cards, move)
        return np.vstack([results[:BLACKJACK], _sure(-TENTHS)[BLACKJACK:]]) if self._rules.peek else results

    def _split_hands(self, row: int, waiting: int, hands: int, spare: int) -> Floats:
        """The sum of the results of the hands that are `waiting` for their second card."""
        if not waiting:
            return _sure(0)
        by_extra_bets = np.zeros((2, _DEALER_ENDINGS, 2 * _WIDEST + 1))
        results = np.zeros_like(by_extra_bets[0])
        for second, odds in zip(VALUES, self._odds[row], strict=True):
            cards = (FIRST_TWO[row][0], second)
            if (move := self._move(cards, hands, spare)) is Move.SPLIT:
                results += odds * self._split(row, waiting + 1, hands + 1, spare - 1)
            else:
                by_extra_bets[int(move is Move.DOUBLE)] += odds * self._hand(row, cards, move)
        for extra, this_hand in enumerate(by_extra_bets[: spare + 1]):
            others = self._split(row, waiting - 1, hands, spare - extra)
            results += [np.convolve(*pair, "same") for pair in zip(this_hand, others, strict=True)]
        return np.asarray(results)

    def _one_hand(self, row: int, cards: _Cards, move: Move) -> Floats:
        if move is Move.SURRENDER:
            return _sure(-TENTHS // 2)
        results: Floats = np.einsum("e,edr->dr", self._endings(cards, move)[row], _paid(move is Move.DOUBLE))
        return results

    def _endings(self, cards: _Cards, move: Move) -> Floats:
        """[row, ending]: how the hand ends, if it makes this move and then follows the chart."""
        endings = np.zeros((len(FIRST_TWO), _CHARLIE + 1))
        if move is Move.STAND:
            points = min(max(total(as_cards(cards)).points, _POINTS[0]), _POINTS[-1])
            endings[:, _CHARLIE if is_charlie(self._rules, as_cards(cards)) else _POINTS.index(points)] = 1
            return endings
        for value in VALUES:
            drawn = (*cards, value)
            after = self._endings(drawn, Move.STAND) if move is Move.DOUBLE else self._played_on(drawn)
            endings += self._odds[:, value - 1, None] * after
        return endings

    def _played_on(self, cards: _Cards) -> Floats:
        key = total(as_cards(cards)), len(cards) if self._rules.charlie else 0
        if key not in self._known_endings:
            self._known_endings[key] = self._endings(cards, self._move(cards, 1, 0))
        return self._known_endings[key]

    def _move(self, cards: _Cards, hands: int, spare: int) -> Move:
        held, moves = _choices(self._rules, cards, hands, may_pay=spare > 0)
        return self._chart.move(Position(held, as_cards([self._upcard])[0], moves, hands))


@lru_cache(maxsize=1024)
def _choices(
    rules: Rules, cards: _Cards, hands: int, *, may_pay: bool
) -> tuple[tuple[Card, ...], tuple[Move, ...]]:
    held = as_cards(cards)
    return held, tuple(move for move in hand_moves(rules, held, hands) if may_pay or move not in PAID_MOVES)


@cache
def _sure(tenths: int) -> Floats:
    results = np.zeros((_DEALER_ENDINGS, 2 * _WIDEST + 1))
    results[:, _WIDEST + tenths] = 1
    return results


@cache
def _paid(doubled: bool) -> Floats:
    """[the hand's ending, the dealer's ending, result]: 1 for the result that the two endings give."""
    signs = np.vstack([showdown(np.array(_POINTS)), [1] * BLACKJACK + [-1]])  # A Charlie loses to blackjack.
    return np.asarray(np.eye(2 * _WIDEST + 1)[_WIDEST + TENTHS * (1 + doubled) * signs.astype(np.int64)])
