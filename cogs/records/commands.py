"""`/leaderboard`, `/stats` and `/history`."""

import discord
from discord import app_commands

from bot.features.records.boards import CHALLENGE, CHIPS, PROFIT
from bot.features.records.standings import Period, Query
from bot.text.messages import msg
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog, choices, command, describe
from bot.ui.reply import Reply, human
from bot.ui.router import routes_in
from cogs.records import badges, history, leaderboard, stats


class RecordsCog(FeatureCog):
    routes = routes_in(leaderboard, history, badges, stats)

    def __init__(self, casino: Casino) -> None:
        super().__init__(casino)
        choices(by=leaderboard.titles(casino))(self.show_leaderboard)

    @command(msg("The server's best players, and your own rank."), name="leaderboard", public=True)
    @describe(by=msg("What to rank by"), period=msg("Over what time"), season=msg("A past season's number"))
    @choices(period=leaderboard.PERIODS)
    async def show_leaderboard(
        self,
        reply: Reply,
        by: str | None = None,
        period: str | None = None,
        season: app_commands.Range[int, 1, 1_000_000] | None = None,
    ) -> None:
        period = period or (Period.TODAY if by == CHALLENGE.key and not season else Period.SEASON)
        # Chips have no week or month, so a period alone asks for profit. Only the challenge has a day.
        usual = {Period.SEASON: CHIPS, Period.TODAY: CHALLENGE}.get(Period(period), PROFIT)
        query = Query(leaderboard.board_named(self.casino, by or usual.key), Period(period), season or 0)
        await leaderboard.show(self.casino, reply, query, reply.player.id)

    @command(
        msg("This season's record, with a chart of the result from play, and badges."),
        name="stats",
        public=True,
    )
    @describe(member=msg("Whose record; your own if left out"))
    async def show_stats(self, reply: Reply, member: discord.User | None = None) -> None:
        await stats.show(self.casino, reply, human(member or reply.interaction.user))

    @command(msg("Your past rounds: every card, decision and payout."), name="history")
    async def show_history(self, reply: Reply) -> None:
        await history.show_page(self.casino, reply, 0)
