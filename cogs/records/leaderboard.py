"""`/leaderboard`. Its buttons carry the whole query, so they work after a restart."""

from contextlib import suppress
from functools import partial

from bot.features.leaderboard import Leaderboard
from bot.features.records import standings
from bot.features.records.boards import CHIPS
from bot.features.records.grader import Grader
from bot.features.records.scoring import Scorer
from bot.features.records.standings import PAGE_SIZE, LeaderboardPage, Period, Query
from bot.place import Player, is_member
from bot.text.messages import Message, layout, msg
from bot.text.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.errors import DISCORD_ERRORS
from bot.ui.layout import GOLD, Panel, divider, pager, select, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, period_name, small, told_apart

PERIODS = {
    Period.TODAY: msg("Today"),
    Period.WEEK: msg("This week"),
    Period.MONTH: msg("This month"),
    Period.SEASON: msg("This season"),
    Period.LAST_WEEK: msg("Last week"),
    Period.LAST_MONTH: msg("Last month"),
}
NO_OWNER = 0  # As a button's owner, this gives everybody who clicks a private copy.
_MEDALS = {1: " 🥇", 2: " 🥈", 3: " 🥉"}
MOST_REFILLS = 5  # Dropping a member who left moves the next one up, who may have left too.


async def show(casino: Casino, reply: Reply, query: Query, owner: int) -> None:
    """`owner` is whose message it is. Anybody else's click gets a private copy, with their own rank."""
    board = await _read(casino, reply, query)
    if board.caller_outdated:
        await casino.bank.write(reply.server, standings.save_presence, {reply.player.id: reply.player.name})
        board = await _read(casino, reply, query)
    panel, clicked = _panel(casino, board, reply.player), reply.clicked
    if clicked and owner == reply.player.id:
        message = clicked.id
        casino.ui.presence.showing.pop(message, None)
        await reply.update(panel)
    else:
        message = await reply.send(panel, public=not clicked)
    casino.ui.presence.showing[message] = reply.interaction.id
    casino.core.tasks.start(_drop_leavers(casino, reply, board, message))


@route("board:{owner}:{board}:{period}:{season}:board")
async def choose_board(
    casino: Casino, reply: Reply, owner: int, board: str, period: Period, season: int
) -> None:
    await show(casino, reply, Query(board_named(casino, reply.chosen), period, season), owner)


@route("board:{owner}:{board}:{period}:{season}:period")
async def choose_period(
    casino: Casino, reply: Reply, owner: int, board: str, period: Period, season: int
) -> None:
    await show(casino, reply, Query(board_named(casino, board), Period(reply.chosen), season), owner)


@route("board:{owner}:{board}:{period}:{season}:page:{page}")
async def turn_page(
    casino: Casino, reply: Reply, owner: int, board: str, period: Period, season: int, page: int
) -> None:
    await show(casino, reply, Query(board_named(casino, board), period, season, page), owner)


def titles(casino: Casino) -> dict[str, Message]:
    return {key: board.title for key, board in casino.core.leaderboards.items()}


def board_named(casino: Casino, key: str) -> Leaderboard:
    return casino.core.leaderboards.get(key, CHIPS)


async def _read(casino: Casino, reply: Reply, query: Query) -> LeaderboardPage:
    if query.board.needs_grades:
        await casino.core.service(Grader).catch_up(reply.server)
    await casino.core.service(Scorer).try_to_catch_up(reply.server)
    return await casino.bank.read(
        reply.server, standings.leaderboard, reply.player.id, query, reply.player.name
    )


async def check_leaders(casino: Casino, reply: Reply) -> None:
    """Before standings become final, drop any leaver or imported bot account from the top of the board."""
    with suppress(Refusal, *DISCORD_ERRORS):
        await _checked(casino, reply, await _read(casino, reply, Query(CHIPS, Period.SEASON)))


async def _drop_leavers(casino: Casino, reply: Reply, shown: LeaderboardPage, message: int) -> None:
    """After the answer, check who on the page is still here, and correct the page if need be."""
    showing = casino.ui.presence.showing
    with suppress(Refusal, *DISCORD_ERRORS):
        board = await _checked(casino, reply, shown)
        if board.rows != shown.rows and showing.get(message) == reply.interaction.id:
            await reply.correct(message, _panel(casino, board, reply.player))
    if showing.get(message) == reply.interaction.id:
        del showing[message]


async def _checked(casino: Casino, reply: Reply, board: LeaderboardPage) -> LeaderboardPage:
    """Ask Discord whether the page's members are still here, and return the corrected page."""
    guild = reply.interaction.guild
    for _ in range(MOST_REFILLS):
        known = {row.user: row.name for row in board.rows} | dict.fromkeys(board.absentees)
        others = [user for user in known if is_member(user) and user != reply.player.id]
        found = await casino.ui.presence.look_up(guild, others) if guild else {}
        if not (news := {user: name for user, name in found.items() if name != known[user]}):
            break
        await casino.bank.write(reply.server, standings.save_presence, news)
        board = await _read(casino, reply, board.query)
    return board


def _panel(casino: Casino, board: LeaderboardPage, owner: Player) -> Panel:
    query = board.query
    asked = owner.id, query.board.key, query.period, query.season
    pages = max(-(-board.size // PAGE_SIZE), 1)
    periods = {
        period.value: label
        for period, label in PERIODS.items()
        if query.board.has_today or period is not Period.TODAY
    }
    has_periods = not query.board.season_only and bool(board.calendar_period or not board.final)
    return Panel(
        text(
            layout("## 🏆 {title}", title=query.board.title),
            small(dotted(_span(board), msg("page {page} of {pages}", page=query.page + 1, pages=pages))),
            *(_lines(board) or [msg("Nobody was ranked.") if board.final else msg("Nobody is ranked yet.")]),
        ),
        divider(),
        text(_own_rank(board, owner.name)),
        select(choose_board.id(*asked), titles(casino), chosen={query.board.key}),
        select(choose_period.id(*asked), periods, chosen={query.period}) if has_periods else None,
        pager(partial(turn_page.id, *asked), query.page, more=query.page + 1 < pages, by_date=False),
        colour=GOLD,
    )


def _span(board: LeaderboardPage) -> Message:
    label, period = PERIODS[board.query.period], board.calendar_period
    if not period:
        return msg("Final standings of season {season}", season=board.season) if board.final else label
    return dotted(label, period_name(period) if board.final else msg("ends {at:when}", at=period.ends_at))


def _own_rank(board: LeaderboardPage, name: str) -> Message:
    if board.own:
        return msg(
            "{member:name}, you are **#{rank}** of {size}, with {score}.",
            member=name,
            rank=board.own.rank,
            size=board.size,
            score=board.query.board.shown(board.own.score),
        )
    if board.final:
        return msg("{member:name}, you are not ranked here.", member=name)
    if board.banned:
        return msg("{member:name}, you are not ranked at the moment.", member=name)
    if board.sitting_out:
        return msg("{member:name}, you are not ranked here until this period ends.", member=name)
    return board.query.board.how_to_rank(name)


def _lines(board: LeaderboardPage) -> list[Message]:
    names = told_apart([Player(row.user, row.name) for row in board.rows])
    # In bold, the number does not start a list, which Discord would count up through a tie.
    return [
        layout(
            "**{rank}.** {member} · {score}{medal:raw}",
            rank=row.rank,
            member=name,
            score=board.query.board.shown(row.score),
            medal=_MEDALS.get(row.rank, ""),
        )
        for row, name in zip(board.rows, names, strict=True)
    ]
