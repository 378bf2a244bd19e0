"""The tournament's state at one table. It is stored as JSON, so a new field needs a default."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from bot.place import Player

PLAY_OFF_HANDS = 3


class Contender(Struct, frozen=True, omit_defaults=True):
    ticket: int
    seat: int  # from 1, as drawn
    stack: int  # after the last hand, so it tells nothing of a sealed bet
    user: int = 0
    name: str = ""
    out_at: int = 0  # the hand that left less than the minimum bet, or a negative reason from `ranking.py`
    last_bet: int = 0
    box: int | None = None  # in the last round that was settled
    late: bool = False  # The dealer has bet for them on this hand.
    never_bet: bool = False  # The dealer has bet for them on every hand so far.
    missed: int = 0  # hands in a row in which they let a clock run out
    absent: bool = False  # Nobody waits for them.
    marks: tuple[int, ...] = ()  # The sort key, once the regular hands are over. More is better.
    by_lot: bool = False

    @property
    def player(self) -> Player:
        return Player(self.user, self.name)


class LastBet(Struct, frozen=True, array_like=True):
    ticket: int
    stack: int  # before the bet
    bet: int


class TournamentState(Struct, frozen=True, omit_defaults=True):
    tournament: int
    hands: int  # to be played, not counting a play-off
    contenders: tuple[Contender, ...]  # best first, as things stand
    stage: int = 1
    final: bool = False
    places: int = 0  # how many go on or, in a final, are paid
    closes_at: int = 0  # for a race
    over: bool = False  # It was played to its end.
    last_shoe: int = 0
    last_bets: tuple[LastBet, ...] = ()  # on the last hand before any play-off, by those who could win
    # These two are set only in a view.
    race_closed: bool = False
    called_off: bool = False

    def of(self, user: int) -> Contender | None:
        return next((each for each in self.contenders if each.user == user), None)

    def with_changed(self, changed: Iterable[Contender]) -> "TournamentState":
        by_ticket = {each.ticket: each for each in changed}
        return replace(self, contenders=tuple(by_ticket.get(each.ticket, each) for each in self.contenders))

    def without_names(self) -> "TournamentState":
        return self.with_changed(replace(each, user=0, name="") for each in self.contenders)
