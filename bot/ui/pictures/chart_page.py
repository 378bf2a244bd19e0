"""Drawing the rows of a strategy chart."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import methodcaller

from bot.coach.chart import UPCARDS, Cell, Row, card_name
from bot.engine.round import Move
from bot.lazy import Image, ImageDraw, ImageFont

PAPER, INK, FAINT_INK = "#ffffff", "#111111", "#4a4a4a"
# A fill and its text. The hues are from Okabe and Ito's palette for colour-blind readers; the fills also
# differ in lightness, and every cell has its letters.
COLOURS = {
    Move.HIT: ("#ececec", INK),
    Move.STAND: ("#f0e442", INK),
    Move.DOUBLE: ("#0072b2", PAPER),
    Move.SPLIT: ("#56b4e9", INK),
    Move.SURRENDER: ("#222222", PAPER),
}

# In pixels. One narrow column, so that a phone shows it at about half size.
_MARGIN, _LABEL, _CELL, _LINE = 24, 112, 64, 42
_WIDTH = 2 * _MARGIN + _LABEL + _CELL * len(UPCARDS)

Colours = tuple[str, str]  # a fill and its text


class ChartPage:
    """Lays a picture out from the top down, and draws it once its height is known, to save memory."""

    def __init__(self) -> None:
        self._steps: list[Callable[[ImageDraw.ImageDraw], None]] = []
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
            self._draw("text", (_MARGIN, self._top), line, colour, self._font(size))
            self._top += size * 13 // 10

    def cards(self, count: int) -> None:
        self._top += _LINE
        for left in range(_MARGIN, _MARGIN + count * _LINE, _LINE):
            self._draw("rounded_rectangle", (left, self._top, left + 34, self._top + 48), 6, PAPER, INK, 3)
        self._top += 56

    def table(
        self, title: str, rows: dict[str, Row], colours: Mapping[str, Sequence[Colours]] | None = None
    ) -> None:
        """`colours` has each row's, in place of those of its moves."""
        lefts = range(_MARGIN + _LABEL, _WIDTH - _MARGIN, _CELL)
        self._top += _LINE // 2
        self._text(_MARGIN, title, "lm", size=34)
        for left, upcard in zip(lefts, UPCARDS, strict=True):
            self._text(left + _CELL // 2, card_name(upcard), "mm")
        self._top += _LINE
        for label, row in rows.items():
            self._text(_MARGIN + _LABEL - 14, label, "rm")
            for column, (left, cell) in enumerate(zip(lefts, row, strict=True)):
                self._cell(left, cell, colours[label][column] if colours else None)
            self._top += _LINE

    def legend(self, cells: Iterable[tuple[Cell, str]]) -> None:
        self._top -= _LINE // 2
        for index, (cell, meaning) in enumerate(cells):
            column = index % 2
            self._top += 0 if column else _LINE + 4
            left = _MARGIN + column * (_WIDTH // 2 - _MARGIN)
            self._cell(left, cell)
            self._text(left + _CELL + 10, meaning, "lm", size=26)
        self._top += _LINE * 3 // 2

    def png(self) -> bytes:
        image, file = Image.new("RGB", (_WIDTH, self._top + _MARGIN), PAPER), io.BytesIO()
        draw = ImageDraw.Draw(image)
        for step in self._steps:
            step(draw)
        image.save(file, "PNG")
        return file.getvalue()

    def _draw(self, method: str, *arguments: object) -> None:
        self._steps.append(methodcaller(method, *arguments))

    def _cell(self, left: int, cell: Cell, colours: Colours | None = None) -> None:
        fill, ink = colours or COLOURS[cell.move]
        self._draw(
            "rounded_rectangle", (left + 1, self._top + 1, left + _CELL - 2, self._top + _LINE - 2), 5, fill
        )
        self._text(left + _CELL // 2, cell.code, "mm", ink)

    def _text(self, left: int, text: str, anchor: str, colour: str = INK, size: int = 28) -> None:
        self._draw("text", (left, self._top + _LINE // 2), text, colour, self._font(size), anchor)
