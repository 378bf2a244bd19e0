"""The strategy chart: the best move for each total, weighted over the first two cards that make it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from math import fsum

from msgspec import Struct

from bot.coach.advice import Position, ranked
from bot.coach.edge import Opening, openings
from bot.coach.shoes import ACE, VALUES, is_soft, points_of
from bot.engine.cards import VALUE, total
from bot.engine.round import Move
from bot.engine.rules import Rules

UPCARDS = (*VALUES[1:], ACE)
_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.DOUBLE: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}


class Cell(Struct, frozen=True):
    move: Move
    otherwise: Move | None = None  # for when a double or a surrender is no longer allowed

    @property
    def code(self) -> str:
        """As charts write it: `Dh` is double, else hit."""
        return _LETTERS[self.move] + (_LETTERS[self.otherwise].lower() if self.otherwise else "")

    @property
    def meaning(self) -> str:
        return f"{self.move}, else {self.otherwise}" if self.otherwise else str(self.move)


Row = tuple[Cell, ...]  # one cell for each of UPCARDS


class Chart(Struct, frozen=True):
    """Hard and soft rows are keyed by total, and pairs by card value, in the order of UPCARDS."""

    hard: dict[int, Row]
    soft: dict[int, Row]
    pairs: dict[int, Row]

    def sections(self) -> dict[str, dict[str, Row]]:
        """Labelled rows for display, where neighbouring totals that play alike share a row."""
        pairs = {f"{card_name(card)},{card_name(card)}": row for card, row in self.pairs.items()}
        return {"Hard": _merged(self.hard), "Soft": _merged(self.soft), "Pairs": pairs}

    def move_for(self, position: Position) -> Move | None:
        """What a player who reads the chart would do with the hand."""
        points, soft = total(position.cards)
        if Move.SPLIT in position.moves:
            row = self.pairs[VALUE[position.cards[0]]]
        else:
            row = (self.soft if soft else self.hard)[points]
        cell = row[UPCARDS.index(VALUE[position.upcard])]
        return next((move for move in (cell.move, cell.otherwise) if move in position.moves), None)

    def legend(self) -> list[Cell]:
        """Each kind of cell that the chart has."""
        cells = {cell for rows in (self.hard, self.soft, self.pairs) for row in rows.values() for cell in row}
        return sorted(cells, key=lambda cell: (list(_LETTERS).index(cell.move), cell.code))


@lru_cache(maxsize=64)
def strategy_chart(rules: Rules) -> Chart:
    by_total: defaultdict[tuple[bool, int, int], list[Opening]] = defaultdict(list)
    pairs: dict[tuple[int, int], Cell] = {}
    for opening in openings(rules):
        hard, has_ace = sum(opening.cards), ACE in opening.cards
        by_total[is_soft(hard, has_ace), points_of(hard, has_ace), opening.upcard].append(opening)
        if _is_pair(opening):
            pairs[opening.cards[0], opening.upcard] = _cell([opening], opening.values)

    def row(soft: bool, points: int) -> Row:
        return tuple(_total_cell(by_total[soft, points, upcard]) for upcard in UPCARDS)

    return Chart(
        hard={points: row(False, points) for points in range(4, 21)},
        soft={points: row(True, points) for points in range(12, 21)},
        pairs={card: tuple(pairs[card, upcard] for upcard in UPCARDS) for card in UPCARDS},
    )


def card_name(value: int) -> str:
    return "A" if value == ACE else str(value)


def _is_pair(opening: Opening) -> bool:
    return opening.cards[0] == opening.cards[1]


def _total_cell(hands: list[Opening]) -> Cell:
    # Pairs have their own rows, and count here only for the totals that nothing else makes.
    hands = [hand for hand in hands if not _is_pair(hand)] or hands
    return _cell(hands, (move for move in hands[0].values if move is not Move.SPLIT))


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
