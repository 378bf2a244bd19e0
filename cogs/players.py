"""A member's chips, standing and data."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.records.standings import Board, Period, Query
from bot.ui import history, leaderboard, privacy, stats, wallet
from bot.ui.casino import Casino


class Players(commands.Cog):
    def __init__(self, casino: Casino) -> None:
        self._casino = casino

    @app_commands.command(description="How many chips you, or another member, have.")
    @app_commands.describe(member="Whose balance; your own if left out")
    async def balance(self, interaction: discord.Interaction, member: discord.User | None = None) -> None:
        async with self._casino.answering(interaction) as reply:
            await wallet.show_balance(self._casino, reply, member or interaction.user)

    @app_commands.command(description="Collect today's free chips.")
    async def daily(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await wallet.claim_daily(self._casino, reply)

    @app_commands.command(description="Give some of your chips to another member.")
    @app_commands.describe(member="Who gets them", amount="250, 1k, half or 25%")
    async def give(self, interaction: discord.Interaction, member: discord.User, amount: str) -> None:
        async with self._casino.answering(interaction, public=True) as reply:
            await wallet.give(self._casino, reply, member, amount)

    @app_commands.command(name="leaderboard", description="The server's best players, and your own rank.")
    @app_commands.describe(by="What to rank by", period="Over what time", season="A past season's number")
    @app_commands.choices(
        by=[
            app_commands.Choice(name=label, value=board.value) for board, label in leaderboard.BOARDS.items()
        ],
        period=[
            app_commands.Choice(name=label, value=span.value) for span, label in leaderboard.PERIODS.items()
        ],
    )
    async def show_leaderboard(
        self,
        interaction: discord.Interaction,
        by: str | None = None,
        period: str = "season",
        season: app_commands.Range[int, 1, 1_000_000] | None = None,
    ) -> None:
        # Chips have no week or month, so a period alone asks for profit.
        board = Board(by) if by else Board.CHIPS if period == Period.SEASON else Board.PROFIT
        async with self._casino.answering(interaction, public=True) as reply:
            await leaderboard.show(self._casino, reply, Query(board, Period(period), season or 0))

    @app_commands.command(name="stats", description="This season's record, with a chart of the bankroll.")
    @app_commands.describe(member="Whose record; your own if left out")
    async def show_stats(self, interaction: discord.Interaction, member: discord.User | None = None) -> None:
        async with self._casino.answering(interaction, public=True) as reply:
            await stats.show(self._casino, reply, member or interaction.user)

    @app_commands.command(name="history", description="Your past rounds: every card, decision and payout.")
    async def show_history(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await history.show_page(self._casino, reply)

    @app_commands.command(name="privacy", description="Download or delete your data, or take a break.")
    async def show_privacy(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await privacy.on_click(self._casino, reply)
