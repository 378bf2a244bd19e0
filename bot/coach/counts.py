"""A shoe as the coach sees it: ten counts, aces first and ten-valued cards last."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from bot.engine.cards import RANKS, SUITS, Card
from bot.engine.round import Round
from bot.engine.shoe import Shoe
from bot.lazy import np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Flags: TypeAlias = "NDArray[np.bool_]"
Floats: TypeAlias = "NDArray[np.float64]"
Ints: TypeAlias = "NDArray[np.int64]"

ACE, TEN = 1, 10
VALUES = range(ACE, TEN + 1)
ONE_DECK = (4, 4, 4, 4, 4, 4, 4, 4, 4, 16)
# A shoe that runs out is refilled with cards that the counts say nothing about.
REFILL_ODDS = tuple(count / sum(ONE_DECK) for count in ONE_DECK)


def full_shoe(decks: int, less: Iterable[int] = ()) -> list[int]:
    """A count stops at zero, since after a refill the table can show more of a card than the shoe held."""
    counts = [decks * count for count in ONE_DECK]
    for value in less:
        counts[value - 1] = max(counts[value - 1] - 1, 0)
    return counts


def unseen_counts(round_: Round, shoe: Shoe) -> tuple[int, ...]:
    """What a player has not seen while the round is played: the hole card and the rest of the shoe."""
    _, hole = round_.dealer
    ranks = "".join([hole, *shoe.undealt(round_.position, round_.start)])[::2]
    counts = [ranks.count(rank) for rank in RANKS]
    return (*counts[: TEN - 1], sum(counts[TEN - 1 :]))


def as_cards(values: Iterable[int]) -> tuple[Card, ...]:
    """Cards with these values, to ask the engine about. Every ten is a 10, so that two of them are a pair."""
    return tuple(RANKS[value - 1] + SUITS[0] for value in values)


def is_soft(hard: int, has_ace: bool) -> bool:
    return has_ace and hard <= 11


def points_of(hard: int, has_ace: bool) -> int:
    """A hand's total, from its total with every ace counted as 1."""
    return hard + 10 if is_soft(hard, has_ace) else hard


def blackjack_card(upcard: int) -> int | None:
    """The hole card that would give the dealer blackjack."""
    return {ACE: TEN, TEN: ACE}.get(upcard)


def blackjack_chance(upcard: int, shoe: Ints) -> float:
    hole = blackjack_card(upcard)
    return float(shoe[hole - 1] / shoe.sum()) if hole else 0.0


def after_one_card(shoe: Ints) -> tuple[Ints, Floats, Ints]:
    """The values that the player's next card can have, their odds, and the shoe that each leaves."""
    if shoe.sum() == 1:  # Only the hole card is left, so the card comes from the refill.
        return np.array(VALUES), np.array(REFILL_ODDS), np.tile(shoe, (10, 1))
    held = np.flatnonzero(shoe)
    return held + 1, shoe[held] / shoe.sum(), shoe - np.eye(10, dtype=np.int64)[held]


def ordered_ways(counts: Ints, most: int) -> Floats:
    """`[i, k]` is the number of ways to deal k cards in order from `counts[i]`, for k up to `most`."""
    factors = np.ones((len(counts), most + 1))
    factors[:, 1:] = np.maximum(counts[:, None] - np.arange(most), 0)
    return factors.cumprod(axis=1)
