"""The card emojis. Discord shows them as small as 22 px, so a face is one rank and one suit, both large.

Pillow's shapes have jagged edges. Each part is therefore drawn oversize, shrunk once and kept, and a
card is three small pastes.
"""

import io
import math
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from bot.engine.cards import DECK

_SIZE = 128
_OVERSIZE = 3
_CARD = (10, 0, 118, 128)  # Wider than a real card, with enough margin to part the cards of a hand.
_RANK_TOP, _RANK_HEIGHT, _RANK_WIDTH = 11, 52, 84
_SUIT_TOP, _SUIT_SIZE = 69, 49

_PAPER, _OUTLINE = "#ffffff", "#7d838f"
_BLACK, _RED = "#14161c", "#d4142a"
_BACK, _BACK_PATTERN = "#2446a8", "#6f92ee"


def draw_card(card: str) -> bytes:
    """A 128 by 128 PNG of a card such as `As`, or of `back`."""
    if card == "back":
        image = _back()
    elif card in DECK:
        rank, suit = card[0], card[1]
        image = _blank().copy()
        ink = _RED if suit in "hd" else _BLACK
        for mask, top in ((_rank(rank), _RANK_TOP), (_suit(suit), _SUIT_TOP)):
            image.paste(ink, ((_SIZE - mask.width) // 2, top), mask)
    else:
        raise ValueError(f"{card!r} is not a card.")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _inset(by: int) -> tuple[int, int, int, int]:
    left, top, right, bottom = (edge * _OVERSIZE for edge in _CARD)
    by *= _OVERSIZE
    return left + by, top + by, right - by - 1, bottom - by - 1


@cache
def _blank() -> Image.Image:
    image = Image.new("RGBA", (_SIZE * _OVERSIZE,) * 2)
    ImageDraw.Draw(image).rounded_rectangle(_inset(0), 16 * _OVERSIZE, _PAPER, _OUTLINE, 4 * _OVERSIZE)
    return image.reduce(_OVERSIZE)


def _back() -> Image.Image:
    side = _SIZE * _OVERSIZE
    lattice = Image.new("RGBA", (side, side), _BACK)
    draw = ImageDraw.Draw(lattice)
    for offset in range(-side, side + 1, side // 4):
        draw.line((offset, 0, offset + side, side), _BACK_PATTERN, 4 * _OVERSIZE)
        draw.line((offset + side, 0, offset, side), _BACK_PATTERN, 4 * _OVERSIZE)
    panel = Image.new("L", (side, side))
    ImageDraw.Draw(panel).rounded_rectangle(_inset(11), 7 * _OVERSIZE, 255)
    return Image.composite(lattice.reduce(_OVERSIZE), _blank(), panel.reduce(_OVERSIZE))


@cache
def _rank(rank: str) -> Image.Image:
    # The built-in font has no bold weight, and a stroke around the glyphs makes one.
    font, stroke = ImageFont.load_default(160), 7
    mask = Image.new("L", (260, 220))
    ImageDraw.Draw(mask).text((20, 10), "10" if rank == "T" else rank, 255, font, stroke_width=stroke)
    mask = mask.crop(mask.getbbox())
    _, top, _, bottom = font.getbbox("K", stroke_width=stroke)
    scale = _RANK_HEIGHT / (bottom - top)
    # A little extra width keeps the holes of 6, 8 and 9 open at 22 px.
    width = min(round(mask.width * scale * 1.15), _RANK_WIDTH)
    return mask.resize((width, min(round(mask.height * scale), _RANK_HEIGHT + 4)), Image.Resampling.LANCZOS)


@cache
def _suit(suit: str) -> Image.Image:
    return suit_shape(suit).resize((_SUIT_SIZE + 5, _SUIT_SIZE), Image.Resampling.LANCZOS)


@cache
def suit_shape(suit: str) -> Image.Image:
    """A large square mask, to be shrunk."""
    side = _SUIT_SIZE * 4
    mask = Image.new("L", (side, side))
    draw = ImageDraw.Draw(mask)

    def mirrored(right_half: list[tuple[float, float]]) -> None:
        """Fill a symmetric shape. x runs from 0 at the centre to 0.5, and y from 0 at the top to 1."""
        outline = right_half + [(-x, y) for x, y in reversed(right_half)]
        draw.polygon([((0.5 + x) * side, y * side) for x, y in outline], 255)

    steps = [step / 24 for step in range(25)]
    lobe = [(0.25 - 0.25 * math.cos(t * 3.7), 0.27 - 0.25 * math.sin(t * 3.7)) for t in steps]
    shoulder_x, shoulder_y = lobe[-1]
    heart = lobe + [(shoulder_x * (1 - t), shoulder_y + (1 - shoulder_y) * t) for t in steps]
    stem = [(0.035 + 0.16 * t**3, 0.5 + 0.5 * t) for t in steps]

    if suit == "h":
        mirrored(heart)
    elif suit == "d":
        mirrored([(0.44 * (1 - abs(2 * t - 1)) ** 1.12, t) for t in steps])
    elif suit == "s":
        mirrored([(0.94 * x, 0.84 * (1 - y)) for x, y in heart])
        mirrored(stem)
    else:
        for x, y in ((0.5, 0.225), (0.225, 0.6), (0.775, 0.6)):
            draw.circle((x * side, y * side), 0.222 * side, 255)
        mirrored([(0.05, 0.3), (0.12, 0.6)])
        mirrored(stem)
    return mask
