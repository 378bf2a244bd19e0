"""Loading, saving and closing a table, and clearing one that cannot be played out."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from bot.bank.books import Books
from bot.dealer import playing, shuffling
from bot.dealer.preparing import prepare
from bot.dealer.step import Step, TableRef
from bot.dealer.table import NoticeKind, Table
from bot.dealer.view import TableView, view_of
from bot.engine.shoe import Shuffle
from bot.place import ERASED_PLAYER
from bot.store.queries import tables
from bot.store.queries.ledger import Account
from bot.store.tx import Tx

log = logging.getLogger(__name__)

UNREADABLE = (msgspec.DecodeError, TypeError, UnicodeError)

_decode = msgspec.json.Decoder(Table).decode
encode = msgspec.json.Encoder().encode


def decode(state: bytes) -> Table:
    """Raises one of `UNREADABLE` if the saved table is damaged."""
    table = _decode(state)
    if round_ := table.playing:
        for seat in table.seats:
            if seat.box is not None and not 0 <= seat.box < len(round_.boxes):
                raise msgspec.ValidationError(f"The round has no box {seat.box}.")
    return table


def load(tx: Tx, ref: TableRef, now: float, shuffle: Shuffle) -> tuple[Step, Table | None]:
    """Start a step from what is on disk. Also returns the table as it was saved."""
    saved = tables.load(tx, ref.id)
    tag = shuffling.current_tag(Books(tx, ref.place.server, now), ref)
    step = Step(tx, ref, now, Table(tag, saved.revision if saved else 0), None, shuffle)
    if saved is None:
        return step, None
    try:
        before = decode(saved.state)
        if before.kind_state is not None:
            before.kind_state = msgspec.convert(before.kind_state, ref.kind.state_type, str_keys=True)
    except UNREADABLE as error:
        log.error("Saved table %d is unreadable, so its stakes are returned: %s", ref.id, error)
        step.table.number = saved.revision  # This is above any round number in an old button.
        clear(step)
        return step, None
    table = step.table = before.draft()
    table.revision, table.shoe.spoiled = saved.revision, tag.spoiled
    if table.seats:
        # A table with players is read only after a restart or an outage, so give them their time again.
        table.clock_started, table.first_bet_at, table.crowded_at = now, now, 0
        table.reveal_seconds = 0
    if tag.spoiled:
        prepare(step)
    return step, before


@contextmanager
def checked_against_disk(tx: Tx, ref: TableRef, in_memory: Table | None) -> Iterator[None]:
    """On leaving the block, raise `StaleTable` if another program changed the table or spoiled its shoe."""
    if in_memory is None or not in_memory.seats or not tx.has_other_writers:
        yield
        return
    saved = tables.state_and_spoiled(tx, ref.id, in_memory.shoe.id)
    yield
    if saved.fetchall() != [(encode(in_memory), in_memory.shoe.spoiled)]:
        raise tables.StaleTable("the saved table is not the one in memory")


def save(step: Step, before: Table | None) -> TableView:
    """Write the table if the step changed it or moved chips, and return it as players should see it."""
    ref, table = step.ref, step.table
    playing.offer_moves(step)
    if table == before and not step.movements:
        return view_of(ref, ref.kind.as_shown(step))
    table.revision = step.revision
    view = view_of(ref, ref.kind.as_shown(step), just_settled=step.settled)
    if not table.seats:
        # The last result stays in the message, but an emptied table keeps no names.
        _remove_players(step, keep_cards=ref.kind.private or ref.kind.keeps_seats)
    tables.save(step.tx, ref.as_saved(step.revision, view.is_live, encode(table)))
    return view


def start_clock(step: Step) -> None:
    """Start the clock of a table that has just been posted, now that its players can see it."""
    if step.table.unseen_since:
        step.table.unseen_since, step.table.clock_started = 0, step.now


def close(step: Step, why: NoticeKind = NoticeKind.CLOSED) -> None:
    """Open hands stand and settle, undealt bets go back, and the shoe is retired."""
    table = step.table
    returned = [seat.player for seat in table.seats if seat.bet]
    for seat in table.seats:
        step.return_bet(seat)
        seat.leaving = True
    if table.playing:
        playing.advance(step, table.playing)
    table.seats, table.notices, table.sittings, table.reveal_seconds = (), (), (), 0
    table.add_notice(why)
    if returned:
        table.add_notice(NoticeKind.BETS_RETURNED, *returned)
    shuffling.retire_if_dealt_from(step)


def clear(step: Step) -> None:
    """The last resort for a table that cannot be played out: every stake goes back."""
    for stake in step.books.bankroll(step.ref.bankroll).stakes():
        if stake.table_id == step.ref.id:
            step.pay("refund", stake.user, Account.STAKE, stake.balance)
    step.table.seats = ()
    _remove_players(step, keep_cards=False)
    shuffling.retire_if_dealt_from(step)


def _remove_players(step: Step, *, keep_cards: bool) -> None:
    table = step.table
    table.last_nets, table.typing, table.extended = (), (), False
    step.ref.kind.forget_players(table)
    if keep_cards:
        table.players = tuple(ERASED_PLAYER for _ in table.players)
    else:
        table.round, table.players, table.balances, table.notices, table.cut_short = None, (), (), (), ()
        table.sittings = ()
