"""The table, and the commands that explain it."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.refusal import Refusal
from bot.ui import coach, fair, help, table
from bot.ui.casino import Casino
from bot.ui.reply import place_of


class Play(commands.Cog):
    def __init__(self, bot: commands.AutoShardedBot, casino: Casino) -> None:
        self._bot = bot
        self._casino = casino

    @app_commands.command(description="Take a seat and bet, or show this channel's table.")
    @app_commands.describe(bet="250, 2.5k, half, 25%, min, max or all")
    async def blackjack(self, interaction: discord.Interaction, bet: str | None = None) -> None:
        async with self._casino.answering(interaction, public=True) as reply:
            await table.sit(self._casino, reply, bet)

    @blackjack.autocomplete("bet")
    async def _suggest_bets(
        self, interaction: discord.Interaction, typed: str
    ) -> list[app_commands.Choice[str]]:
        try:
            choices = await table.bet_choices(self._casino, place_of(interaction), interaction.user.id, typed)
        except Refusal:
            return []
        return [app_commands.Choice(name=label, value=value) for label, value in choices]

    @app_commands.command(description="This table's rules in plain words, and the house edge.")
    async def rules(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await coach.show_rules(self._casino, reply)

    @app_commands.command(description="The basic strategy chart for this table's rules.")
    async def strategy(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await coach.show_strategy(self._casino, reply)

    @app_commands.command(description="A private strategy drill, with no chips at stake.")
    async def practice(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await coach.practise(self._casino, reply)

    @app_commands.command(name="fair", description="Check that the shuffles are fair.")
    @app_commands.describe(words="Your own words, to add to the next shoe's salt")
    async def fair_shuffles(
        self,
        interaction: discord.Interaction,
        words: app_commands.Range[str, 1, fair.LONGEST_WORDS] | None = None,
    ) -> None:
        async with self._casino.answering(interaction) as reply:
            await fair.show(self._casino, reply, words=words)

    @app_commands.command(name="help", description="How to play, and every command.")
    async def show_help(self, interaction: discord.Interaction) -> None:
        async with self._casino.answering(interaction) as reply:
            await help.show(reply, self._bot.tree)
