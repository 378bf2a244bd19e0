"""A player's result from play, round by round. Chips that came any other way are no part of the line.

The chart has its own dark panel, so it suits both themes.
"""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from functools import cache
from itertools import count

from babel.numbers import format_decimal

from bot.chips import CHIP
from bot.lazy import Image, ImageDraw, ImageFont
from bot.text.messages import Message, joined, msg, plural

# A phone shows this at under half size, hence the large type.
_WIDTH, _HEIGHT, _MARGIN = 800, 330, 28
_TOP, _BOTTOM, _RIGHT = 30, 270, _WIDTH - 40
_SMALL = 25
_OVERSIZE = 2

_PANEL, _GRID, _MUTED = "#1b1f27", "#303642", "#a6aebd"
_UP, _DOWN, _PEAK, _LOW = "#3ed58c", "#ff7373", "#ffcd54", "#7fb8ff"

_Point = tuple[float, float]
Results = Sequence[tuple[int, int]]  # (round, the result by then), from (0, 0), with the peak and the low


def draw_bankroll(points: Results, locale: str = "en") -> bytes:
    """Draw the chart as a PNG. It has only figures, since Pillow's font has few languages' letters."""
    rounds, last = points[-1]
    results = [result for _, result in points]
    peak, low = max(results), min(results)
    colour = _UP if last > 0 else _DOWN if last < 0 else _MUTED

    ticks = _result_ticks(low, peak)
    labels = [("+" if tick > 0 else "") + _figure(tick // CHIP, locale) for tick in ticks]
    left = _MARGIN + 14 + round(max(_font(_SMALL).getlength(label) for label in labels))

    def x_of(round_number: int) -> float:
        return left + (_RIGHT - left) * round_number / rounds

    def y_of(result: int) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (result - ticks[0]) / (ticks[-1] - ticks[0])

    image = Image.new("RGB", (_WIDTH, _HEIGHT), _PANEL)
    draw = ImageDraw.Draw(image)
    for tick, label in zip(ticks, labels, strict=True):
        draw.line((left, y_of(tick), _RIGHT, y_of(tick)), _GRID, 2)
        draw.text((left - 14, y_of(tick)), label, _MUTED, _font(_SMALL), "rm")
    for number in range(0, rounds + 1, _round_step(rounds, most=6 if rounds < 100_000 else 3)):
        _label(draw, x_of(number), _BOTTOM + 40, _figure(number, locale), _MUTED)

    line = [(x_of(number), y_of(result)) for number, result in points]
    _shade(image, line)
    for dash in range(left, _RIGHT - 8, 18):
        draw.line((dash, y_of(0), dash + 9, y_of(0)), _MUTED, 2)
    _trace(image, line, colour)
    _dot(image, line[-1], colour)

    for extreme, fill in ((peak, _PEAK), (low, _LOW)):
        if extreme:  # At 0, it is only where the line starts.
            _dot(image, line[results.index(extreme)], fill)

    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def key_to_bankroll(points: Results) -> Message:
    """The legend, as text for under the picture."""
    results = [result for _, result in points]
    peak, low = max(results), min(results)
    return joined(
        " · ",
        msg("The result from play, round by round"),
        msg("🟡 peak {peak:signed}", peak=peak) if peak else None,
        msg("🔵 low {low:signed}", low=low) if low else None,
    )


def describe_bankroll(points: Results, balance: int) -> Message:
    """The chart's alt text."""
    rounds, last = points[-1]
    results = [result for _, result in points]
    return plural(
        "Line chart of the result from play over {count} round: {result:signed}. "
        "Peak {peak:signed}, low {low:signed}. The balance is now {balance:chips}.",
        "Line chart of the result from play over {count} rounds: {result:signed}. "
        "Peak {peak:signed}, low {low:signed}. The balance is now {balance:chips}.",
        count=rounds,
        result=last,
        peak=max(results),
        low=min(results),
        balance=balance,
    )


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _round_step(span: int, *, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20 and so on that covers the span in `most` steps."""
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    return next(int(step) for step in steps if step * most >= span)


def _result_ticks(low: int, high: int) -> range:
    if low == high:
        low, high = -CHIP, CHIP
    step = max(_round_step(high - low, most=5), CHIP)
    return range(low // step * step, high + step, step)


def _figure(number: int, locale: str) -> str:
    """The font lacks the narrow spaces and the minus sign that some languages use."""
    return re.sub(r"\s", " ", format_decimal(number, locale=locale)).replace("\N{MINUS SIGN}", "-")


def _label(draw: ImageDraw.ImageDraw, x: float, baseline: float, text: str, colour: str) -> None:
    """Centre the text on x, as nearly as the picture's edge allows, and clear the grid behind it."""
    x = min(x, _WIDTH - 16 - _font(_SMALL).getlength(text) / 2)
    draw.rectangle(draw.textbbox((x, baseline), text, _font(_SMALL), "ms", stroke_width=3), _PANEL)
    draw.text((x, baseline), text, colour, _font(_SMALL), "ms")


def _shade(image: Image.Image, line: list[_Point]) -> None:
    """Tint the area between the line and zero: green above it and red below."""
    level = round(line[0][1])
    area = Image.new("L", image.size)
    ImageDraw.Draw(area).polygon([*line, (line[-1][0], line[0][1])], 44)
    for colour, box in ((_UP, (0, _TOP, _WIDTH, level)), (_DOWN, (0, level, _WIDTH, _BOTTOM + 1))):
        image.paste(colour, box, area.crop(box))


def _trace(image: Image.Image, line: list[_Point], colour: str) -> None:
    # Pillow's lines are jagged, so this one is drawn oversize and shrunk.
    top, width = _TOP - 4, 4 * _OVERSIZE
    mask = Image.new("L", (_WIDTH * _OVERSIZE, (_BOTTOM + 4 - top) * _OVERSIZE))
    draw = ImageDraw.Draw(mask)
    oversize = [(x * _OVERSIZE, (y - top) * _OVERSIZE) for x, y in line]
    draw.line(oversize, 255, width)
    for corner in oversize:
        draw.circle(corner, width / 2 - 0.5, 255)
    image.paste(colour, (0, top), mask.reduce(_OVERSIZE))


def _dot(image: Image.Image, centre: _Point, colour: str) -> None:
    for radius, fill in ((11, _PANEL), (8, colour)):
        mask = Image.new("L", (radius * 8,) * 2)
        ImageDraw.Draw(mask).ellipse((0, 0, radius * 8 - 1, radius * 8 - 1), 255)
        image.paste(fill, (round(centre[0]) - radius, round(centre[1]) - radius), mask.reduce(4))
