"""`/rules`, `/strategy` and `/practice`."""

import discord

from bot.messages import msg
from bot.ui.feature import Feature, command
from cogs.coach import pages


class Coach(Feature):
    routes = pages.ROUTES

    @command(msg("This table's rules in plain words, and the house edge."))
    async def rules(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await pages.show_rules(self.casino, reply)

    @command(msg("The basic strategy chart for this table's rules."))
    async def strategy(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await pages.show_strategy(self.casino, reply)

    @command(msg("A private strategy drill, with no {currency} at stake."))
    async def practice(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await pages.practise(self.casino, reply)
