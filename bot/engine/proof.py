"""The public record of a finished shoe, and the check that replays it (docs/fairness.md)."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from bot.chips import CEILING, CHIP
from bot.engine.cards import DECK
from bot.engine.payouts import Outcome, settle
from bot.engine.play import IllegalMove, deal, play
from bot.engine.round import Box, Move, Phase, Round
from bot.engine.rules import Rules
from bot.engine.shoe import SECRET_BYTES, Shoe, commitment
from bot.engine.side_bets import Line, SideBet, SideStakes

# A record is written in the oldest format that can hold it, so that older releases can check it too.
# A released format never changes: a new rule needs a new one.
_FIRST_RULES = (
    *("decks", "penetration", "hit_soft_17", "peek", "blackjack_pays", "double", "double_after_split"),
    *("split", "max_hands", "insurance", "surrender"),
)
_SECOND_RULES = (*_FIRST_RULES, "resplit_aces", "hit_split_aces", "charlie")
Format = Literal[1, 2, 3]
RULES_OF_FORMAT: dict[Format, tuple[str, ...]] = {
    1: _FIRST_RULES,
    2: _SECOND_RULES,  # It also added side bets.
    3: _SECOND_RULES,  # It added `soft_21_plays_on`.
}


class ProofError(ValueError):
    """The record fails the check. The text says where."""


class _Strict(Struct, forbid_unknown_fields=True):
    pass


class HandRecord(_Strict):
    cards: list[str]
    outcome: Outcome
    net: float


class SideBetRecord(_Strict):
    bet: SideBet
    stake: Annotated[int, Meta(ge=1)]
    line: Line | None
    net: float


class SeatRecord(_Strict, omit_defaults=True):
    bet: Annotated[int, Meta(ge=1, le=CEILING // CHIP)]
    insurance: float
    hands: list[HandRecord]
    net: float
    side_bets: list[SideBetRecord] = []


class RoundRecord(_Strict, omit_defaults=True):
    number: Annotated[int, Meta(ge=1)]
    rules: Rules
    together: bool
    moves: list[tuple[int, Move]]  # seats count from 1
    dealer: list[str]
    seats: Annotated[list[SeatRecord], Meta(min_length=1, max_length=7)]
    soft_21_plays_on: bool = False


class ShoeRecord(_Strict):
    format: Format
    commitment: str
    secret: str
    salt: str
    decks: Annotated[int, Meta(ge=1, le=8)]
    cards: str
    rounds: list[RoundRecord]


def parse_secret(text: str) -> bytes:
    try:
        secret = bytes.fromhex(text)
    except ValueError:
        secret = b""
    if len(secret) != SECRET_BYTES:
        raise ProofError(f"secret: it must be {2 * SECRET_BYTES} hex digits.")
    return secret


def write_record(shoe: Shoe, rounds: Iterable[tuple[int, Round]]) -> bytes:
    """The record of a shoe as it was really dealt. Amounts are in chips."""
    played = [_round_record(number, round_) for number, round_ in rounds]
    record = ShoeRecord(
        format=max(map(_oldest_format, played), default=1),
        commitment=commitment(shoe.secret),
        secret=shoe.secret.hex(),
        salt=shoe.salt,
        decks=shoe.size // len(DECK),
        cards=" ".join(shoe.cards(0, shoe.size)),
        rounds=played,
    )
    document = msgspec.to_builtins(record)
    for written, round_ in zip(document["rounds"], record.rounds, strict=True):
        written["rules"] = {name: getattr(round_.rules, name) for name in RULES_OF_FORMAT[record.format]}
    return json.dumps(document, indent=1, ensure_ascii=False).encode()


def verify_record(data: bytes) -> ShoeRecord:
    """Rebuild the shoe from its secret and salt, and replay every round against it."""
    try:
        record = msgspec.convert(json.loads(data, object_pairs_hook=_each_key_once), ShoeRecord)
        record.salt.encode()
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise ProofError(f"This is not a shoe's record: {error}") from error
    secret = parse_secret(record.secret)
    if commitment(secret) != record.commitment:
        raise ProofError(f"secret: its SHA-256 is {commitment(secret)}, which is not the commitment.")
    shoe = Shoe.shuffled(secret, record.salt, record.decks)
    _compare("shoe, cards", record.cards.split(), shoe.cards(0, shoe.size))
    start = 0
    for number, claimed in enumerate(record.rounds, record.rounds[0].number if record.rounds else 0):
        place = f"round {claimed.number}"
        if start >= shoe.size:
            raise ProofError(f"{place}: the shoe had run out before it.")
        _compare(f"{place}, rules, decks", claimed.rules.decks, record.decks)
        round_ = _replay(place, claimed, shoe, start)
        _compare(place, msgspec.to_builtins(claimed), msgspec.to_builtins(_round_record(number, round_)))
        start = round_.position
    return record


def _oldest_format(round_: RoundRecord) -> Format:
    at_least = 3 if round_.soft_21_plays_on else 2 if any(seat.side_bets for seat in round_.seats) else 1
    in_use = set(msgspec.to_builtins(round_.rules))  # which leaves out the rules that have their default
    return min(each for each, rules in RULES_OF_FORMAT.items() if each >= at_least and in_use <= set(rules))


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a repeated key, or a reader could see one value while the other is checked."""
    if repeated := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise ValueError(f"{repeated[0]!r} is given twice.")
    return dict(pairs)


