"""`/leaderboard`. Its buttons carry the whole query, so they work after a restart."""

from contextlib import suppress

from bot.chips import chips, signed
from bot.markup import plain
from bot.place import Player
from bot.records import standings
from bot.records.standings import FEWEST_DECISIONS, PAGE_SIZE, Board, Leaderboard, Period, Query, Standing
from bot.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, divider, pager, route, select, text
from bot.ui.reply import DISCORD_TROUBLE, Reply
from bot.ui.wording import name_or_mention, plural

BOARDS = {
    Board.CHIPS: "Chips",
    Board.PROFIT: "Profit",
    Board.HANDS_WON: "Hands won",
    Board.BLACKJACKS: "Blackjacks",
    Board.BIGGEST_WIN: "Biggest win",
    Board.STREAK: "Longest streak",
    Board.SKILL: "Skill",
}
PERIODS = {Period.WEEK: "This week", Period.MONTH: "This month", Period.SEASON: "This season"}
_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
MOST_REFILLS = 5  # A leaver lets the next member on to the page, who may have left too.


async def show(casino: Casino, reply: Reply, query: Query, *, own_message: bool = True) -> None:
    board = await _read(casino, reply, query)
    if board.caller_absent:
        await casino.bank.write(reply.server, standings.note_presence, {reply.player.id: reply.player.name})
        board = await _read(casino, reply, query)
    panel, clicked = _panel(board, reply.player), reply.interaction.message
    if clicked and own_message:
        message = clicked.id
        casino.presence.showing.pop(message, None)
        await reply.update(panel)
    else:
        # Somebody else's click gets a private copy, with their own rank.
        message = await reply.send(panel, public=not clicked)
    casino.presence.showing[message] = reply.interaction.id
    casino.tasks.start(_drop_leavers(casino, reply, board, message))


async def on_click(
    casino: Casino, reply: Reply, owner: str, board: str, period: str, season: str, what: str, value: str
) -> None:
    query = Query(Board(board), Period(period), int(season))
    if what == "board":
        query = query._replace(board=Board(value))
    elif what == "period":
        query = query._replace(period=Period(value))
    else:
        query = query._replace(page=int(value))
    await show(casino, reply, query, own_message=int(owner) == reply.player.id)


async def _read(casino: Casino, reply: Reply, query: Query) -> Leaderboard:
    if query.board is Board.SKILL:
        await casino.grader.catch_up()
    return await casino.bank.read(reply.server, standings.leaderboard, reply.player.id, query)


async def _drop_leavers(casino: Casino, reply: Reply, shown: Leaderboard, message: int) -> None:
    """After the answer, check who on the page is still here, and correct the page if need be."""
    guild, presence, board = reply.interaction.guild, casino.presence, shown
    with suppress(Refusal, *DISCORD_TROUBLE):
        for _ in range(MOST_REFILLS):
            known = {row.user: row.name for row in board.rows} | dict.fromkeys(board.absentees)
            others = [user for user in known if user != reply.player.id]
            found = await presence.look_up(guild, others) if guild else {}
            if not (news := {user: name for user, name in found.items() if name != known[user]}):
                break
            await casino.bank.write(reply.server, standings.note_presence, news)
            board = await _read(casino, reply, board.query)
        if board.rows != shown.rows and presence.showing.get(message) == reply.interaction.id:
            await reply.correct(message, _panel(board, reply.player))
    if presence.showing.get(message) == reply.interaction.id:
        del presence.showing[message]


def _panel(board: Leaderboard, owner: Player) -> Panel:
    query, name = board.query, plain(owner.name)
    title = (
        plain(board.currency[:1].upper() + board.currency[1:])
        if query.board is Board.CHIPS
        else BOARDS[query.board]
    )
    span = f"Final standings of season {board.season}" if board.final else PERIODS[query.period]
    rows = [_line(query.board, row, _MEDALS.get(row.rank, "")) for row in board.rows] or [
        "Nobody is ranked yet."
    ]
    if board.own:
        own = f"{name}, you are **#{board.own.rank:,}** of {board.size:,}, "
        own += f"with {_score(query.board, board.own.score)}."
    elif query.board is Board.SKILL:
        own = f"{name}, you are not ranked. It takes {FEWEST_DECISIONS} decisions, without hints or timeouts."
    else:
        own = f"{name}, you are not ranked here." + " Play a round to get on the board." * (not board.final)
    pages = max(-(-board.size // PAGE_SIZE), 1)
    prefix = route("board", owner.id, query.board, query.period, query.season)
    parts = [
        text(f"## 🏆 {title}", f"-# {span} · page {query.page + 1:,} of {pages:,}", *rows),
        divider(),
        text(own),
        select(
            route(prefix, "board"), {key.value: label for key, label in BOARDS.items()}, chosen=query.board
        ),
    ]
    if query.board is not Board.CHIPS and not board.final:
        periods = {key.value: label for key, label in PERIODS.items()}
        parts.append(select(route(prefix, "period"), periods, chosen=query.period))
    parts.append(
        pager(route(prefix, "page"), query.page, more=query.page + 1 < pages, back="Previous", on="Next")
    )
    return Panel(*parts, colour=GOLD)


def _line(board: Board, row: Standing, medal: str) -> str:
    # In bold, the number does not start a list, which Discord would count up through a tie.
    name = name_or_mention(row.user, row.name)
    return f"**{row.rank:,}.** {name} · {_score(board, row.score)} {medal}".strip()


def _score(board: Board, score: int) -> str:
    match board:
        case Board.CHIPS | Board.BIGGEST_WIN:
            return chips(score)
        case Board.PROFIT:
            return signed(score)
        case Board.HANDS_WON:
            return plural(score, "hand")
        case Board.BLACKJACKS:
            return plural(score, "blackjack")
        case Board.STREAK:
            return f"{score:,} in a row"
        case Board.SKILL:
            return f"{score / 100:.1f}% right"
