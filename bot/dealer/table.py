"""A table's saved state, and what follows from it: who is waited for, and until when.

It is stored as JSON, so a new field needs a default.
"""

from msgspec import Struct

from bot.bank.terms import TableTerms
from bot.engine.round import Move, Phase, Round
from bot.engine.rules import Rules
from bot.place import Player

LAPSE_SECONDS = 60
PING_LEAD_SECONDS = 15


class Seat(Struct, frozen=True, omit_defaults=True):
    user: int
    name: str
    bet: int = 0  # staked on the next round
    bet_id: int = 0  # the interaction that placed it, which salts a new shoe
    changed_id: int = 0  # the last one that changed it
    last_bet: int = 0
    box: int | None = None  # this seat's place in the table's round
    leaving: bool = False  # as soon as the round is over
    moved: int = 0  # the table's revision after this seat's last move
    hint: Move | None = None  # given for the decision at hand
    pinged: bool = False  # in this round
    slow: bool = False  # has not moved since the ping


class ShoeTag(Struct, frozen=True, omit_defaults=True):
    """What a table knows of its shoe. None of it is secret."""

    id: int
    number: int
    commitment: str
    shuffled_at: int
    size: int = 0  # until the first deal
    dealt: int = 0
    used_at: int = 0
    spoiled: bool = False


class Table(Struct, frozen=True, omit_defaults=True):
    shoe: ShoeTag
    revision: int = 0
    number: int = 0  # of rounds dealt
    rules: Rules = Rules()
    terms: TableTerms = TableTerms()
    currency: str = "chips"
    seats: tuple[Seat, ...] = ()
    round: Round | None = None  # being played or just over; None at a new table
    players: tuple[Player, ...] = ()  # for each box, since one can leave while their result is on show
    balances: tuple[int, ...] = ()  # for each box, once the round is over
    offered: tuple[Move, ...] = ()  # legal and affordable for some seat that is waited for
    pricing: tuple[int, ...] = ()  # the users whose balance decides what is offered
    clock_started: float = 0  # for the decision at hand, or since the round ended
    first_bet_at: float = 0
    crowded_at: float = 0  # when a lone player got company

    @property
    def playing(self) -> Round | None:
        """The round, while it is being played."""
        return self.round if self.round and self.round.phase is not Phase.OVER else None

    @property
    def turn(self) -> str:
        """Names the decision on show. It stays the same while several players may act."""
        if not (round_ := self.playing):
            return "b"
        if round_.phase is Phase.INSURANCE:
            return "i"
        return "t" if round_.together else str(len(round_.decisions))

    def seat_of(self, user: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.user == user), None)

    @property
    def waited_for(self) -> list[Seat]:
        if round_ := self.playing:
            boxes = round_.waiting_for
            return [seat for seat in self.seats if seat.box in boxes]
        undecided = [seat for seat in self.seats if not seat.bet]
        # More are seated than can bet only after an admin has taken seats away.
        return undecided if len(self.seats) - len(undecided) < self.terms.seats else []

    @property
    def deadline(self) -> float | None:
        if not self.seats:
            return None
        terms, started = self.terms, self.clock_started
        if round_ := self.playing:
            if round_.phase is Phase.INSURANCE:
                return started + terms.insurance_seconds
            alone = started + max(terms.solo_seconds, terms.turn_seconds)
            if len(self.seats) == 1:
                return alone
            return min(alone, max(started, self.crowded_at) + terms.turn_seconds)
        if not any(seat.bet for seat in self.seats):
            return started + LAPSE_SECONDS
        bets_close = self.first_bet_at + terms.bet_seconds
        return min(bets_close, started + LAPSE_SECONDS) if self.waited_for else bets_close

    @property
    def wake_at(self) -> float | None:
        """The deadline, or before it the time to ping a player who keeps others waiting."""
        deadline, round_ = self.deadline, self.playing
        if deadline is None or round_ is None or round_.phase is not Phase.PLAY or len(self.seats) == 1:
            return deadline
        if all(seat.pinged for seat in self.waited_for):
            return deadline
        return deadline - min(PING_LEAD_SECONDS, self.terms.turn_seconds / 2)
