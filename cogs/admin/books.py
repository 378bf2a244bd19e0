"""The server's books as a whole: its tables, its totals, the log of changes and the season."""

import discord
from discord import ButtonStyle

from bot.bank import admin
from bot.bank.admin import House, LogLine
from bot.messages import Message, joined, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.feature import Feature, command
from bot.ui.layout import RED, Panel, button, pager, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.standings.leaderboard import check_leaders

PAGE_SIZE = 8


@route("log:{page}", for_admins=True)
async def show_log(casino: Casino, reply: Reply, page: int) -> None:
    changes = await casino.bank.read(reply.server, admin.log_lines, page * PAGE_SIZE, PAGE_SIZE + 1)
    lines = [_log_line(change) for change in changes[:PAGE_SIZE]] or [msg("Nothing has been changed yet.")]
    await reply.show(
        Panel(
            text(msg("## Changes by admins"), *lines), pager(show_log.id, page, more=len(changes) > PAGE_SIZE)
        )
    )


@route("season:{season}", for_admins=True)
async def end_season(casino: Casino, reply: Reply, season: int) -> None:
    await casino.pit_boss.end_season(reply.server, reply.player.id, season)
    news = msg(
        "Season {new} has begun. `/leaderboard season:{old:raw}` shows the final standings.",
        new=season + 1,
        old=season,
    )
    await reply.update(Panel(text(news)))


@route("season:{season}:keep", for_admins=True)
async def keep_season(casino: Casino, reply: Reply, season: int) -> None:
    current = await casino.bank.read(reply.server, lambda books: books.season)
    news = msg("Cancelled. Season {season} goes on.", season=current)
    if current != season:
        news = msg(
            "Season {season} has ended already, and that cannot be undone. This is season {current}.",
            season=season,
            current=current,
        )
    await reply.update(Panel(text(news)))


@route("season", for_admins=True)
async def dismiss_prompt(casino: Casino, reply: Reply) -> None:
    """The first release's Cancel, which does not say what season it was asked about."""
    current = await casino.bank.read(reply.server, lambda books: books.season)
    await reply.update(Panel(text(msg("That changed nothing. This is season {current}.", current=current))))


ROUTES = (show_log, end_season, keep_season, dismiss_prompt)


class BookCommands(Feature):
    @command(msg("Close this channel's tables, solo ones too. Open hands stand and settle."))
    async def close(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            in_use = await self.casino.pit_boss.close_tables(reply.place, reply.player.id)
            closed = plural("The table is closed.", "All {count} tables here are closed.", max(in_use, 1))
            settled = msg("Any open hands stood and settled, and any undealt bets went back.")
            await reply.say(joined(" ", closed, settled))

    @command(msg("The house's totals for this season."))
    async def house(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await reply.send(_house(await self.casino.bank.read_long(reply.server, admin.house)))

    @command(msg("What admins have changed, and who did it."))
    async def log(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await show_log(self.casino, reply, 0)

    @command(msg("Keep the final standings and reset all balances."), name="end-season")
    async def ask_to_end_season(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            season = await self.casino.bank.read(reply.server, lambda books: books.season)
            warning = msg(
                "Every table closes: open hands stand and settle, and undealt bets go back. The final "
                "standings are kept, and everybody starts again with the starting {currency}. "
                "This cannot be undone."
            )
            buttons = row(
                button(msg("Yes, end the season"), end_season.id(season), ButtonStyle.danger),
                button(msg("Cancel"), keep_season.id(season)),
            )
            question = msg("### End season {season}?", season=season)
            await reply.send(Panel(text(question, warning), buttons, colour=RED))
            self.casino.tasks.start(check_leaders(self.casino, reply))


def _house(house: House) -> Panel:
    hold = msg("({hold:.2%} of what was wagered)", hold=house.won / house.wagered) if house.wagered else None
    return Panel(
        text(
            msg("## The house in season {season}", season=house.season),
            plural(
                "{count} player placed {bets} and wagered {wagered:chips}.",
                "{count} players placed {bets} and wagered {wagered:chips}.",
                count=house.players,
                bets=plural("{count} bet", "{count} bets", count=house.bets),
                wagered=house.wagered,
            ),
            joined(" ", msg("The house's result: **{won:signed}**", won=house.won), hold),
            msg(
                "Handed out (starting {currency}, dailies, bailouts, grants, imports): **{issued:chips}**",
                issued=house.issued,
            ),
            msg(
                "In wallets: **{held:chips}** · on tables: **{staked:chips}**",
                held=house.in_wallets,
                staked=house.staked,
            ),
        )
    )


def _log_line(line: LogLine) -> Message:
    who = layout("- {at:date} {admin:member}", at=line.at, admin=line.admin)
    member = layout("{user:member}", user=line.member) if line.member else None
    reason = layout("{reason}", reason=line.reason) if line.reason else None
    effect = small(line.effect) if line.effect else None
    return joined("\n", joined(": ", dotted(who, line.what, member), reason), effect)
