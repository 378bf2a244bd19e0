"""What a table is: its id, its place, its bankroll and its kind. Kinds of table differ here alone."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from msgspec.structs import replace

from bot.bank.bankrolls import CURRENT_SEASON
from bot.bank.terms import Terms
from bot.dealer.table import Table
from bot.place import Place
from bot.store.queries.tables import SavedTable
from bot.text.messages import msg
from bot.text.refusal import Refusal

if TYPE_CHECKING:
    from bot.dealer.step import Step
    from bot.features.records.rounds import RoundSettled

LAPSE_SECONDS = 60
EXTENSION_SECONDS = 10  # for a player who is still in the Bet form


class Kind(ABC):
    name: ClassVar[str]  # It is stored, so it never changes.
    private: ClassVar[bool] = False  # Only its owner sees it, and it keeps its last round for them.
    temporary: ClassVar[bool] = False  # Its message goes when its players do.
    takes_bookings: ClassVar[bool] = True  # bets on the next round, made during this one
    keeps_seats: ClassVar[bool] = False  # Nobody leaves or is reminded: the dealer plays for the absent.
    in_thread: ClassVar[bool] = False  # Its message has a thread of its own, where the bot may make one.

    def terms(self, step: "Step") -> Terms:
        return step.books.terms_at(step.place)

    def require_open(self, terms: Terms, place: Place) -> None:
        """Asked before a bet is taken. A hand that has been dealt is always played out."""
        if not terms.allows(place):
            raise Refusal(
                msg(
                    "Blackjack is played in {channels:channel list}. An admin can change that with "
                    "`/casino channels`.",
                    channels=terms.channels,
                )
            )

    @abstractmethod
    def deals_now(self, table: Table) -> bool:
        """Asked between rounds, whenever a bet is placed or a seat is given up."""

    def bets_close_at(self, table: Table) -> float:
        """When the bets that are in are dealt, and the seats with none are given up."""
        extension = EXTENSION_SECONDS if table.extended else 0
        if table.has_bets:
            return table.first_bet_at + table.terms.bet_seconds + extension
        return table.clock_started + LAPSE_SECONDS + extension

    def seconds_to_bet(self, table: Table) -> int:
        return table.terms.bet_seconds if table.has_bets else LAPSE_SECONDS

    # An ordinary table has nothing to do at these moments. A tournament's has: see `bot/features/tournaments/`.

    def line_up(self, step: "Step") -> None:
        """The cards are about to come out, to the seats that have a bet afterwards."""
        return

    def hear_from(self, step: "Step", user: int) -> None:
        """A member has pressed a button."""
        return

    def review(self, step: "Step") -> None:
        """Somebody who is named at the table may have been barred, disqualified or erased."""
        return

    def after_round(self, step: "Step", settled: "RoundSettled") -> None:
        return

    def on_show(self, step: "Step") -> Table:
        """The table from which the view is made."""
        return step.table


class Shared(Kind):
    """Anybody in the channel can sit down."""

    name = "shared"

    def deals_now(self, table: Table) -> bool:
        # A new table waits out its time, so that friends can sit down.
        return table.round is not None and table.has_bets and not table.waited_for


class Extra(Shared):
    """Opened beside a channel's full table."""

    name = "extra"
    temporary = True


class Solo(Kind):
    """One member's own table in one channel, under that channel's rules and limits."""

    name = "solo"
    private = True
    takes_bookings = False

    def terms(self, step: "Step") -> Terms:
        return _for_one(super().terms(step))

    def require_open(self, terms: Terms, place: Place) -> None:
        super().require_open(terms, place)
        if not terms.table.solo:
            raise Refusal(msg("Solo play is turned off here. `/blackjack` joins the channel's table."))

    def deals_now(self, table: Table) -> bool:
        return table.has_bets


@lru_cache(maxsize=1024)
def _for_one(terms: Terms) -> Terms:
    return replace(terms, table=replace(terms.table, seats=1, pace="in order"))


SHARED, EXTRA, SOLO = Shared(), Extra(), Solo()
KINDS: dict[str, Kind] = {
    kind.name: kind for kind in (SHARED, EXTRA, SOLO)
}  # A higher layer may add its own.


class TableRef(NamedTuple):
    """Enough to find a table, or to open it."""

    id: int
    place: Place
    kind: Kind = SHARED
    bankroll: int = CURRENT_SEASON
    owner: int = 0  # of a private table

    @property
    def plays_for_the_season(self) -> bool:
        return self.bankroll == CURRENT_SEASON

    def as_saved(self, revision: int, live: bool, state: bytes) -> SavedTable:
        return SavedTable(
            self.id, *self.place, self.kind.name, self.bankroll, self.owner, revision, live, state
        )


def main_table(place: Place) -> TableRef:
    """A channel's own shared table, which has the channel's id."""
    return TableRef(place.channel, place)


def ref_of(saved: SavedTable) -> TableRef:
    place = Place(saved.server, saved.channel, saved.parent)
    return TableRef(saved.id, place, KINDS[saved.kind], saved.bankroll, saved.owner)
