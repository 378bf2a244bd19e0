"""The chart of a player's chance for every bet on a tournament's last hand."""

from __future__ import annotations

from bot.lazy import Image, ImageDraw
from bot.ui.pictures.canvas import GOLD, WHITE, WIDTH, cloth, label, plate, rounded, stamp, write
from bot.ui.pictures.scenes import ChanceScene, Figure, Tone

_HEIGHT = 440
_LEFT, _RIGHT, _TOP, _BOTTOM = 124, WIDTH - 70, 80, 350
_BAR, _BEST = "#7f93e8", "#5df09b"
_NARROWEST = 4  # px, so that a single best bet still shows


def draw_chances(scene: ChanceScene) -> Image.Image:
    image = cloth(scene.felt, _HEIGHT)
    pen = ImageDraw.Draw(image)

    def x_of(place: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * place

    def y_of(chance: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * chance / scene.chances[-1][0]

    for chance, text in scene.chances:
        plate(image, (_LEFT, y_of(chance) - 1, _RIGHT, y_of(chance) + 1), WHITE, 60, radius=1)
        write(image, text, (_LEFT - 52, y_of(chance)), 28)
    ends = [*(start for start, _ in scene.steps[1:]), 1]
    bars = [
        (scene.best[0] <= start <= scene.best[1], x_of(start), x_of(end), y_of(chance))
        for (start, chance), end in zip(scene.steps, ends, strict=True)
    ]
    for is_best, left, right, top in sorted(bars):
        right = max(right, left + _NARROWEST) if is_best else right
        pen.rectangle((left, top, right, _BOTTOM), _BEST if is_best else _BAR)
    for place, text in scene.bets:
        write(image, text, (x_of(place), _BOTTOM + 30), 28, room=120)
    x, y = x_of(scene.own[0]), y_of(scene.own[1])
    pen.line((x, 56, x, _BOTTOM), GOLD, 4)
    stamp(image, rounded(24, 24, 12), (x, y), GOLD)
    label(image, Figure(scene.own_label, Tone.TURN), (min(max(x, 150), WIDTH - 150), 38), 30, room=260)
    return image
