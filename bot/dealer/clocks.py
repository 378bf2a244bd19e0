"""How long a table waits for its players."""

from bot.dealer.kinds import Kind
from bot.dealer.table import Table
from bot.engine.round import Phase

PING_LEAD_SECONDS = 15


def deadline(table: Table, kind: Kind) -> float | None:
    """When the table goes on without those it is waiting for. An empty table has no deadline."""
    if not table.seats:
        return None
    round_, terms, started = table.playing, table.terms, table.clock_started
    if round_ is None:
        return kind.bets_close_at(table)
    if round_.phase is Phase.INSURANCE:
        return started + terms.insurance_seconds
    alone = started + max(terms.solo_seconds, terms.turn_seconds)
    if len(table.seats) == 1:
        return alone
    return min(alone, max(started, table.crowded_at) + terms.turn_seconds)


def wake_at(table: Table, kind: Kind) -> float | None:
    """The deadline, or before it the time to ping a player who keeps others waiting."""
    due, round_ = deadline(table, kind), table.playing
    if due is None or round_ is None or round_.phase is not Phase.PLAY or len(table.seats) == 1:
        return due
    if all(seat.pinged for seat in table.waited_for):
        return due
    return due - min(PING_LEAD_SECONDS, table.terms.turn_seconds / 2)
