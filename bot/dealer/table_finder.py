"""A channel's tables: finding a player's own or one with room, and opening solo and extra ones."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.bank.books import Books
from bot.dealer import lifecycle, shuffling
from bot.dealer.kinds import BUILT_IN, EXTRA, SOLO, main_table, ref_of
from bot.dealer.step import Kind, TableRef
from bot.dealer.table import Seat, Table
from bot.place import Place
from bot.store.queries import history, shoes, tables
from bot.store.queries.tables import SavedTable
from bot.text.refusal import Refusal

# Counting the main one. Each table edits a message, and Discord limits a bot's edits in one channel.
MOST_SHARED_TABLES = 10


class TableListing(NamedTuple):
    ref: TableRef
    ordinal: int  # 0 for a solo table
    seated: bool  # whether the member who asked sits there
    has_room: bool
    in_use: bool
    seat: Seat | None = None  # that member's seat


def tables_for(books: Books, place: Place, user: int) -> list[TableListing]:
    """The channel's main table, its extra ones in order, and the member's solo table if they have one."""
    seats = books.terms_at(place).table.seats
    found = [
        _listed(ref_of(saved), saved, user, seats)
        for owner in (0, user)
        for saved in tables.in_channel(books.tx, place.server, place.channel, owner)
        if saved.kind in (EXTRA.name, SOLO.name) or saved.id == place.channel
    ]
    if all(each.ref.id != place.channel for each in found):
        found.insert(0, TableListing(main_table(place), 1, seated=False, has_room=True, in_use=False))
    return sorted(found, key=lambda each: (each.ref.kind.private, each.ordinal))


def other_tables_of(books: Books, kinds: Iterable[Kind], place: Place, user: int) -> list[TableListing]:
    """The member's tables of the kinds that features have added."""
    return [
        _listed(ref, saved, user, seats=0)
        for kind in kinds
        if kind.name not in BUILT_IN
        for ref in kind.tables_of(books, place, user)
        if (saved := tables.load(books.tx, ref.id))
    ]


def shared_table_for(books: Books, place: Place, user: int) -> TableRef:
    """Where the member sits, or else the first table that is open and has room, or else the main one."""
    shared = _shared(books, place, user)
    return _own_or_open(shared) or shared[0].ref


def shared_seat(books: Books, place: Place, user: int) -> Seat | None:
    """The member's seat at the table that `shared_table_for` gives."""
    return next((each.seat for each in _shared(books, place, user) if each.seated), None)


def default_table(books: Books, listed: list[TableListing], user: int) -> TableRef:
    """The table where the member sits, or else where they last played, or else the main one."""
    plays = history.newest_plays(books.tx, books.server, user, 0, 1)
    shoe = shoes.load(books.tx, books.server, plays[0].shoe) if plays else None
    last_played_at = shoe.table_id if shoe else None
    return max(listed, key=lambda each: (each.seated, each.ref.id == last_played_at)).ref


def another_table(books: Books, place: Place, user: int, new_id: int) -> TableRef:
    """`shared_table_for`, opening a table if all are full. An extra table that emptied is used again."""
    shared = _shared(books, place, user)
    if ref := _own_or_open(shared) or next((each.ref for each in shared if not each.in_use), None):
        return ref
    if len(shared) >= MOST_SHARED_TABLES:
        raise Refusal(
            "All {most} tables in this channel are full. Try a thread or another channel.", most=len(shared)
        )
    return open_table(books, TableRef(new_id, place, EXTRA), ordinal=len(shared) + 1)


def solo_table(books: Books, place: Place, user: int, new_id: int, kind: Kind = SOLO) -> TableRef:
    """The member's private table of this kind in this channel, opened if they have none."""
    for saved in tables.in_channel(books.tx, place.server, place.channel, user):
        if saved.kind == kind.name:
            return ref_of(saved, {kind.name: kind})
    kind.require_open(books.terms_at(place), place)
    return open_table(books, TableRef(new_id, place, kind, owner=user), ordinal=1)


def _shared(books: Books, place: Place, user: int) -> list[TableListing]:
    return [each for each in tables_for(books, place, user) if not each.ref.kind.private]


def _own_or_open(shared: list[TableListing]) -> TableRef | None:
    own = [each for each in shared if each.seated]
    with_room = [each for each in shared if each.has_room and (each.in_use or not each.ref.kind.temporary)]
    return next((each.ref for each in own + with_room), None)


def _listed(ref: TableRef, saved: SavedTable, user: int, seats: int) -> TableListing:
    try:
        table = lifecycle.decode(saved.state)
    except lifecycle.UNREADABLE:  # The first action on it returns its stakes and empties it.
        return TableListing(ref, 1, seated=False, has_room=True, in_use=False)
    seat = table.seat_of(user)
    seated = seat is not None and not seat.leaving
    ordinal = 0 if ref.kind.private else table.ordinal
    return TableListing(ref, ordinal, seated, table.has_room_for(user, seats), bool(table.seats), seat)


def open_table(books: Books, ref: TableRef, ordinal: int) -> TableRef:
    """Save a new table at once, so that if two players ask together, the second finds it."""
    table = Table(shuffling.current_tag(books, ref), ordinal=ordinal)
    tables.save(books.tx, ref.as_saved(0, False, lifecycle.encode(table)))
    return ref
