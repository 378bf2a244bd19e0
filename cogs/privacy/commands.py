"""`/privacy`."""

import discord

from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from cogs.privacy import pages


class PrivacyCog(FeatureCog):
    routes = pages.ROUTES

    @command(msg("Download or delete your data, or take a break."))
    async def privacy(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await pages.show_menu(self.casino, reply)
