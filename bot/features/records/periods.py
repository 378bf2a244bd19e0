"""The week and the month in which a round counts, and the day of a challenge.

A period has a row that says when it ends, so a change of time zone only moves the end of the current one.
Periods follow one another with no gap and never repeat, whatever the zone or the system's clock does.
"""

from typing import ClassVar

from bot.bank.books import Books
from bot.bank.calendar import Span, date_of, day_at, start_of
from bot.bank.events import Event, SeasonOver
from bot.bank.stored import Job
from bot.store.queries import periods, standings
from bot.store.queries.periods import SavedPeriod
from bot.store.queries.standings import Periods

SEASON = "season"  # stored in place of a span
_NAMES = {Span.MONTH: "%Y-%m", Span.WEEK: "%G-W%V", Span.DAY: "%Y-%m-%d"}
_OF_A_ROUND = (Span.MONTH, Span.WEEK)


class FreezePeriods(Job, frozen=True):
    """Freeze the periods that have ended. `bot/features/community/champions.py` handles it."""

    kind: ClassVar[str] = "freeze periods"


class DayOver(Event, frozen=True):
    """The day's standings are final."""

    day: SavedPeriod


def open_today(books: Books) -> SavedPeriod:
    return _running(books, periods.unfrozen(books.tx, books.server), Span.DAY) or _open(books, Span.DAY)


def for_a_round(books: Books) -> Periods:
    """The current season, month and week. The first round in a month or a week opens it."""
    unfrozen = periods.unfrozen(books.tx, books.server)
    month, week = (_running(books, unfrozen, span) or _open(books, span) for span in _OF_A_ROUND)
    return str(books.season), month.period, week.period


def under_way(books: Books, span: Span) -> SavedPeriod:
    """The current day, week or month, which may have had no round yet."""
    return _running(books, periods.unfrozen(books.tx, books.server), span) or _next(books, span)


def last(books: Books, span: Span) -> SavedPeriod:
    """The previous week or month, which may have had no round at all."""
    first_day = span.before(under_way(books, span).first_day)
    found = periods.latest(books.tx, books.server, span, not_after=first_day)
    return found if found and found.first_day == first_day else _new(books, span, first_day)


def of_a_past_round(unfrozen: list[SavedPeriod], season: int, at: int) -> Periods:
    """The periods that a past round counts in, leaving out any that has been frozen since."""
    begun = {each.span: each.period for each in unfrozen if each.starts_at <= at and each.season <= season}
    return str(season), begun.get(Span.MONTH, ""), begun.get(Span.WEEK, "")


def follow_time_zone(books: Books) -> None:
    """Move the periods' ends to the new zone. A week that is over there ends now, with all its rounds."""
    unfrozen = periods.unfrozen(books.tx, books.server)
    for span in _NAMES:
        if running := _running(books, unfrozen, span):
            ends_at = start_of(span.after(running.first_day), books.time_zone)
            _save(books, running._replace(ends_at=max(ends_at, books.now + 1)))


def end_with_the_season(books: Books, over: SeasonOver) -> None:
    """Close the season's period, and the week and the month too unless that would split a championship."""
    _save(
        books,
        SavedPeriod(
            str(over.season), SEASON, 0, over.season, 0, books.now, cut=1, kept_wallets=over.keep_wallets
        ),
    )
    standings.end_sitting_out(books.tx, books.server, str(over.season))
    if not books.terms.community.weeks_outlast_seasons:
        unfrozen = periods.unfrozen(books.tx, books.server)
        for span in _OF_A_ROUND:
            if running := _running(books, unfrozen, span):
                _save(books, running._replace(ends_at=books.now, cut=1))


def _now(books: Books) -> int:
    """The time, capped at an overdue season's end, so that the hands which it closes count before it."""
    ends_at = books.row.season_ends_at
    return min(books.now, ends_at - 1) if ends_at else books.now


def _running(books: Books, unfrozen: list[SavedPeriod], span: Span) -> SavedPeriod | None:
    for each in reversed(unfrozen):
        if each.span == span:
            return each if _now(books) < each.ends_at and not each.cut else None
    return None


def _open(books: Books, span: Span) -> SavedPeriod:
    _save(books, opened := _next(books, span))
    return opened


def _next(books: Books, span: Span) -> SavedPeriod:
    first_day = span.first_day(day_at(_now(books), books.time_zone))
    if before := periods.latest(books.tx, books.server, span):
        first_day = max(first_day, before.first_day if before.cut else span.after(before.first_day))
    return _new(books, span, first_day)


def _new(books: Books, span: Span, first_day: int) -> SavedPeriod:
    name = f"{books.season} {date_of(first_day):{_NAMES[span]}}"
    ends_at = start_of(span.after(first_day), books.time_zone)
    return SavedPeriod(name, span, first_day, books.season, _now(books), ends_at)


def _save(books: Books, period: SavedPeriod) -> None:
    periods.save(books.tx, books.server, period)
    books.schedule(FreezePeriods(), min(each.ends_at for each in periods.unfrozen(books.tx, books.server)))
