"""`/rules`, `/strategy` and `/practice`."""

import discord

from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from bot.ui.router import routes_in
from cogs.coach import practice
from cogs.coach.rules import show_rules
from cogs.coach.strategy import show_strategy


class CoachCog(FeatureCog):
    routes = routes_in(practice)

    @command(msg("This table's rules in plain words, and the house edge."))
    async def rules(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await show_rules(self.casino, reply)

    @command(msg("The basic strategy chart for this table's rules."))
    async def strategy(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await show_strategy(self.casino, reply)

    @command(msg("A private strategy drill, with nothing at stake."))
    async def practice(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await practice.practise(self.casino, reply)
