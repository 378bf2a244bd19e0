"""`/stats`."""

import discord

from bot.chips import chips, signed
from bot.markup import plain
from bot.records.stats import Stats, stats
from bot.ui.casino import Casino
from bot.ui.layout import Panel, picture, text
from bot.ui.pictures.bankroll import describe_bankroll, draw_bankroll
from bot.ui.reply import Reply
from bot.ui.wallet import require_human
from bot.ui.wording import amount, plural


async def show(casino: Casino, reply: Reply, user: discord.User | discord.Member) -> None:
    require_human(user)
    await casino.grader.catch_up()
    found = await casino.bank.read(reply.server, stats, user.id)
    heading = (
        f"## {plain(user.display_name)}\n-# Season {found.season} · {amount(found.balance, found.currency)}"
    )
    if not found.bankroll:
        await reply.send(Panel(text(heading, "No rounds played this season yet.")), public=True)
        return
    chart = await casino.quick.run_for(reply.player.id, draw_bankroll, found.bankroll)
    panel = Panel(
        text(heading, *_record(found)),
        picture("bankroll.png", describe_bankroll(found.bankroll)),
        text("### Luck and skill", *_skill(found)),
    )
    await reply.send(panel, {"bankroll.png": chart}, public=True)


def _record(found: Stats) -> list[str]:
    totals = found.totals
    streak = f"{abs(totals.streak):,} {'won' if totals.streak >= 0 else 'lost'}"
    return [
        f"**{plural(totals.rounds, 'round')}** · net **{signed(totals.net)}**",
        f"Wagered {chips(totals.wagered)}",
        f"Wins {totals.wins:,} · pushes {totals.pushes:,} · losses {totals.losses:,}",
        f"Blackjacks {totals.blackjacks:,} · biggest win {chips(totals.biggest_win)}",
        f"Streak: {streak} · best {totals.best_streak:,} · worst {totals.worst_streak:,}",
    ]


def _skill(found: Stats) -> list[str]:
    totals, worth = found.totals, round(found.totals.worth)
    accuracy = "Accuracy: no decisions to grade yet"
    if totals.decisions:
        right = totals.decisions - totals.mistakes
        accuracy = f"Accuracy **{right / totals.decisions:.1%}** ({right:,} of {totals.decisions:,})"
    return [
        accuracy,
        f"Result **{signed(totals.net)}**",
        f"Play was worth **{signed(worth)}**",
        f"Luck **{signed(totals.net - worth)}**",
        "-# Worth is the average result of such play. "
        f"Mistakes and timeouts took {chips(totals.cost)} off it.",
    ]
