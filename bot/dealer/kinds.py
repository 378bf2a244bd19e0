"""What a table is: its id, its place, its bankroll and its kind. Kinds of table differ here alone."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from bot.bank.bankrolls import CURRENT_SEASON
from bot.bank.books import Books
from bot.bank.terms import Terms
from bot.dealer.table import Table
from bot.place import Place
from bot.store.tables import SavedTable

LAPSE_SECONDS = 60


class Kind(ABC):
    name: ClassVar[str]  # It is stored, so it never changes.
    private: ClassVar[bool] = False  # Only its player sees it.

    def terms(self, books: Books, place: Place) -> Terms:
        return books.terms_at(place)

    @abstractmethod
    def deals_now(self, table: Table) -> bool:
        """Asked between rounds, whenever a bet is placed or a seat is given up."""

    def bets_close_at(self, table: Table) -> float:
        """When the bets that are in are dealt, and the seats with none are given up."""
        lapse_at = table.clock_started + LAPSE_SECONDS
        if not table.has_bets:
            return lapse_at
        close_at = table.first_bet_at + table.terms.bet_seconds
        return min(close_at, lapse_at) if table.waited_for else close_at


class Shared(Kind):
    """Anybody in the channel can sit down."""

    name = "shared"

    def deals_now(self, table: Table) -> bool:
        # A new table waits out its time, so that friends can sit down.
        return table.round is not None and not table.waited_for


SHARED = Shared()
KINDS: dict[str, Kind] = {kind.name: kind for kind in (SHARED,)}


class TableRef(NamedTuple):
    """Enough to find a table, or to open it."""

    id: int
    place: Place
    kind: Kind = SHARED
    bankroll: int = CURRENT_SEASON

    @property
    def plays_for_the_season(self) -> bool:
        return self.bankroll == CURRENT_SEASON


def main_table(place: Place) -> TableRef:
    """A channel's own shared table, which has the channel's id."""
    return TableRef(place.channel, place)


def ref_of(saved: SavedTable) -> TableRef:
    place = Place(saved.server, saved.channel, saved.parent)
    return TableRef(saved.id, place, KINDS[saved.kind], saved.bankroll)
