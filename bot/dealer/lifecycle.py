"""What happens to a table with no click: it is loaded, saved, timed out, closed or, at worst, cleared."""

import logging

import msgspec
from msgspec.structs import replace

from bot.dealer import betting, playing, shoes
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.dealer.table import Table
from bot.dealer.view import TableView, view_of
from bot.engine.shoe import Shuffle
from bot.place import Place, Player
from bot.store import ledger, tables
from bot.store.connection import Tx
from bot.store.ledger import Account

log = logging.getLogger(__name__)

UNREADABLE = (msgspec.DecodeError, TypeError, UnicodeError)

decode = msgspec.json.Decoder(Table).decode
_encode = msgspec.json.Encoder().encode


def load(tx: Tx, place: Place, now: float, shuffle: Shuffle) -> tuple[Step, Table | None]:
    """Start a step from what is on disk. Also returns the table as it was saved."""
    saved = tables.load(tx, place.channel)
    tag = shoes.current_tag(tx, place, now)
    step = Step(tx, place, now, Table(tag, saved.revision if saved else 0), None, shuffle)
    if saved is None:
        return step, None
    try:
        table = decode(saved.state)
    except UNREADABLE as error:
        log.error(
            "The table saved for server=%d channel=%d is unreadable, so its stakes are returned: %s",
            *place[:2],
            error,
        )
        step.change(number=saved.revision)  # above any round that an old button names
        clear(step)
        return step, None
    step.table = replace(table, revision=saved.revision, shoe=replace(table.shoe, spoiled=tag.spoiled))
    if table.seats:
        # A live table is read only after a restart or an outage, when nobody could play.
        step.change(clock_started=now, first_bet_at=now, crowded_at=0)
    if tag.spoiled:
        prepare(step)
    return step, table


def save(step: Step, before: Table | None) -> TableView:
    """Write the table if the step changed it, and return it as players should see it."""
    playing.offer_moves(step)
    if step.table == before:
        return view_of(step.place, step.table)
    step.change(revision=step.revision)
    view = view_of(step.place, step.table)
    if not step.table.seats:
        # The last result stays in the message, but an emptied table is a new one and keeps no names.
        step.change(round=None, players=(), balances=())
    tables.save(step.tx, *step.place, step.revision, bool(step.table.seats), _encode(step.table))
    return view


def wake(step: Step) -> None:
    """Do what the clock asks for by now."""
    table = step.table
    if (deadline := table.deadline) is not None and step.now >= deadline:
        if table.playing:
            playing.time_out(step, table.playing)
        else:
            betting.deal(step)
    elif (ping_at := table.wake_at) is not None and step.now >= ping_at:
        for seat in table.waited_for:
            if not seat.pinged:
                step.change_seat(seat, pinged=True, slow=True)


def close(step: Step, admin: int = 0) -> None:
    """Open hands stand and settle, undealt bets go back, and the shoe is retired."""
    while round_ := step.table.playing:
        playing.time_out(step, round_)
    for seat in step.table.seats:
        step.pay("refund", seat.user, Account.STAKE, seat.bet)
    step.change(seats=())
    shoes.retire_if_dealt_from(step)
    if admin:
        step.books.record(admin, f"close the table in <#{step.place.channel}>")


def clear(step: Step) -> None:
    """The last resort for a table that cannot be played out: every stake goes back."""
    for user, amount in ledger.stakes(step.tx, step.place.server).get(step.place.channel, {}).items():
        step.pay("refund", user, Account.STAKE, amount)
    step.change(seats=(), round=None, players=(), balances=())
    shoes.retire_if_dealt_from(step)


def forget(step: Step, user: int) -> None:
    """Take a player who has deleted their data out of the saved table."""
    if step.table.playing:
        return  # They are in this round only if they have bet again since.
    players = (Player(0, "A player") if player.id == user else player for player in step.table.players)
    step.change(players=tuple(players))
    if (seat := step.table.seat_of(user)) and not seat.bet:
        betting.leave(step, user)
