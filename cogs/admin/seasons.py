"""Ending a season by hand."""

import discord
from discord import ButtonStyle

from bot.text.messages import joined, msg
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog, command
from bot.ui.layout import RED, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from cogs.records.leaderboard import check_leaders


@route("season:{season}", for_admins=True)
async def end_season(casino: Casino, reply: Reply, season: int) -> None:
    await _end(casino, reply, season, keep_wallets=False)


@route("season:{season}:wallets", for_admins=True)
async def end_keeping_wallets(casino: Casino, reply: Reply, season: int) -> None:
    await _end(casino, reply, season, keep_wallets=True)


async def _end(casino: Casino, reply: Reply, season: int, *, keep_wallets: bool) -> None:
    await casino.table_admin.end_season(reply.server, reply.player.id, season, keep_wallets)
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


ROUTES = (end_season, end_keeping_wallets, keep_season, dismiss_prompt)


class SeasonCommands(FeatureCog):
    @command(msg("Keep the final standings, and begin a new season."), name="end-season")
    async def ask_to_end_season(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            season, keep_wallets = await self.casino.bank.read(
                reply.server, lambda books: (books.season, books.terms.community.keep_wallets)
            )
            closing = msg("Every table closes: open hands stand and settle, and undealt bets go back.")
            wallets = msg(
                "The final standings are kept, and everybody starts again with the starting {currency}."
            )
            if keep_wallets:
                wallets = msg("The final standings are kept, and everybody keeps their {currency}.")
            warning = joined(" ", closing, wallets, msg("This cannot be undone."))
            ending = end_keeping_wallets if keep_wallets else end_season
            buttons = row(
                button(msg("Yes, end the season"), ending.id(season), ButtonStyle.danger),
                button(msg("Cancel"), keep_season.id(season)),
            )
            question = msg("### End season {season}?", season=season)
            await reply.send(Panel(text(question, warning), buttons, colour=RED))
            self.casino.tasks.start(check_leaders(self.casino, reply))
