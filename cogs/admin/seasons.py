"""Ending a season by hand."""

from discord import ButtonStyle

from bot.bank.books import Books
from bot.text.messages import Message, joined, msg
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
    if await casino.bank.read(reply.server, _season_and_wallets) == (season, not keep_wallets):
        changed = msg("That has changed since you were asked, so nothing was done.")
        await reply.update(_prompt(season, not keep_wallets, changed))
        return
    await casino.core.table_admin.end_season(reply.server, reply.player.id, season, keep_wallets)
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


class SeasonCommands(FeatureCog):
    @command(msg("Keep the final standings, and begin a new season."), name="end-season")
    async def ask_to_end_season(self, reply: Reply) -> None:
        await reply.send(_prompt(*await self.casino.bank.read(reply.server, _season_and_wallets)))
        self.casino.core.tasks.start(check_leaders(self.casino, reply))


def _season_and_wallets(books: Books) -> tuple[int, bool]:
    return books.season, books.terms.community.keep_wallets


def _prompt(season: int, keep_wallets: bool, note: Message | None = None) -> Panel:
    """The confirmation. It always mentions tournaments, since one could be opened before the answer."""
    if keep_wallets:
        wallets = msg("The final standings are kept, and everybody keeps their {currency}.")
        tournaments = msg("Open tournaments go on.")
    else:
        wallets = msg(
            "The final standings are kept, and everybody starts again with the starting {currency}."
        )
        tournaments = msg("Any tournament with a buy-in is called off and refunded first.")
    closing = msg("Every table closes: open hands stand and settle, and undealt bets go back.")
    ending = end_keeping_wallets if keep_wallets else end_season
    return Panel(
        text(
            note,
            msg("### End season {season}?", season=season),
            joined(" ", closing, tournaments, wallets, msg("This cannot be undone.")),
        ),
        row(
            button(msg("Yes, end the season"), ending.id(season), ButtonStyle.danger),
            button(msg("Cancel"), keep_season.id(season)),
        ),
        colour=RED,
    )
