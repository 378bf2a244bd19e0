"""Ends a day, a week, a month or a season: freezes its standings, names its champions, and prunes it."""

from typing import ClassVar

from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.calendar import Span
from bot.bank.scheduler import run_in_steps
from bot.bank.stored import Job
from bot.features import Core
from bot.features.community import grants, podiums
from bot.features.community.news import SeasonWon, WeekWon, announce
from bot.features.community.podiums import Podium
from bot.features.records.badge_events import BadgeEvent
from bot.features.records.badges import record_badge_event
from bot.features.records.boards import CHALLENGE, PROFIT, SKILL
from bot.features.records.grader import Grader
from bot.features.records.periods import SEASON, DayOver, FreezePeriods
from bot.features.records.scoring import Scorer
from bot.features.records.standings import save_presence
from bot.place import is_member
from bot.store.queries import history, periods, standings
from bot.store.queries.periods import SavedPeriod
from bot.store.queries.standings import BoardKey

RETRY_SECONDS = 30  # while waiting for grading, or for a season to end
MOST_REFILLS = 5  # Dropping a member who left moves the next one up, who may have left too.
ROWS_A_STEP = 200
# Every server in a time zone ends its week at once, so prune later and let the podiums go first.
TOTALS_KEPT_SECONDS = 10 * 60
# Long enough to be shown as last week or last month. A season's boards are kept for good.
BOARDS_KEPT_SECONDS = {
    Span.DAY.value: 2 * DAY_SECONDS,
    Span.WEEK.value: 9 * DAY_SECONDS,
    Span.MONTH.value: 33 * DAY_SECONDS,
}


class Prune(Job, frozen=True):
    kind: ClassVar[str] = "prune"
    period: str
    boards: bool  # False prunes the running totals.


async def freeze_periods(core: Core, server: int, _: FreezePeriods) -> int | None:
    bank, scorer = core.bank, core.service(Scorer)
    period, has_champions = await bank.read(
        server, lambda books: (_next_to_end(books), books.terms.community.has_champions)
    )
    if period is None or period.ends_at > bank.clock():
        return period.ends_at if period else None
    await core.service(Grader).catch_up(server)
    await scorer.catch_up(server)
    if has_champions and not period.cut:
        await drop_leavers(core, server, period)
    return await bank.write(server, _freeze_next, scorer)


async def drop_leavers(core: Core, server: int, period: SavedPeriod) -> None:
    """Unrank anybody on the podium who has left. Discord sends no event for that, so ask about each."""
    bank = core.bank
    await core.service(Scorer).catch_up(server)
    for _ in range(MOST_REFILLS):
        podium = await bank.read(server, podiums.current_podium, period)
        known = {each.user: each.name for each in podium.honours if is_member(each.user)}
        found = await core.discord.look_up(server, known)
        if not (changed := {user: name for user, name in found.items() if name != known[user]}):
            return
        await bank.write(server, save_presence, changed)


async def prune(bank: Bank, server: int, job: Prune) -> int | None:
    some = periods.prune_scores if job.boards else periods.prune_totals
    return await run_in_steps(bank, server, lambda books: some(books.tx, server, job.period, ROWS_A_STEP))


def _next_to_end(books: Books) -> SavedPeriod | None:
    return min(periods.unfrozen(books.tx, books.server), key=lambda each: each.ends_at, default=None)


def _freeze_next(books: Books, scorer: Scorer) -> int | None:
    """Freeze the next period if it has ended, and return when to run again."""
    period = _next_to_end(books)
    if period and period.ends_at <= books.now:
        if 0 < books.row.season_ends_at <= period.ends_at:  # Ending the season settles hands that count here.
            return books.now + RETRY_SECONDS
        if any(play.at <= period.ends_at for play in history.ungraded(books.tx, books.server, 1)):
            return books.now + RETRY_SECONDS
        scorer.update(books)
        _freeze(books, period)
        period = _next_to_end(books)
    return period.ends_at if period else None


def _freeze(books: Books, period: SavedPeriod) -> None:
    podium = podiums.current_podium(books, period)
    periods.save(books.tx, books.server, period._replace(frozen=1))
    standings.end_sitting_out(books.tx, books.server, period.period)
    if kept_seconds := BOARDS_KEPT_SECONDS.get(period.span):
        books.schedule(Prune(period.period, boards=True), period.ends_at + kept_seconds)
    if period.span == Span.DAY:  # It has no totals, and no place in the hall of fame.
        books.emit(DayOver(books.server, period))
        return
    periods.add_honours(books.tx, books.server, period.period, podium.honours)
    if period.span == SEASON:
        _announce_seasons_champions(books, podium)
        return
    books.schedule(Prune(period.period, boards=False), books.now + TOTALS_KEPT_SECONDS)
    had_rounds = standings.size(books.tx, BoardKey(books.server, period.period, PROFIT.key)) > 0
    if period.span == Span.WEEK and (had_rounds or podium.honours) and not period.cut:
        _announce_weeks_champions(books, podium)


def _announce_weeks_champions(books: Books, podium: Podium) -> None:
    _award(books, BadgeEvent.WEEKS_PODIUM, [each.user for each in podium.places])
    for board, event in ((SKILL, BadgeEvent.WEEKS_SKILL), (CHALLENGE, BadgeEvent.WEEKS_SHARPEST)):
        _award(books, event, [each.user for each in podiums.leaders(books, podium.period, board, 1)])
    winners = [each.user for each in podium.winners if is_member(each.user)]
    _award(books, BadgeEvent.WEEK_WON, winners)
    if winners:
        grants.pass_role(books, books.terms.community.champion_role, winners)
    announce(books, f"podium:{podium.period.period}", WeekWon(podium.period.period))


def _announce_seasons_champions(books: Books, podium: Podium) -> None:
    _award(books, BadgeEvent.SEASON_WON, [each.user for each in podium.winners])
    announce(books, f"season:{podium.period.season}", SeasonWon(podium.period.season))


def _award(books: Books, event: BadgeEvent, users: list[int]) -> None:
    for user in users:
        if is_member(user):
            record_badge_event(books, user, event)
