"""`/history`: a member's past rounds, newest first or by what their mistakes cost."""

from bot.features.records import stats
from bot.features.records.grader import Grader
from bot.store.queries.history import Play
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.layout import Panel, pager, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.records import past_round

PAGE_SIZE = 8


@route("history:{page}")
async def show_page(casino: Casino, reply: Reply, page: int) -> None:
    await casino.core.service(Grader).catch_up(reply.server)
    season, plays = await casino.bank.read(
        reply.server, stats.past_rounds, reply.player.id, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    more, plays = len(plays) > PAGE_SIZE, plays[:PAGE_SIZE]
    if not plays:
        await reply.show(Panel(text(msg("You have no rounds here yet. `/blackjack bet:100` starts one."))))
        return
    plays = await casino.core.service(Grader).review(reply.requester, plays)
    await reply.show(
        Panel(
            text(msg("## Your rounds"), *(_summary(play, season) for play in plays)),
            past_round.menu(show_round.id(page), plays, season),
            pager(show_page.id, page, more=more),
        )
    )


@route("round:{page}")
async def show_round(casino: Casino, reply: Reply, page: int) -> None:
    await past_round.show_chosen(casino, reply, reply.player.id, show_page.id(page))


@route("costliest")
async def open_costliest(casino: Casino, reply: Reply) -> None:
    """Whoever presses the button sees their own mistakes, in private."""
    await reply.send(await _costliest(casino, reply, 0))


@route("costliest:{page}")
async def show_costliest(casino: Casino, reply: Reply, page: int) -> None:
    await reply.update(await _costliest(casino, reply, page))


@route("costliest:{page}:round")
async def show_costly_round(casino: Casino, reply: Reply, page: int) -> None:
    await past_round.show_chosen(casino, reply, reply.player.id, show_costliest.id(page))


async def _costliest(casino: Casino, reply: Reply, page: int) -> Panel:
    await casino.core.service(Grader).catch_up(reply.server)
    season, plays = await casino.bank.read(
        reply.server, stats.costliest_rounds, reply.player.id, page * PAGE_SIZE, PAGE_SIZE + 1
    )
    more, plays = len(plays) > PAGE_SIZE, plays[:PAGE_SIZE]
    if not plays:
        return Panel(text(msg("You have no mistakes to look back on this season.")))
    return Panel(
        text(
            msg("## Your costliest mistakes"),
            small(msg("A cost is what the move gives up on average, whatever the cards then did.")),
            *(_summary(play, season) for play in plays),
        ),
        past_round.menu(show_costly_round.id(page), plays, season),
        pager(show_costliest.id, page, more=more, by_date=False) if page or more else None,
    )


def _summary(play: Play, this_season: int) -> Message:
    line = layout(
        "**{title}** · {hands} · **{net:signed}**",
        title=past_round.title(play, this_season),
        hands=past_round.hands(play),
        net=play.net,
    )
    box = play.round.boxes[play.box]
    sides = (
        msg("side bets {net:signed}", net=sum(each.net for each in box.side_bets)) if box.side_bets else None
    )
    details = dotted(
        msg("bet {bet:chips}", bet=box.bet),
        sides,
        layout("{at:when}", at=play.at),
        _mistakes(play),
        past_round.credit(play.gain) if play.gain else None,
        _timeout(play),
    )
    return joined("\n", line, small(details))


def _mistakes(play: Play) -> Message | None:
    if not play.mistakes:
        return None
    return plural(
        "⚠️ {count} mistake, costing {cost:chips}",
        "⚠️ {count} mistakes, costing {cost:chips}",
        count=play.mistakes,
        cost=play.cost or 0,
    )


def _timeout(play: Play) -> Message | None:
    if play.timeout_cost:
        return msg("⏱️ timed out, costing {cost:chips}", cost=play.timeout_cost)
    if any(decision.timed_out and decision.box == play.box for decision in play.round.decisions):
        return msg("⏱️ timed out")
    return None
