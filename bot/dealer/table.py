"""A table's saved state, and who it is waiting for.

It is stored as JSON, so a new field needs a default, and a field that is renamed keeps its stored name.
Only a `Step` changes a table, and it works on a copy.
"""

from copy import copy
from enum import StrEnum
from typing import Any

from msgspec import Struct, field

from bot.bank.terms import TableTerms
from bot.engine.round import Move, Phase, Round
from bot.engine.rules import Rules
from bot.engine.side_bets import NO_SIDES, SideStakes
from bot.place import Player, is_computer

# While several players may act at once, a button's id has one of these in place of a count of decisions.
BETTING_TURN, INSURANCE_TURN, TOGETHER_TURN = "b", "i", "t"

REVEAL_STEP_SECONDS, MOST_REVEAL_STEPS = 0.7, 3
SITTING_GAP_SECONDS = 30 * 60  # After a longer pause, a new sitting begins.


class Sitting(Struct, frozen=True, array_like=True):
    """A player's run of rounds at one table."""

    net: int = 0
    wins_in_a_row: int = 0
    played_at: int = 0

    def after(self, net: int, now: int) -> "Sitting":
        """A round that nets nothing leaves a streak as it is."""
        so_far = self if now - self.played_at < SITTING_GAP_SECONDS else Sitting()
        return Sitting(so_far.net + net, 0 if net < 0 else so_far.wins_in_a_row + (net > 0), now)


class Seat(Struct, omit_defaults=True):
    user: int
    name: str
    bet: int = 0  # staked on the next round
    bet_id: int = 0  # the interaction that placed it, which salts a new shoe
    changed_id: int = 0  # the last interaction that changed it
    last_bet: int = 0
    box: int | None = None  # this seat's place in the table's round
    leaving: bool = False  # The seat is freed when the round is over.
    moved: int = 0  # the table's revision after this seat's last move
    hint: Move | None = None  # the hint given for the current decision
    pinged: bool = False  # was pinged in this round
    slow: bool = False  # has not moved since the ping
    away: bool = False  # let the clock run out, so nobody waits for their next bet
    last_tap: tuple[Move, int] | None = None  # with its interaction's id, while seats play together
    sides: SideStakes = NO_SIDES  # staked with `bet`
    last_sides: SideStakes = NO_SIDES

    @property
    def staked(self) -> int:
        """The chips staked on the next round."""
        return self.bet + self.sides.total

    def remember_bet(self) -> None:
        """Keep an undealt bet as the one that Same bet repeats."""
        self.last_bet, self.last_sides = self.bet, self.sides

    @property
    def player(self) -> Player:
        return Player(self.user, self.name)

    @property
    def is_computer(self) -> bool:
        return is_computer(self.user)

    @property
    def is_kept(self) -> bool:
        """Whether the seat counts as taken for the next round."""
        return bool(self.bet) or not (self.leaving or self.away)


class NoticeKind(StrEnum):
    """Something that happened to a table with no player asking for it."""

    MISSED = "missed"  # The cards came out without these players.
    LAPSED = "lapsed"
    CLOSED = "closed"
    SEASON_ENDED = "season ended"
    NEW_RULES = "new rules"
    NEW_LIMITS = "new limits"
    NO_SIDE_BETS = "no side bets"
    BETS_RETURNED = "bets returned"
    HAND_FIRST = "hand first"  # A solo player asked for a new hand in the middle of one.


class Notice(Struct, frozen=True, omit_defaults=True):
    news: NoticeKind
    players: tuple[Player, ...] = ()


class ShoeTag(Struct, omit_defaults=True):
    """What a table knows of its shoe. None of it is secret."""

    id: int
    number: int
    commitment: str
    shuffled_at: int
    size: int = 0  # until the first deal
    dealt: int = 0
    used_at: int = 0
    spoiled: bool = False


