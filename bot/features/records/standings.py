"""Reading a page of a leaderboard."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.calendar import Span
from bot.features.leaderboard import Leaderboard
from bot.features.records import periods
from bot.features.records.boards import CHIPS, PROFIT, SKILL
from bot.store.queries import scores, standings
from bot.store.queries.periods import SavedPeriod
from bot.store.queries.standings import BoardKey, Score
from bot.text.refusal import Refusal

PAGE_SIZE = 10
MOST_ABSENTEES = 500
PRESENCE_SECONDS = 5 * 60  # how long the result of looking a member up is trusted


class Period(StrEnum):
    SEASON = "season"
    MONTH = "month"
    WEEK = "week"
    TODAY = "today"
    LAST_MONTH = "last_month"
    LAST_WEEK = "last_week"


class Query(NamedTuple):
    board: Leaderboard = CHIPS
    period: Period = Period.SEASON
    season: int = 0  # 0 for the current one
    page: int = 0


class Standing(NamedTuple):
    rank: int
    user: int  # An erased member keeps their place in a finished period.
    name: str
    score: int


class LeaderboardPage(NamedTuple):
    query: Query  # with its page clamped to one that exists
    season: int
    calendar_period: SavedPeriod | None
    final: bool
    rows: list[Standing]
    size: int
    own: Standing | None
    sitting_out: bool  # The caller deleted a record that would have counted against them here.
    banned: bool
    absentees: list[int]  # some members who left, and would be on this page
    caller_outdated: bool  # The caller is stored as having left, or under another name.


def leaderboard(books: Books, user: int, query: Query, name: str = "") -> LeaderboardPage:
    """A page, with the rank of the member who asks. `name` is what Discord calls them now."""
    season = query.season or books.season
    if season > books.season:
        raise Refusal(
            "This is season {current}, so there is no season {asked} yet.", current=books.season, asked=season
        )
    final = season < books.season
    # A balance does not belong to a week, and a past season has no current week or month.
    if final or query.board.season_only:
        query = query._replace(period=Period.SEASON)
    if query.period is Period.TODAY and not query.board.has_today:
        query = query._replace(period=Period.WEEK)
    if query.board is CHIPS and not final:
        books.require_no_import()
    calendar_period = _calendar_period(books, query.period)
    final = final or query.period in (Period.LAST_WEEK, Period.LAST_MONTH)
    key = BoardKey(books.server, calendar_period.period if calendar_period else str(season), query.board.key)

    size = standings.size(books.tx, key)
    last_page = max(size - 1, 0) // PAGE_SIZE
    query = query._replace(page=min(query.page, last_page))
    offset = query.page * PAGE_SIZE
    page = standings.page(books.tx, key, offset, PAGE_SIZE)
    rows: list[Standing] = []
    for place, score in enumerate(page, offset + 1):
        if not rows:
            place = standings.rank(books.tx, key, score)
        elif score.score == rows[-1].score:
            place = rows[-1].rank
        rows.append(_standing(place, score))

    caller, own = books.member(user), standings.score_of(books.tx, key, user)
    above = standings.page(books.tx, key, offset - 1, 1)[0] if offset else None
    below = page[-1] if query.page < last_page else None
    absentees = [] if final else standings.absentees(books.tx, key, above, below, MOST_ABSENTEES)
    return LeaderboardPage(
        query,
        season,
        calendar_period,
        final,
        rows,
        size,
        own=_standing(standings.rank(books.tx, key, own), own) if own and not own.unranked else None,
        sitting_out=standings.is_sitting_out(books.tx, key, user),
        banned=bool(caller.banned),
        absentees=_next_to_look_up(absentees, books.now),
        caller_outdated=bool(caller.absent) or (own is not None and caller.name != name),
    )


def _calendar_period(books: Books, period: Period) -> SavedPeriod | None:
    match period:
        case Period.SEASON:
            return None
        case Period.TODAY:
            return periods.under_way(books, Span.DAY)
        case Period.WEEK | Period.MONTH:
            return periods.under_way(books, Span(period))
        case Period.LAST_WEEK:
            return periods.last(books, Span.WEEK)
        case Period.LAST_MONTH:
            return periods.last(books, Span.MONTH)


def _next_to_look_up(absentees: list[int], now: int) -> list[int]:
    """One page of absentees to look up, rotating so that all are checked in time."""
    first = now // PRESENCE_SECONDS * PAGE_SIZE % (len(absentees) or 1)
    return [*absentees[first:], *absentees[:first]][:PAGE_SIZE]


def _standing(rank: int, score: Score) -> Standing:
    return Standing(rank, score.user, score.name or "", score.score)


def save_presence(books: Books, names: Mapping[int, str | None]) -> None:
    """Record members' names as Discord has them now, or None for those who have left or are bots."""
    for user, name in names.items():
        member = books.member(user)
        books.save_and_rerank(member._replace(name=name or member.name, absent=name is None))


def forget(books: Books, user: int) -> None:
    """Keep the boards fair when a member deletes their data. Call it before their totals and scores go.

    Starting again from nothing can only lower a score, except that it would wipe out a loss or a mistake. So
    where there is one, the member sits out the rest of that period.
    """
    spoiled = []
    week, month = (periods.under_way(books, span).period for span in (Span.WEEK, Span.MONTH))
    for period in (str(books.season), month, week):
        totals = standings.totals(books.tx, books.server, user, period)
        if totals.net < 0:
            spoiled.append(BoardKey(books.server, period, PROFIT.key))
        if totals.mistakes:
            spoiled.append(BoardKey(books.server, period, SKILL.key))
    standings.sit_out(books.tx, user, spoiled)
    scores.disown(books.tx, books.server, user, books.season)
