"""The best move in a position at the table, and why."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec import Struct

from bot.coach.edge import for_play
from bot.coach.reasons import insurance_reason, move_reason
from bot.coach.shoes import full_shoe
from bot.coach.values import checked_shoe, expected_values
from bot.engine.cards import VALUE, Card
from bot.engine.round import Move
from bot.engine.rules import Rules

# Between moves of equal value, the one that risks fewer chips and takes fewer cards comes first.
_TIE_ORDER = (Move.DECLINE, Move.INSURE, Move.STAND, Move.HIT, Move.SURRENDER, Move.DOUBLE, Move.SPLIT)
_DIGITS = 12  # Values that agree this far differ only by rounding.


class Position(Struct, frozen=True):
    """A decision as the player sees it."""

    cards: tuple[Card, ...]
    upcard: Card
    moves: tuple[Move, ...]  # legal and affordable
    hands: int = 1  # how many hands the box has

    @property
    def asks_insurance(self) -> bool:
        return Move.DECLINE in self.moves


class Advice(Struct, frozen=True):
    """Values are per unit of the first bet, best first. `why` explains `best`."""

    values: dict[Move, float]
    best: Move
    why: str
    live_values: dict[Move, float] | None = None
    live_best: Move | None = None


def advise(rules: Rules, position: Position, unseen: Sequence[int] | None = None) -> Advice:
    """Basic strategy and, given the ten counts of unseen cards (hole card included), the live shoe's.

    Raises ValueError for a position that cannot arise under the rules.
    """
    values = basic_values(rules, position)
    hand, upcard = _card_values(position)
    shoe = full_shoe(rules.decks, less=[*hand, upcard])
    why = (
        insurance_reason(shoe) if position.asks_insurance else move_reason(rules, hand, upcard, shoe, values)
    )
    if unseen is None:
        return Advice(values, next(iter(values)), why)
    if position.asks_insurance:
        live = _offered(_insurance(rules, upcard, checked_shoe(unseen).tolist()), position)
    else:
        live = _offered(ranked(expected_values(rules, hand, upcard, unseen, hands=position.hands)), position)
    return Advice(values, next(iter(values)), why, live, next(iter(live)))


def basic_values(rules: Rules, position: Position) -> dict[Move, float]:
    """The position's moves, best first, valued for a full shoe less the hand and the upcard."""
    hand, upcard = _card_values(position)
    if position.asks_insurance:
        return _offered(_insurance(rules, upcard, full_shoe(rules.decks, less=[*hand, upcard])), position)
    # Order matters only in telling a split ace from an ace drawn to a split hand.
    if position.hands > 1:
        hand[1:] = sorted(hand[1:])
    else:
        hand.sort()
    return _offered(_full_shoe_values(_cache_key(rules), tuple(hand), upcard, position.hands), position)


def ranked(values: Mapping[Move, float]) -> dict[Move, float]:
    order = sorted(values, key=lambda move: (-round(values[move], _DIGITS), _TIE_ORDER.index(move)))
    return {move: values[move] for move in order}


_cache_key = lru_cache(maxsize=256)(for_play)


@lru_cache(maxsize=16_384)
def _full_shoe_values(rules: Rules, hand: tuple[int, ...], upcard: int, hands: int) -> Mapping[Move, float]:
    shoe = full_shoe(rules.decks, less=[*hand, upcard])
    return ranked(expected_values(rules, hand, upcard, shoe, hands=hands))


def _insurance(rules: Rules, upcard: int, shoe: Sequence[int]) -> dict[Move, float]:
    if rules.insurance == "off" or upcard != 1:
        raise ValueError("Insurance is offered only against an ace, at a table that has it.")
    stake = 1 if rules.insurance == "full" else 0.5
    return ranked({Move.DECLINE: 0.0, Move.INSURE: stake * (3 * shoe[-1] - sum(shoe)) / sum(shoe)})


def _offered(values: Mapping[Move, float], position: Position) -> dict[Move, float]:
    if not position.moves:
        raise ValueError("A position needs at least one move.")
    for move in position.moves:
        if move not in values:
            raise ValueError(f"{' '.join(position.cards)} cannot {move} here under these rules.")
    return {move: value for move, value in values.items() if move in position.moves}


def _card_values(position: Position) -> tuple[list[int], int]:
    try:
        return [VALUE[card] for card in position.cards], VALUE[position.upcard]
    except KeyError as error:
        raise ValueError(f"{error} is not a card. Write a rank and a suit, like As.") from None
