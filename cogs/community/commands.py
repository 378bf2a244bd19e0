"""`/champions` and `/shop`."""

from typing import Any

import discord

from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from cogs.community import admin_alerts, hall_of_fame, lobby, shop


class CommunityCog(FeatureCog):
    routes = (*hall_of_fame.ROUTES, *lobby.ROUTES, *shop.ROUTES)

    @command(msg("The hall of fame: who won each week, month, season and tournament."))
    async def champions(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await hall_of_fame.open_hall(self.casino, reply)

    @command(msg("Spend your winnings on roles."), name="shop")
    async def show_shop(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await shop.show_window(self.casino, reply)

    @FeatureCog.listener()
    async def on_app_command_completion(self, interaction: discord.Interaction, _: Any) -> None:
        await admin_alerts.tell_an_admin(self.casino, interaction)
