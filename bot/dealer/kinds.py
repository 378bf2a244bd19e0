"""The built-in kinds of table. `Kind`, in `step.py`, lists what a kind can decide."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec.structs import replace

from bot.bank.terms import Terms
from bot.dealer.step import Kind, Step, TableRef
from bot.dealer.table import Table
from bot.place import Place
from bot.store.queries.tables import SavedTable
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal


class Shared(Kind):
    """Anybody in the channel can sit down."""

    name = "shared"

    def label(self, ref: TableRef, ordinal: int) -> Message:
        return msg("Table {number}", number=ordinal) if ordinal > 1 else msg("The channel's table")

    def deals_now(self, table: Table) -> bool:
        # A new table waits its full time, so that friends can sit down.
        return table.round is not None and table.has_bets and not table.waited_for


class Extra(Shared):
    """A further shared table, opened when the channel's others are full."""

    name = "extra"
    temporary = True


class Solo(Kind):
    """One member's own table in one channel, under that channel's rules and limits."""

    name = "solo"
    private = True
    takes_bookings = False

    def label(self, ref: TableRef, ordinal: int) -> Message:
        return msg("Your solo table")

    def terms(self, step: Step) -> Terms:
        return _for_one(super().terms(step))

    def require_open(self, terms: Terms, place: Place) -> None:
        super().require_open(terms, place)
        if not terms.table.solo:
            raise Refusal("Solo play is turned off here. `/blackjack` joins the channel's table.")

    def deals_now(self, table: Table) -> bool:
        return table.has_bets


@lru_cache(maxsize=1024)
def _for_one(terms: Terms) -> Terms:
    return replace(terms, table=replace(terms.table, seats=1, pace="in order"))


SHARED, EXTRA, SOLO = Shared(), Extra(), Solo()
BUILT_IN: Mapping[str, Kind] = {kind.name: kind for kind in (SHARED, EXTRA, SOLO)}


def main_table(place: Place) -> TableRef:
    """A channel's own shared table, which has the channel's id."""
    return TableRef(place.channel, place, SHARED)


def ref_of(saved: SavedTable, kinds: Mapping[str, Kind] = BUILT_IN) -> TableRef:
    place = Place(saved.server, saved.channel, saved.parent)
    return TableRef(saved.id, place, kinds[saved.kind], saved.bankroll, saved.owner)