def _replay(place: str, claimed: RoundRecord, shoe: Shoe, start: int) -> Round:
    bets = [seat.bet * CHIP for seat in claimed.seats]
    sides = [_side_stakes(f"{place}, seat {number}", seat) for number, seat in enumerate(claimed.seats, 1)]
    round_ = deal(
        claimed.rules,
        bets,
        shoe,
        start,
        together=claimed.together,
        side_stakes=sides,
        soft_21_plays_on=claimed.soft_21_plays_on,
    )
    for number, (seat, move) in enumerate(claimed.moves, 1):
        try:
            round_ = play(round_, shoe, seat - 1, move)
        except IllegalMove as error:
            raise ProofError(f"{place}, move {number}: {error}") from error
    if round_.phase is not Phase.OVER:
        raise ProofError(f"{place}, moves: they end before the round does.")
    return round_


def _side_stakes(place: str, seat: SeatRecord) -> SideStakes:
    for number, each in enumerate(seat.side_bets, 1):
        if each.stake > seat.bet:
            raise ProofError(f"{place}, side_bet {number}, stake: it is more than the bet of {seat.bet}.")
    return SideStakes.of({each.bet: each.stake * CHIP for each in seat.side_bets})


def _round_record(number: int, round_: Round) -> RoundRecord:
    moves = [(decision.box + 1, decision.move) for decision in round_.decisions]
    seats = [_seat_record(round_, box) for box in round_.boxes]
    return RoundRecord(
        number, round_.rules, round_.together, moves, list(round_.dealer), seats, round_.soft_21_plays_on
    )


def _seat_record(round_: Round, box: Box) -> SeatRecord:
    result = settle(round_, box)
    hands = [
        HandRecord(list(hand.cards), outcome, net / CHIP)
        for hand, outcome, net in zip(box.hands, result.outcomes, result.nets, strict=True)
    ]
    side_bets = [
        SideBetRecord(each.bet, each.stake // CHIP, each.line, each.net / CHIP) for each in result.side_bets
    ]
    return SeatRecord(box.bet // CHIP, (box.insurance or 0) / CHIP, hands, result.net / CHIP, side_bets)


def _compare(place: str, claimed: Any, true: Any) -> None:
    if claimed == true:
        return
    if isinstance(true, dict) and claimed.keys() == true.keys():
        for name in true:
            _compare(f"{place}, {name}", claimed[name], true[name])
    if isinstance(true, list):
        for number, pair in enumerate(zip(claimed, true, strict=False), 1):
            _compare(f"{place.removesuffix('s')} {number}", *pair)
        raise ProofError(f"{place}: the record lists {len(claimed)}, but the replay gives {len(true)}.")
    raise ProofError(f"{place}: the record says {claimed!r}, but the replay gives {true!r}.")
