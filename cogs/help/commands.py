"""`/help`."""

import discord

from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from cogs.help.pages import show_page


class HelpCog(FeatureCog):
    routes = (show_page,)

    @command(msg("How to play, and every command."), name="help")
    async def show_help(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply:
            await show_page(self.casino, reply, "play")
