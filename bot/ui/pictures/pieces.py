"""Playing cards and stacks of chips, as they lie on the cloth."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from bot.engine.cards import Card
from bot.lazy import Image, ImageDraw
from bot.ui.pictures.canvas import GOLD, SHADE, Point, lettering, place, rounded, stamp, suit
from bot.ui.pictures.scenes import BACK, Felt

ASPECT = 1.4  # a card's height over its width

_PAPER, _EDGE, _BLACK, _RED = "#fffdf7", "#8d8a80", "#15171d", "#d0142c"
_COURTS = {"J": "♞", "Q": "♛", "K": "♚"}
_INDEX = 0.46  # the share of a card's width that has its rank and suit, and is never covered
_APART = 1.08
_TILTS = (2.5, -2, 1.5, -2.5)  # in degrees
_NARROWEST_TILTED = 100
_MARGIN = 6  # around a card, for its shadow
_CHIP_COLOURS = ("#3a7bea", "#d92f3c", "#23252e", "#8447d6")


def lay_cards(
    image: Image.Image, cards: Sequence[Card], centre: Point, widest: int, room: float, felt: Felt
) -> float:
    """Lay a hand side by side if it fits, or else overlapping and then smaller. Returns its width."""
    gaps = len(cards) - 1
    width = min(widest, int(room / (1 + _INDEX * gaps)) // 4 * 4)
    step = width * (_APART if width * (1 + _APART * gaps) <= room else _INDEX)
    for number, card in enumerate(cards):
        sprite = _back(width, felt.card_back) if card == BACK else _face(card, width)
        if width >= _NARROWEST_TILTED:
            sprite = sprite.rotate(_TILTS[number % len(_TILTS)], Image.Resampling.BILINEAR)
        place(image, sprite, (centre[0] + (number - gaps / 2) * step, centre[1]))
    return width + gaps * step


def stack_chips(image: Image.Image, base: Point, width: int, count: int, colour: int = 0) -> None:
    chip = _chip(width, _CHIP_COLOURS[colour % len(_CHIP_COLOURS)])
    for level in range(count):
        place(image, chip, (base[0] + (0, 2, -1)[level % 3], base[1] - level * width * 0.13))


@lru_cache(maxsize=32)
def _blank(width: int) -> Image.Image:
    height, radius = round(width * ASPECT), max(width // 10, 2)
    sprite = Image.new("RGBA", (width + 2 * _MARGIN, height + 2 * _MARGIN))
    x, y = sprite.width / 2, sprite.height / 2
    stamp(sprite, rounded(width + 4, height + 2, radius + 2, 70), (x, y + 3), SHADE)
    stamp(sprite, rounded(width, height, radius), (x, y), _EDGE)
    stamp(sprite, rounded(width - 2, height - 2, radius - 1), (x, y), _PAPER)
    return sprite


@lru_cache(maxsize=160)
def _face(card: Card, width: int) -> Image.Image:
    sprite, rank, letter = _blank(width).copy(), card[0], card[1]
    ink = _RED if letter in "hd" else _BLACK

    def at(x: float, y: float) -> Point:
        return _MARGIN + x * width, _MARGIN + y * width

    index = lettering(rank.replace("T", "10"), round(width * 0.46), round(width * 0.42))
    stamp(sprite, index, at(0.245, 0.29), ink)
    stamp(sprite, suit(letter, round(width * 0.3)), at(0.245, 0.7), ink)
    emblem = (
        lettering(_COURTS[rank], round(width * 0.6)) if rank in _COURTS else suit(letter, width * 46 // 100)
    )
    stamp(sprite, emblem, at(0.7, 1.06), ink)
    return sprite


@lru_cache(maxsize=16)
def _back(width: int, colour: str) -> Image.Image:
    sprite, height = _blank(width).copy(), round(width * ASPECT)
    centre = sprite.width / 2, sprite.height / 2
    for inset, fill in ((width // 8, colour), (width // 4, GOLD), (width // 4 + 4, colour)):
        stamp(sprite, rounded(width - inset, height - inset, max(width // 16, 1)), centre, fill)
    stamp(sprite, suit("s", width // 3), centre, GOLD)
    return sprite


@lru_cache(maxsize=16)
def _chip(width: int, colour: str) -> Image.Image:
    """Drawn oversize and shrunk, since Pillow's curves are jagged."""
    wide = width * 3
    tall, thick = round(wide * 0.56), round(wide * 0.13)
    sprite = Image.new("RGBA", (wide, tall + thick))
    pen = ImageDraw.Draw(sprite)
    for top in (thick, 0):
        box = (0, top, wide - 1, top + tall - 1)
        pen.ellipse(box, colour)
        for angle in range(15, 360, 60):
            pen.arc(box, angle, angle + 26, _PAPER, thick if top else thick * 2 // 3)
        pen.ellipse(box, outline="#0c0d10", width=3)
    pen.ellipse((wide * 0.24, tall * 0.25, wide * 0.76, tall * 0.75), outline=_PAPER, width=4)
    return sprite.reduce(3)
