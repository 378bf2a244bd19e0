"""A player's balance over their rounds. The chart has its own dark panel, so it suits both themes."""

import io
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from bot.chips import CHIP, chips
from bot.messages import Message, layout, msg, plural
from bot.voice import Voice

# A phone shows this at under half size, hence the large type.
_WIDTH, _HEIGHT, _MARGIN = 800, 440, 28
_TOP, _BOTTOM, _RIGHT = 136, 380, _WIDTH - 40
_SMALL, _LARGE = 25, 42
_OVERSIZE = 2

_PANEL, _GRID, _MUTED, _TEXT = "#1b1f27", "#303642", "#a6aebd", "#f3f5f8"
_UP, _DOWN, _PEAK = "#3ed58c", "#ff7373", "#ffcd54"

_Point = tuple[float, float]


class Captions(NamedTuple):
    """The chart's words. They are worded beforehand, since a voice cannot be sent to another process."""

    title: str
    balance: str
    change: str
    span: str
    peak: str


def captions_for(points: Sequence[tuple[int, int]], voice: Voice) -> Captions:
    (first_round, start), (last_round, last) = points[0], points[-1]
    messages = (
        msg("Balance"),
        layout("{balance:chips}", balance=last),
        msg("Even") if last == start else layout("{change:signed}", change=last - start),
        plural("in {count} round", "in {count} rounds", count=last_round - first_round),
        msg("Peak {peak:chips}", peak=max(balance for _, balance in points)),
    )
    return Captions(*map(voice.label, messages))


def draw_bankroll(points: Sequence[tuple[int, int]], captions: Captions) -> bytes:
    """A PNG of two or more (round number, balance) points, the first being the balance before play."""
    (first_round, start), (last_round, last) = points[0], points[-1]
    balances = [balance for _, balance in points]
    peak = max(balances)
    colour = _UP if last > start else _DOWN if last < start else _MUTED

    ticks = _balance_ticks(min(balances), peak)
    labels = _tick_labels(ticks)
    left = _MARGIN + 14 + round(max(_font(_SMALL).getlength(label) for label in labels))

    def x_of(round_number: int) -> float:
        return left + (_RIGHT - left) * (round_number - first_round) / max(last_round - first_round, 1)

    def y_of(balance: int) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (balance - ticks[0]) / (ticks[-1] - ticks[0])

    image = Image.new("RGB", (_WIDTH, _HEIGHT), _PANEL)
    draw = ImageDraw.Draw(image)
    for tick, label in zip(ticks, labels, strict=True):
        draw.line((left, y_of(tick), _RIGHT, y_of(tick)), _GRID, 2)
        draw.text((left - 14, y_of(tick)), label, _MUTED, _font(_SMALL), "rm")
    step = _round_step(last_round - first_round, most=6 if last_round < 100_000 else 3)
    for number in range(-(-first_round // step) * step, last_round + 1, step):
        _label(draw, x_of(number), _BOTTOM + 40, f"{number:,}", _MUTED)

    line = [(x_of(number), y_of(balance)) for number, balance in points]
    _shade(image, line)
    for dash in range(left, _RIGHT - 8, 18):
        draw.line((dash, y_of(start), dash + 9, y_of(start)), _MUTED, 2)
    _trace(image, line, colour)

    if peak > min(balances):
        x, y = line[balances.index(peak)]
        _dot(image, (x, y), _PEAK)
        _label(draw, max(x, left + _font(_SMALL).getlength(captions.peak) / 2), y - 18, captions.peak, _PEAK)
    _dot(image, line[-1], colour)

    draw.text((_MARGIN, 40), captions.title, _MUTED, _font(_SMALL), "ls")
    draw.text((_MARGIN, 82), captions.balance, _TEXT, _font(_LARGE), "ls", stroke_width=0.6)
    edge = _WIDTH - _MARGIN
    draw.text((edge, 48), captions.change, colour, _font(_SMALL + 3), "rs")
    draw.text((edge, 80), captions.span, _MUTED, _font(_SMALL), "rs")

    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


def describe_bankroll(points: Sequence[tuple[int, int]]) -> Message:
    """The chart's alt text."""
    (first_round, start), (last_round, last) = points[0], points[-1]
    balances = [balance for _, balance in points]
    if last == start:
        change = msg("even")
    elif last > start:
        change = msg("up {gain:chips}", gain=last - start)
    else:
        change = msg("down {loss:chips}", loss=start - last)
    return plural(
        "Line chart of a balance over {count} round: from {start:chips} to {last:chips}, {change}. "
        "Peak {peak:chips}, low {low:chips}.",
        "Line chart of a balance over {count} rounds: from {start:chips} to {last:chips}, {change}. "
        "Peak {peak:chips}, low {low:chips}.",
        count=last_round - first_round,
        start=start,
        last=last,
        change=change,
        peak=max(balances),
        low=min(balances),
    )


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _round_step(span: int, *, most: int) -> int:
    """The smallest of 1, 2, 5, 10, 20 and so on that covers the span in `most` steps."""
    steps = (factor * 10**power for power in count() for factor in (1, 2, 5))
    return next(int(step) for step in steps if step * most >= span)


def _balance_ticks(low: int, high: int) -> range:
    if low == high:
        room = max(high // 10, CHIP)
        low, high = max(low - room, 0), high + room
    step = max(_round_step(high - low, most=5), CHIP)
    return range(low // step * step, high + step, step)


def _tick_labels(ticks: range) -> list[str]:
    """Shorten 2,500,000 to 2.5m, but only where one decimal tells the ticks apart."""
    for unit, size in (("b", 10**9), ("m", 10**6), ("k", 10**3)):
        if ticks[-1] >= max(size, 10_000) * CHIP and ticks.step * 10 >= size * CHIP:
            return [chips(tick // size) + unit if tick else "0" for tick in ticks]
    return [chips(tick) for tick in ticks]


def _label(draw: ImageDraw.ImageDraw, x: float, baseline: float, text: str, colour: str) -> None:
    """Centre the text on x, as nearly as the picture's edge allows, and clear the grid behind it."""
    x = min(x, _WIDTH - 16 - _font(_SMALL).getlength(text) / 2)
    draw.rectangle(draw.textbbox((x, baseline), text, _font(_SMALL), "ms", stroke_width=3), _PANEL)
    draw.text((x, baseline), text, colour, _font(_SMALL), "ms")


def _shade(image: Image.Image, line: list[_Point]) -> None:
    """Tint the area between the line and the starting balance: green above it and red below."""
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
