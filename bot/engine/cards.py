"""Cards and what they count. A card is its rank and suit: `As`, `Td`, `9h`."""

from functools import lru_cache
from typing import NamedTuple

Card = str

RANKS = "A23456789TJQK"
SUITS = "shdc"
# The order is part of the shuffle's recipe (docs/fairness.md).
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
# An ace is 1 here; `total` decides when it is 11.
VALUE: dict[Card, int] = {card: min(RANKS.index(card[0]) + 1, 10) for card in DECK}


class Total(NamedTuple):
    points: int
    soft: bool


@lru_cache(maxsize=1024)  # One click asks about the same few hands a dozen times.
def total(cards: tuple[Card, ...]) -> Total:
    values = [VALUE[card] for card in cards]
    points = sum(values)
    soft = points <= 11 and 1 in values
    return Total(points + 10 if soft else points, soft)


def is_natural(cards: tuple[Card, ...]) -> bool:
    """An ace and a ten-valued card. It is a blackjack unless the hand came from a split."""
    return len(cards) == 2 and total(cards).points == 21


def parse_cards(text: str) -> tuple[Card, ...]:
    cards = tuple(text.split())
    for card in cards:
        if card not in VALUE:
            raise ValueError(f"{card!r} is not a card. Write a rank ({RANKS}) and a suit ({SUITS}), like As.")
    return cards
