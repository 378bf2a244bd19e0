"""The strategy chart: the best move for each total, weighted over the first two cards that make it.

Close to a Charlie the number of cards matters as much as the total, so those hands have rows of their own.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import fsum

from msgspec import Struct

from bot.coach.advice import Position
from bot.coach.basic import stands_on_average
from bot.coach.counts import ACE, VALUES, as_cards
from bot.coach.edge import OPENING_HANDS, Opening, opening
from bot.coach.hands import near_charlie
from bot.coach.values import ranked
from bot.engine.cards import VALUE, Total, total
from bot.engine.round import Move, is_sure_of_charlie
from bot.engine.rules import Rules

UPCARDS = (*VALUES[1:], ACE)
_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}


def _hands_of(hand: Total) -> list[tuple[int, int]]:
    """The first hands with this total. Pairs have their own rows, so count only if nothing else makes it."""
    hands = [cards for cards in OPENING_HANDS if total(as_cards(cards)) == hand]
    return [(first, second) for first, second in hands if first != second] or hands


HANDS_OF = {hand: _hands_of(hand) for hand in {total(as_cards(cards)) for cards in OPENING_HANDS}}


class Cell(Struct, frozen=True, array_like=True, omit_defaults=True):
    move: Move
    otherwise: Move | None = None  # for when a double or a surrender is no longer allowed

    @property
    def code(self) -> str:
        """As charts write it: `Dh` is double, else hit."""
        return _LETTERS[self.move] + (_LETTERS[self.otherwise].lower() if self.otherwise else "")

    @property
    def meaning(self) -> str:
        return f"{self.move}, else {self.otherwise}" if self.otherwise else str(self.move)

    def move_among(self, allowed: tuple[Move, ...]) -> Move | None:
        return next((move for move in (self.move, self.otherwise) if move in allowed), None)


Row = tuple[Cell, ...]  # one cell for each of UPCARDS


class LongHands(Struct, frozen=True):
    """The rows for hands of one number of cards, keyed by total."""

    hard: dict[int, Row]
    soft: dict[int, Row]

    def sections(self) -> dict[str, dict[str, Row]]:
        return {"Hard": _merged(self.hard), "Soft": _merged(self.soft)}


class Chart(Struct, frozen=True):
    """Hard and soft rows are keyed by total, and pairs by card value, in the order of UPCARDS."""

    hard: dict[int, Row]
    soft: dict[int, Row]
    pairs: dict[int, Row]
    by_cards: dict[int, LongHands] = {}  # for each of `near_charlie`

    def sections(self) -> dict[str, dict[str, Row]]:
        """Labelled rows for display, where neighbouring totals that play alike share a row."""
        pairs = {f"{card_name(card)},{card_name(card)}": row for card, row in self.pairs.items()}
        return {"Hard": _merged(self.hard), "Soft": _merged(self.soft), "Pairs": pairs}

    def cell(self, position: Position) -> Cell:
        """The cell for a hand that has a move to make. Unlike `chart_move`, this computes nothing."""
        column, (points, soft) = UPCARDS.index(VALUE[position.upcard]), total(position.cards)
        if Move.SPLIT in position.moves:
            return self.pairs[VALUE[position.cards[0]]][column]
        rows = self.by_cards.get(len(position.cards), self)
        return (rows.soft if soft else rows.hard)[points][column]

    def move(self, position: Position) -> Move:
        if position.asks_insurance:
            return Move.DECLINE
        if position.moves == (Move.STAND,):
            return Move.STAND
        return self.cell(position).move_among(position.moves) or Move.STAND

    def legend(self) -> list[Cell]:
        """Each kind of cell that the chart has."""
        cells = {cell for rows in (self.hard, self.soft, self.pairs) for row in rows.values() for cell in row}
        return sorted(cells, key=lambda cell: (list(_LETTERS).index(cell.move), cell.code))


@lru_cache(maxsize=64)
def strategy_chart(rules: Rules) -> Chart:
    def row(hand: Total) -> Row:
        return tuple(_total_cell(rules, hand, upcard) for upcard in UPCARDS)

    def long_rows(cards: int, lowest: int, *, soft: bool) -> dict[int, Row]:
        highest = 21 if soft and cards + 1 == rules.charlie else 20
        return {
            points: tuple(_long_cell(rules, cards, Total(points, soft), upcard) for upcard in UPCARDS)
            for points in range(lowest, highest + 1)
        }

    return Chart(
        hard={points: row(Total(points, soft=False)) for points in range(4, 21)},
        soft={points: row(Total(points, soft=True)) for points in range(12, 21)},
        pairs={card: tuple(_pair_cell(rules, card, upcard) for upcard in UPCARDS) for card in UPCARDS},
        by_cards={
            # The lowest totals are all twos, aces that must count 1, and all aces.
            cards: LongHands(
                long_rows(cards, min(2 * cards, 12), soft=False), long_rows(cards, 10 + cards, soft=True)
            )
            for cards in near_charlie(rules)
        },
    )


def chart_move(rules: Rules, position: Position) -> Move | None:
    """The chart's move, computing only the cell that it needs. None for insurance and finished hands."""
    hand, upcard = total(position.cards), VALUE[position.upcard]
    if position.asks_insurance or (hand.points >= 21 and not is_sure_of_charlie(rules, position.cards)):
        return None
    if Move.SPLIT in position.moves:
        return _pair_cell(rules, VALUE[position.cards[0]], upcard).move_among(position.moves)
    if len(position.cards) in near_charlie(rules):
        return _long_cell(rules, len(position.cards), hand, upcard).move_among(position.moves)
    return _total_cell(rules, hand, upcard).move_among(position.moves)


def card_name(value: int) -> str:
    return "A" if value == ACE else str(value)


@lru_cache(maxsize=4096)
def _pair_cell(rules: Rules, card: int, upcard: int) -> Cell:
    pair = opening(rules, (card, card), upcard)
    return _cell([pair], pair.values)


@lru_cache(maxsize=4096)
def _total_cell(rules: Rules, hand: Total, upcard: int) -> Cell:
    hands = [opening(rules, cards, upcard) for cards in HANDS_OF[hand]]
    return _cell(hands, (move for move in hands[0].values if move is not Move.SPLIT))


@lru_cache(maxsize=4096)
def _long_cell(rules: Rules, cards: int, hand: Total, upcard: int) -> Cell:
    return Cell(Move.STAND if stands_on_average(rules, cards, hand, upcard) else Move.HIT)


def _cell(hands: list[Opening], moves: Iterable[Move]) -> Cell:
    best, *others = ranked(
        {move: fsum(hand.chance * hand.played * hand.values[move] for hand in hands) for move in moves}
    )
    if best in (Move.DOUBLE, Move.SURRENDER):
        allowed = (Move.HIT, Move.STAND) if best is Move.DOUBLE else (Move.HIT, Move.STAND, Move.SPLIT)
        return Cell(best, next(move for move in others if move in allowed))
    return Cell(best)


def _merged(rows: dict[int, Row]) -> dict[str, Row]:
    runs: list[list[int]] = []
    for points, row in rows.items():
        if runs and rows[runs[-1][0]] == row:
            runs[-1].append(points)
        else:
            runs.append([points])
    return {f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]): rows[run[0]] for run in runs}
