"""Seasons that end by themselves, each with a day's notice."""

from contextlib import suppress
from typing import ClassVar

from bot.bank.admin import THE_DEALER
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.calendar import Span, start_of
from bot.bank.events import SeasonOver
from bot.bank.stored import Job
from bot.features import Core
from bot.features.community.champions import drop_leavers
from bot.features.community.news import SeasonEnding, SeasonGoesOn, announce
from bot.features.records.periods import SEASON
from bot.store.queries.periods import SavedPeriod
from bot.text.refusal import Refusal

NOTICE_SECONDS = DAY_SECONDS
RETRY_SECONDS = 30
_SPANS = {"monthly": Span.MONTH, "quarterly": Span.QUARTER}


class GiveNotice(Job, frozen=True):
    kind: ClassVar[str] = "give notice"


class EndSeason(Job, frozen=True):
    kind: ClassVar[str] = "end season"


def follow_settings(books: Books, *, only_the_zone: bool) -> None:
    """Reschedule the season's end. An end that has been announced does not move with the time zone."""
    was = books.row.season_ends_at
    announced = 0 < was <= books.now + NOTICE_SECONDS
    if announced and only_the_zone:
        return
    ends_at = _next_end(books, books.now + NOTICE_SECONDS)
    if announced and _next_end(books, was) == was:
        return
    if ends_at != was:
        _schedule(books, ends_at)
        if announced:
            announce(books, f"no end:{books.season}:{was}", SeasonGoesOn(books.season))


def schedule_the_next(books: Books, _: SeasonOver) -> None:
    """Give the new season at least a day of play before its notice, however late the last one ended."""
    _schedule(books, _next_end(books, books.now + DAY_SECONDS + NOTICE_SECONDS))


def _next_end(books: Books, not_before: int) -> int:
    if not (span := _SPANS.get(books.terms.community.seasons)):
        return 0
    day = span.first_day(books.today)
    while (ends_at := start_of(day, books.time_zone)) < not_before:
        day = span.after(day)
    return ends_at


def _schedule(books: Books, ends_at: int) -> None:
    books.save_row(books.row._replace(season_ends_at=ends_at))
    if ends_at:
        books.schedule(GiveNotice(), ends_at - NOTICE_SECONDS)
        books.schedule(EndSeason(), ends_at)
    else:
        books.unschedule(GiveNotice())
        books.unschedule(EndSeason())


def give_notice(books: Books) -> int | None:
    """Announce the season's end, unless an outage made it too late. Returns a new time if the end moved."""
    ends_at = books.row.season_ends_at
    if ends_at > books.now + NOTICE_SECONDS:
        return ends_at - NOTICE_SECONDS
    if ends_at > books.now:
        announce(books, f"notice:{books.season}:{ends_at}", SeasonEnding(books.season, ends_at))
    return None


def correct_the_notice(books: Books) -> None:
    """Repeat the notice after `keep_wallets` changes, since it says what becomes of the wallets."""
    ends_at = books.row.season_ends_at
    if books.now < ends_at <= books.now + NOTICE_SECONDS:
        key = f"notice:{books.season}:{ends_at}:{books.now}:{books.terms.community.keep_wallets}"
        announce(books, key, SeasonEnding(books.season, ends_at))


async def end_season(core: Core, server: int, _: EndSeason) -> int | None:
    bank = core.bank
    row, keep_wallets = await bank.read(server, lambda books: (books.row, books.terms.community.keep_wallets))
    if not 0 < row.season_ends_at <= bank.clock():
        return row.season_ends_at or None
    season = SavedPeriod(str(row.season), SEASON, 0, row.season, 0, 0, kept_wallets=keep_wallets)
    await drop_leavers(core, server, season)
    now_due, keep_wallets = await bank.read(
        server, lambda books: (books.row.season_ends_at, books.terms.community.keep_wallets)
    )
    if now_due == row.season_ends_at:
        with suppress(Refusal):  # An import is being written, or an admin is ending the season too.
            await core.table_admin.end_season(server, THE_DEALER, row.season, keep_wallets)
    # If the season ended, the next one's end has replaced this job. Otherwise retry.
    return int(bank.clock()) + RETRY_SECONDS
