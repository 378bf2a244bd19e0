"""The pictures of a podium and of a player's record."""

from __future__ import annotations

import random
from collections.abc import Sequence

from bot.lazy import Image, ImageDraw
from bot.ui.pictures.canvas import (
    GOLD,
    INK,
    WHITE,
    WIDTH,
    Box,
    cloth,
    label,
    lettering,
    plate,
    stamp,
    suit,
    write,
)
from bot.ui.pictures.pieces import lay_cards, stack_chips
from bot.ui.pictures.scenes import PlayerScene, PodiumScene, can_draw

_STEPS = {1: (GOLD, 190), 2: ("#cfd5df", 136), 3: ("#d5925a", 100)}  # colour and height, by rank
_STEP_WIDTH, _FLOOR = 204, 446
_CONFETTI = (GOLD, "#ff7b8a", "#7fd6ff", "#8ff0b4")


def draw_podium(scene: PodiumScene) -> Image.Image:
    image, scatter = cloth(scene.felt, 480), random.Random(21)
    for number in range(28):  # The middle is kept clear for the winner's name.
        x: float = scatter.randint(36, 230) if number % 2 else scatter.randint(WIDTH - 230, WIDTH - 36)
        piece = suit(scatter.choice("shdc"), scatter.choice((12, 16, 22)))
        stamp(image, piece, (x, scatter.randint(16, 150)), scatter.choice(_CONFETTI))
    for medallist, offset in zip(scene.medallists, (0, -1, 1), strict=False):
        colour, height = _STEPS[medallist.rank]
        x, top = WIDTH / 2 + offset * (_STEP_WIDTH + 8), _FLOOR - height
        left, right = x - _STEP_WIDTH / 2, x + _STEP_WIDTH / 2
        plate(image, (left, top, right, _FLOOR), colour, 255, radius=14)
        plate(image, (left, top, right, top + 16), WHITE, 110, radius=8)
        write(image, str(medallist.rank), (x, (top + _FLOOR) / 2 + 6), 72, INK)
        write(image, medallist.score, (x, top - 26), 30, GOLD, _STEP_WIDTH)
        if can_draw(medallist.name):
            write(image, medallist.name, (x, top - 68), 40, room=_STEP_WIDTH)
        else:
            stack_chips(image, (x, top - 68), 60, 2, medallist.rank)
        if medallist.rank == 1:
            stamp(image, lettering("♛", 120), (x, top - 150), GOLD)
    return image


def draw_player(scene: PlayerScene) -> Image.Image:
    image = cloth(scene.felt, 400)
    lay_cards(image, ("As", "Kh"), (122, 98), 100, 160, scene.felt)
    has_name = bool(scene.name) and can_draw(scene.name)
    for text, y, size, colour in (
        (scene.name, 44, 40, WHITE),
        (scene.balance, 106 if has_name else 84, 64, GOLD),
    ):
        write(image, text, (345, y), size, colour, 260)
    label(image, scene.net, (345, 172), 30, room=240)
    plate(image, (486, 24, 690, 196))
    _trend(image, scene.results, (500, 40, 676, 180))
    width = (WIDTH - 60) / max(len(scene.statistics), 1)
    for number, (symbol, value, caption) in enumerate(scene.statistics):
        x = 30 + (number + 0.5) * width
        plate(image, (x - width / 2 + 4, 216, x + width / 2 - 4, 362))
        stamp(image, lettering(symbol, 36), (x, 246), GOLD)
        write(image, value, (x, 294 if can_draw(caption) else 308), 40, room=width - 20)
        write(image, caption, (x, 338), 24, "#d5e6dc", width - 16)
    return image


def _trend(image: Image.Image, results: Sequence[tuple[int, int]], box: Box) -> None:
    """The result from play as a line over zero. It is drawn at twice the size and shrunk, to be smooth."""
    left, top, right, bottom = map(round, box)
    width, height = 2 * (right - left), 2 * (bottom - top)
    values = [0, *(result for _, result in results)]
    low, high = (min(values), max(values)) if any(values) else (-1, 1)

    def y_of(result: int) -> float:
        return 6 + (height - 12) * (high - result) / (high - low)

    mask = Image.new("L", (width, height))
    pen = ImageDraw.Draw(mask)
    if len(results) > 1:
        line = [(width * number / results[-1][0], y_of(result)) for number, result in results]
        pen.polygon([*line, (width, y_of(0)), (0, y_of(0))], 50)
        pen.line(line, 255, 7)
    pen.line((0, y_of(0), width, y_of(0)), 130, 3)
    image.paste("#ff8f8f" if values[-1] < 0 else "#8ff0b4", (left, top), mask.reduce(2))
