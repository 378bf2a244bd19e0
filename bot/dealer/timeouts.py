"""What happens when a table's time runs out. `Dealer` has the timers, and `deadlines.py` their times."""

from bot.dealer import deadlines, dealing, playing
from bot.dealer.step import Step


def time_out(step: Step) -> None:
    """Ping slow players, or once the deadline has passed, stand their hands or close the betting."""
    table, kind = step.table, step.ref.kind
    kind.recheck_players(step)
    if (deadline := deadlines.deadline(table, kind)) is not None and step.now >= deadline:
        if table.playing:
            playing.time_out(step, table.playing)
        elif table.typing and not table.extended:
            table.extended = True
        else:
            dealing.deal(step)
    elif (ping_at := deadlines.wake_at(table, kind)) is not None and step.now >= ping_at:
        for seat in table.waited_for:
            if not seat.pinged:
                seat.pinged, seat.slow = True, not step.books.is_barred(seat.user)
