"""The strategy chart as a picture, and in words."""

import io
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

from bot.coach.chart import UPCARDS, Cell, Row, card_name, strategy_chart
from bot.engine.round import Move
from bot.engine.rules import Rules

_PAPER, _INK, _FAINT_INK = "#ffffff", "#111111", "#4a4a4a"
# A fill and its text. The hues are from Okabe and Ito's palette for colour-blind readers; the fills also
# differ in lightness, and every cell has its letters.
COLOURS = {
    Move.HIT: ("#ececec", _INK),
    Move.STAND: ("#f0e442", _INK),
    Move.DOUBLE: ("#0072b2", _PAPER),
    Move.SPLIT: ("#56b4e9", _INK),
    Move.SURRENDER: ("#222222", _PAPER),
}

# In pixels. One narrow column, so that a phone shows it at about half size.
_MARGIN, _LABEL, _CELL, _LINE = 24, 112, 64, 42
_WIDTH = 2 * _MARGIN + _LABEL + _CELL * len(UPCARDS)
_TALLEST = 3000  # The canvas is cut down to what was drawn.
_MOST_ALT_TEXT = 1024


def draw_strategy(rules: Rules) -> bytes:
    """A PNG."""
    chart = strategy_chart(rules)
    page = _Page()
    page.paragraph("Basic strategy", 44, _INK)
    page.paragraph(_rules_in_words(rules), 24, _FAINT_INK)
    page.paragraph("Your hand is on the left, and the dealer's card along the top.", 24, _FAINT_INK)
    for title, rows in chart.sections().items():
        page.table(title, rows)
    page.legend(chart.legend())
    page.paragraph(
        "A soft hand has an ace counted as 11. Play a pair that you cannot split by its total. "
        "Hint looks at your exact cards, so it can differ on a close call.",
        24,
        _FAINT_INK,
    )
    return page.png()


def describe_strategy(rules: Rules) -> str:
    """Alt text that gives the chart itself: every cell that is not a plain hit."""
    chart = strategy_chart(rules)
    sections = chart.sections()
    sections["Pairs"] = {label: row for label, row in sections["Pairs"].items() if _splits(row)}
    text = "Basic strategy chart, by dealer's card. Hit unless listed."
    for title, rows in sections.items():
        lines = (
            f"{label} {words}"
            for label, row in rows.items()
            if (words := _row_in_words(row, only_splits=title == "Pairs"))
        )
        if listed := "; ".join(lines):
            text += f" {title}: {listed}."
    text += " Other pairs go by their total."
    return text if len(text) <= _MOST_ALT_TEXT else text[: _MOST_ALT_TEXT - 1] + "…"


def _is_split(cell: Cell) -> bool:
    return Move.SPLIT in (cell.move, cell.otherwise)


def _splits(row: Row) -> bool:
    return any(map(_is_split, row))


def _row_in_words(row: Row, *, only_splits: bool) -> str:
    spans: dict[Move, list[list[str]]] = {}
    previous = None
    for upcard, cell in zip(UPCARDS, row, strict=True):
        move = cell.move if (_is_split(cell) if only_splits else cell.move is not Move.HIT) else None
        if move and move is previous:
            spans[move][-1][1:] = [card_name(upcard)]
        elif move:
            spans.setdefault(move, []).append([card_name(upcard)])
        previous = move
    return ", ".join(
        f"{move} v {' '.join('-'.join(span) for span in found)}" for move, found in spans.items()
    )


def _rules_in_words(rules: Rules) -> str:
    parts = [
        f"{rules.decks} deck{'s' * (rules.decks > 1)}",
        f"dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17",
        "dealer peeks" if rules.peek else "no peek",
        f"blackjack pays {rules.blackjack_pays}",
        "double any two cards" if rules.double == "any" else f"double on hard {rules.double}",
    ]
    if rules.max_hands == 1:
        parts.append("no splitting")
    else:
        parts.append(f"split to {rules.max_hands} hands by {rules.split}")
        parts.append(f"{'' if rules.double_after_split else 'no '}double after split")
    parts.append("surrender" if rules.surrender else "no surrender")
    return ", ".join(parts) + "."


class _Page:
    """Draws from the top down."""

    def __init__(self) -> None:
        self._image = Image.new("RGB", (_WIDTH, _TALLEST), _PAPER)
        self._draw = ImageDraw.Draw(self._image)
        self._font = lru_cache(maxsize=None)(ImageFont.load_default)  # A font is not shared between threads.
        self._top = _MARGIN

    def paragraph(self, text: str, size: int, colour: str) -> None:
        lines: list[str] = []
        for word in text.split():
            if lines and self._font(size).getlength(f"{lines[-1]} {word}") <= _WIDTH - 2 * _MARGIN:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        for line in lines:
            self._draw.text((_MARGIN, self._top), line, colour, self._font(size))
            self._top += size * 13 // 10

    def table(self, title: str, rows: dict[str, Row]) -> None:
        lefts = range(_MARGIN + _LABEL, _WIDTH - _MARGIN, _CELL)
        self._top += _LINE // 2
        self._text(_MARGIN, title, "lm", size=34)
        for left, upcard in zip(lefts, UPCARDS, strict=True):
            self._text(left + _CELL // 2, card_name(upcard), "mm")
        self._top += _LINE
        for label, row in rows.items():
            self._text(_MARGIN + _LABEL - 14, label, "rm")
            for left, cell in zip(lefts, row, strict=True):
                self._cell(left, cell)
            self._top += _LINE

    def legend(self, cells: Iterable[Cell]) -> None:
        self._top -= _LINE // 2
        for index, cell in enumerate(cells):
            column = index % 2
            self._top += 0 if column else _LINE + 4
            left = _MARGIN + column * (_WIDTH // 2 - _MARGIN)
            self._cell(left, cell)
            self._text(left + _CELL + 10, cell.meaning.capitalize(), "lm", size=26)
        self._top += _LINE * 3 // 2

    def png(self) -> bytes:
        file = io.BytesIO()
        self._image.crop((0, 0, _WIDTH, self._top + _MARGIN)).save(file, "PNG")
        return file.getvalue()

    def _cell(self, left: int, cell: Cell) -> None:
        fill, ink = COLOURS[cell.move]
        self._draw.rounded_rectangle(
            (left + 1, self._top + 1, left + _CELL - 2, self._top + _LINE - 2), 5, fill
        )
        self._text(left + _CELL // 2, cell.code, "mm", ink)

    def _text(self, left: int, text: str, anchor: str, colour: str = _INK, size: int = 28) -> None:
        self._draw.text((left, self._top + _LINE // 2), text, colour, self._font(size), anchor)
