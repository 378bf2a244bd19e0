"""What a picture shows, as plain data. This module does not import Pillow, so the main process can use it."""

import re
from enum import Enum, auto
from typing import Literal, NamedTuple

from bot.engine.cards import Card

BACK = "back"  # in place of a card that is face down

# What the font has of Latin, Greek and Cyrillic, with the punctuation and spaces that figures use.
_DRAWABLE = re.compile(
    "[ -~\u00a0-\u00ac\u00ae-\u024f\u038e-\u03a1\u03a3-\u03ce\u0386\u0388-\u038a\u038c\u0400-\u045f"
    "\u0490-\u04f9\u1ea0-\u1ef9\u2013\u2014\u2018-\u201e\u2022\u2026\u202f\u2212\u2699]*"
)


def can_draw(text: str) -> bool:
    """Whether the font has every character. Any other text belongs in the message, not in the picture."""
    return bool(_DRAWABLE.fullmatch(text))


class Felt(NamedTuple):
    """A table's cloth. Colours are written `#rrggbb`, and should be dark enough for white text."""

    key: str
    centre: str
    edge: str
    trim: str = "#e3b857"
    card_back: str = "#9c1b30"
    pattern: Literal["plain", "diamonds", "stripes", "dots", "suits"] = "plain"


DEFAULT_FELT = Felt("green", "#1f9460", "#093a25")
PODIUM_FELT = Felt("podium", "#3c50b4", "#11163f")


class Tone(Enum):
    PLAIN = auto()
    TURN = auto()
    WIN = auto()
    LOSS = auto()
    BLACKJACK = auto()


class Figure(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN


class SceneHand(NamedTuple):
    cards: tuple[Card, ...]
    total: Figure


class SceneSeat(NamedTuple):
    name: str
    hands: tuple[SceneHand, ...] = ()
    bet: str = ""
    net: Figure | None = None  # once the round is over


class TableScene(NamedTuple):
    dealer: SceneHand | None = None  # None before the first deal
    seats: tuple[SceneSeat, ...] = ()
    felt: Felt = DEFAULT_FELT


class Medallist(NamedTuple):
    rank: int  # 1 to 3
    name: str
    score: str


class PodiumScene(NamedTuple):
    medallists: tuple[Medallist, ...]  # up to three, best first
    felt: Felt = PODIUM_FELT


class Statistic(NamedTuple):
    symbol: Literal["♠", "★", "✔", "▲"]  # It stands alone if the font cannot draw the label.
    value: str
    label: str


class PlayerScene(NamedTuple):
    name: str
    balance: str
    net: Figure
    results: tuple[tuple[int, int], ...]  # (round, the result by then), in order
    statistics: tuple[Statistic, ...]
    felt: Felt = DEFAULT_FELT


class ChanceScene(NamedTuple):
    """The chance for each bet. A place along the axis of bets runs from 0 to 1."""

    steps: tuple[tuple[float, float], ...]  # (where it begins, the chance), in order
    best: tuple[float, float]  # where the best bets begin and end
    own: tuple[float, float]  # (the player's bet, its chance)
    own_label: str
    bets: tuple[tuple[float, str], ...]  # labels along the axis
    chances: tuple[tuple[float, str], ...]  # and up its side, the highest last
    felt: Felt = PODIUM_FELT


Scene = TableScene | PodiumScene | PlayerScene | ChanceScene