class Table(Struct, omit_defaults=True):
    shoe: ShoeTag
    revision: int = 0
    number: int = 0  # the number of rounds dealt
    rules: Rules = Rules()
    terms: TableTerms = TableTerms()
    currency: str = "chips"
    language: str = "en"  # the language of a public table's message
    seats: tuple[Seat, ...] = ()
    round: Round | None = None  # being played or just over; None at a new table
    players: tuple[Player, ...] = ()  # for each box, since a player can leave while their result is on show
    balances: tuple[int, ...] = ()  # for each box, once the round is over
    offered: tuple[Move, ...] = ()  # legal and affordable for some seat that is waited for
    # The users who have a move that costs chips, so that their balance decides what is offered.
    watched_wallets: tuple[int, ...] = field(default=(), name="pricing")
    clock_started: float = 0  # when the current decision began, or the round ended
    first_bet_at: float = 0
    crowded_at: float = 0  # when a lone player was joined by another
    ordinal: int = 1  # its number among the channel's shared tables
    starter_bet: int = 0  # offered in one tap to a player who has no bet to repeat
    bailouts: bool = True  # whether the server gives bailouts
    notices: tuple[Notice, ...] = ()  # on show until the next deal or settlement
    last_nets: tuple[tuple[Player, int], ...] = ()  # the results of the previous round
    cut_short: tuple[int, ...] = ()  # boxes that the dealer stood on before their time was up
    unaffordable: tuple[Move, ...] = ()  # legal moves that are disabled for lack of chips
    typing: tuple[int, ...] = ()  # users who have opened the Bet form and not yet bet
    extended: bool = False  # The time to bet has had its one extension.
    shared_round: int = 0  # the last round whose result a solo player shared
    unseen_since: int = 0  # Non-zero until the table is posted, which starts its clock.
    sittings: tuple[Sitting, ...] = ()  # for each box
    reveal_seconds: float = 0  # how long the dealer's draws take to show, which the time to bet waits for
    felt: str = ""  # the one that a private table's owner has bought and uses
    kind_state: Any = field(default=None, name="contest")  # of the type that `Kind.state_type` names

    def draft(self) -> "Table":
        """A copy, with its own seats and shoe tag, that can be changed without changing this table."""
        draft = copy(self)
        draft.shoe, draft.seats = copy(self.shoe), tuple(map(copy, self.seats))
        return draft

    @property
    def playing(self) -> Round | None:
        """The round, while it is being played."""
        return self.round if self.round and self.round.phase is not Phase.OVER else None

    @property
    def turn(self) -> str:
        """Identifies the current decision in button ids. It stays the same while several players may act."""
        if not (round_ := self.playing):
            return BETTING_TURN
        if round_.phase is Phase.INSURANCE:
            return INSURANCE_TURN
        return TOGETHER_TURN if round_.together else str(len(round_.decisions))

    @property
    def has_bets(self) -> bool:
        return any(seat.bet for seat in self.seats)

    def seat_of(self, user: int) -> Seat | None:
        return next((seat for seat in self.seats if seat.user == user), None)

    @property
    def waited_for(self) -> list[Seat]:
        if round_ := self.playing:
            boxes = round_.waiting_for
            return [seat for seat in self.seats if seat.box in boxes]
        # More are seated than can bet only after an admin has taken seats away.
        if sum(1 for seat in self.seats if seat.bet) >= self.terms.seats:
            return []
        return [seat for seat in self.seats if not (seat.bet or seat.away or seat.is_computer)]

    @property
    def named(self) -> set[int]:
        """Every user who appears anywhere in the table, outside `kind_state`."""
        players = [*self.players, *(player for notice in self.notices for player in notice.players)]
        players += [player for player, _ in self.last_nets]
        return {*(player.id for player in players), *(seat.user for seat in self.seats), *self.typing}

    def has_room_for(self, user: int, seats: int) -> bool:
        own = self.seat_of(user)
        if own and own.bet:
            return True
        # After an admin has taken seats away, those who bet first keep theirs.
        if own and own.is_kept:
            return sum(1 for seat in self.seats if seat.bet) < seats
        return sum(1 for seat in self.seats if seat.is_kept) < seats

    def add_notice(self, news: NoticeKind, *players: Player) -> None:
        others = [notice for notice in self.notices if notice.news is not news]
        self.notices = (*others, Notice(news, players))
