"""The Hi-Lo count: 2 to 6 count +1, 7 to 9 count 0, and tens and aces count -1."""

from collections.abc import Iterable, Sequence

from bot.coach.counts import VALUES, full_shoe
from bot.engine.cards import DECK, VALUE, Card

TAGS = (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1)  # aces first, like a shoe's counts


def running_count(seen: Iterable[Card]) -> int:
    return sum(TAGS[VALUE[card] - 1] for card in seen)


def true_count(running: int, cards_left: int) -> float:
    """The running count for each deck that is left."""
    return running * len(DECK) / cards_left


def true_count_of(unseen: Sequence[int]) -> float:
    """A whole shoe counts 0, so the cards that were seen count the opposite of those that were not."""
    return true_count(-sum(tag * count for tag, count in zip(TAGS, unseen, strict=True)), sum(unseen))


def typical_shoe(decks: int, swaps: int, less: Sequence[int]) -> list[int]:
    """A full shoe less these cards, in which each swap has traded 2 to 6 for an ace and four tens."""
    one_deck = full_shoe(1)
    return [
        count - swaps * TAGS[value - 1] * one_deck[value - 1] // 4
        for value, count in zip(VALUES, full_shoe(decks, less), strict=True)
    ]
