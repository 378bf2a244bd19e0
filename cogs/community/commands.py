"""`/champions` and `/shop`."""

from typing import Any

import discord

from bot.messages import msg
from bot.ui.feature import Feature, command
from cogs.community import fame, lobby, shop, snags


class Community(Feature):
    routes = (*fame.ROUTES, *lobby.ROUTES, *shop.ROUTES)

    @command(msg("The hall of fame: who won each week, month, season and tournament."))
    async def champions(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await fame.open_hall(self.casino, reply)

    @command(msg("Spend your winnings on roles."), name="shop")
    async def show_shop(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await shop.show_window(self.casino, reply)

    @Feature.listener()
    async def on_app_command_completion(self, interaction: discord.Interaction, _: Any) -> None:
        await snags.tell_an_admin(self.casino, interaction)
