"""A position at the table, and the exact value of each of its moves. answers.py words this for players."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from bot.chips import CHIP
from bot.coach.basic import full_shoe_values
from bot.coach.counts import full_shoe
from bot.coach.reasons import insurance_reason, move_reason
from bot.coach.values import checked_shoe, expected_values, ranked
from bot.engine.cards import VALUE, Card
from bot.engine.round import Move
from bot.engine.rules import Rules
from bot.text.localizer import english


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
    """Values are per unit of the first bet, best first. `why` explains `best`, in English."""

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
    hand, upcard = card_values(position)
    shoe = full_shoe(rules.decks, less=[*hand, upcard])
    why = english(
        insurance_reason(shoe) if position.asks_insurance else move_reason(rules, hand, upcard, shoe, values)
    )
    if unseen is None:
        return Advice(values, next(iter(values)), why)
    live = live_values(rules, position, unseen)
    return Advice(values, next(iter(values)), why, live, next(iter(live)))


def live_values(rules: Rules, position: Position, unseen: Sequence[int]) -> dict[Move, float]:
    """The position's moves, best first, valued for the ten counts of unseen cards."""
    hand, upcard = card_values(position)
    if position.asks_insurance:
        return _offered(_insurance(rules, upcard, checked_shoe(unseen).tolist()), position)
    return _offered(ranked(expected_values(rules, hand, upcard, unseen, hands=position.hands)), position)


def basic_values(rules: Rules, position: Position) -> dict[Move, float]:
    """The position's moves, best first, valued for a full shoe less the hand and the upcard."""
    hand, upcard = card_values(position)
    if position.asks_insurance:
        return _offered(_insurance(rules, upcard, full_shoe(rules.decks, less=[*hand, upcard])), position)
    # Order matters only in telling a split ace from an ace drawn to a split hand.
    if position.hands > 1:
        hand[1:] = sorted(hand[1:])
    else:
        hand.sort()
    return _offered(full_shoe_values(rules, tuple(hand), upcard, position.hands), position)


def _insurance(rules: Rules, upcard: int, shoe: Sequence[int]) -> dict[Move, float]:
    if not rules.offers_insurance(upcard):
        raise ValueError("Insurance is offered only against an ace, at a table that has it.")
    stake = rules.insurance_price(CHIP) / CHIP
    return ranked({Move.DECLINE: 0.0, Move.INSURE: stake * (3 * shoe[-1] - sum(shoe)) / sum(shoe)})


def _offered(values: Mapping[Move, float], position: Position) -> dict[Move, float]:
    if not position.moves:
        raise ValueError("A position needs at least one move.")
    for move in position.moves:
        if move not in values:
            raise ValueError(f"{' '.join(position.cards)} cannot {move} here under these rules.")
    return {move: value for move, value in values.items() if move in position.moves}


def card_values(position: Position) -> tuple[list[int], int]:
    try:
        return [VALUE[card] for card in position.cards], VALUE[position.upcard]
    except KeyError as error:
        raise ValueError(f"{error} is not a card. Write a rank and a suit, like As.") from None
