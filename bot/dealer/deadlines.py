"""When a table's time runs out. `timeouts.py` has what happens then."""

from bot.dealer.step import Kind
from bot.dealer.table import Table
from bot.engine.round import Phase

PING_LEAD_SECONDS = 15
_DRIFT_SECONDS = 1  # A timer may fire a little before the clock says that it is due.


def deadline(table: Table, kind: Kind) -> float | None:
    """When the table stops waiting for its players. None if it is empty, not posted yet or untimed."""
    if not table.seats or table.unseen_since or not kind.has_clock:
        return None
    started = table.clock_started
    if not table.playing:
        return kind.bets_close_at(table) + table.reveal_seconds
    alone = started + _seconds_alone(table)
    if len(table.seats) == 1:
        return alone
    return min(alone, max(started, table.crowded_at) + seconds_allowed(table, kind))


def seconds_allowed(table: Table, kind: Kind) -> int:
    """The full time allowed for the current decision."""
    terms, round_ = table.terms, table.playing
    if round_ is None:
        return kind.seconds_to_bet(table)
    if len(table.seats) == 1:
        return _seconds_alone(table)
    return terms.insurance_seconds if round_.phase is Phase.INSURANCE else terms.turn_seconds


def keep_time(table: Table, clock: float, due: float) -> float:
    """The time that a step should use, given the clock's reading and when its timer was due.

    If the clock has been set back, the table's own times are set back with it, so that its deadlines hold.
    """
    ahead = max(due, table.clock_started, table.first_bet_at, table.crowded_at) - clock
    if ahead <= _DRIFT_SECONDS:
        return max(clock, due)
    table.clock_started -= ahead
    table.first_bet_at -= ahead
    table.crowded_at -= ahead
    return clock


def wake_at(table: Table, kind: Kind) -> float | None:
    """The deadline, or before it the time to ping a player who keeps others waiting."""
    due, round_ = deadline(table, kind), table.playing
    if due is None or round_ is None or round_.phase is not Phase.PLAY or len(table.seats) == 1:
        return due
    if kind.keeps_seats or all(seat.pinged for seat in table.waited_for):
        return due
    return due - min(PING_LEAD_SECONDS, table.terms.turn_seconds / 2)


def _seconds_alone(table: Table) -> int:
    terms = table.terms
    insuring = table.round is not None and table.round.phase is Phase.INSURANCE
    return max(terms.solo_seconds, terms.turn_seconds, terms.insurance_seconds if insuring else 0)
