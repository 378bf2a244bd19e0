"""The cloth, lettering and labels that every scene is made of.

A phone shows a picture at about two fifths of its size, so no text is under 24 px. Lettering and smooth
curves are slow to draw, so they are cached, and a picture is mostly pastes.
"""

from __future__ import annotations

import io
import math
from functools import lru_cache
from pathlib import Path

from bot.lazy import Image, ImageDraw, ImageFont, ImageOps
from bot.ui.pictures.cards import suit_shape
from bot.ui.pictures.scenes import Felt, Figure, Tone, can_draw

WIDTH = 720
MOST_BYTES = 60_000
FONT = Path(__file__).with_name("DejaVuSansCondensed-Bold.ttf")
WHITE, INK, GOLD, SHADE = "#ffffff", "#17140c", "#f7c948", "#000000"

Point = tuple[float, float]
Box = tuple[float, float, float, float]

_RAIL = "#2b180e"
_LABELS = {  # fill and ink
    Tone.PLAIN: ("#10161a", WHITE),
    Tone.TURN: (GOLD, INK),
    Tone.WIN: ("#5df09b", INK),
    Tone.LOSS: ("#d92f3c", WHITE),
    Tone.BLACKJACK: (GOLD, INK),
}


def cloth(felt: Felt, height: int) -> Image.Image:
    """A new picture of an empty table."""
    return _cloth(felt, height).copy()


def as_jpeg(image: Image.Image) -> bytes:
    """A JPEG is several times quicker to encode than a PNG or a WebP. A crowded picture gives up quality."""
    for quality in (80 if image.height < 600 else 66 if image.height < 800 else 34, 30, 12):
        file = io.BytesIO()
        image.save(file, "JPEG", quality=quality, optimize=True)
        if file.tell() <= MOST_BYTES:
            break
    return file.getvalue()


def stamp(image: Image.Image, mask: Image.Image, centre: Point, colour: str) -> None:
    image.paste(colour, (round(centre[0] - mask.width / 2), round(centre[1] - mask.height / 2)), mask)


def place(image: Image.Image, sprite: Image.Image, centre: Point) -> None:
    image.paste(sprite, (round(centre[0] - sprite.width / 2), round(centre[1] - sprite.height / 2)), sprite)


def write(
    image: Image.Image, text: str, centre: Point, size: int, colour: str = WHITE, room: float = WIDTH
) -> None:
    """Text that the font cannot draw is left out."""
    if text and can_draw(text):
        stamp(image, lettering(text, size, int(room)), centre, colour)


def label(image: Image.Image, figure: Figure, centre: Point, size: int, room: float = WIDTH) -> None:
    """A figure on a pill of its tone's colour."""
    fill, ink = _LABELS[figure.tone]
    words = lettering(figure.text, size, int(room - size * 0.7))
    height = round(size * 0.68) * 2
    stamp(image, rounded(max(words.width + round(size * 0.8), height), height, height // 2), centre, fill)
    stamp(image, words, centre, ink)


def plate(image: Image.Image, box: Box, colour: str = SHADE, opacity: int = 70, radius: int = 20) -> None:
    left, top, right, bottom = map(round, box)
    image.paste(colour, (left, top), rounded(right - left, bottom - top, radius, opacity))


@lru_cache(maxsize=512)
def lettering(text: str, size: int, room: int = WIDTH) -> Image.Image:
    """The text as a mask, shrunk if it is wider than `room`."""
    font, height = _font(size), round(size * 1.3)
    mask = Image.new("L", (math.ceil(font.getlength(text)) + 2, height))
    ImageDraw.Draw(mask).text((1, height / 2), text, 255, font, "lm")
    if mask.width <= room:
        return mask
    # Narrow letters are easier to read than small ones, up to a point.
    return mask.resize((room, max(round(height * min(1, 1.3 * room / mask.width)), 1)))


def rounded(width: int, height: int, radius: int, opacity: int = 255) -> Image.Image:
    """A mask of a rectangle with smooth corners."""
    mask, corners = Image.new("L", (width, height), opacity), _disc(radius, opacity)
    for x, left in ((0, 0), (radius, width - radius)):
        for y, top in ((0, 0), (radius, height - radius)):
            mask.paste(corners.crop((x, y, x + radius, y + radius)), (left, top))
    return mask


@lru_cache(maxsize=256)
def suit(letter: str, size: int) -> Image.Image:
    return suit_shape(letter).resize((size, size), Image.Resampling.BOX)


@lru_cache(maxsize=64)
def _disc(radius: int, opacity: int) -> Image.Image:
    mask = Image.new("L", (radius * 8,) * 2)
    ImageDraw.Draw(mask).ellipse((0, 0, radius * 8 - 1, radius * 8 - 1), opacity)
    return mask.reduce(4)


@lru_cache(maxsize=64)
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8)
def _cloth(felt: Felt, height: int) -> Image.Image:
    light = Image.radial_gradient("L").resize((WIDTH, height), Image.Resampling.BILINEAR, (0, 20, 256, 256))
    surface = ImageOps.colorize(light, felt.centre, felt.edge)
    surface.paste(WHITE, mask=_pattern(felt, height))
    image = Image.new("RGB", (WIDTH, height), _RAIL)
    # The rail runs off the top of the picture, where the dealer stands.
    for inset, fill in ((8, felt.trim), (11, surface)):
        outline = rounded(WIDTH - 2 * inset, height + 100 - inset, 84 - inset)
        mask = Image.new("L", image.size)
        mask.paste(outline, (inset, -100))
        image.paste(fill, mask=mask)
    return image


def _pattern(felt: Felt, height: int) -> Image.Image:
    mask, faint, step = Image.new("L", (WIDTH, height)), 14, 60
    pen = ImageDraw.Draw(mask)
    for x in range(-height, WIDTH + height, step):
        if felt.pattern in ("stripes", "diamonds"):
            pen.line((x, 0, x + height, height), faint, 18 if felt.pattern == "stripes" else 3)
        if felt.pattern == "diamonds":
            pen.line((x, 0, x - height, height), faint, 3)
    for row, y in enumerate(range(0, height, step)):
        for column, x in enumerate(range(row % 2 * step // 2, WIDTH, step)):
            if felt.pattern == "dots":
                mask.paste(faint, (x, y), _disc(7, 255))
            elif felt.pattern == "suits":
                mask.paste(faint, (x, y), suit("shcd"[(row + column) % 4], 28))
    return mask
