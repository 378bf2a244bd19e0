import discord

from bot.features.privacy.removed_servers import RemovedServers
from bot.text.messages import msg
from bot.ui.cog import FeatureCog, command
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.privacy import pages


class PrivacyCog(FeatureCog):
    routes = routes_in(pages)

    @command(msg("Download or delete your data, or take a break."))
    async def privacy(self, reply: Reply) -> None:
        await pages.show_menu(self.casino, reply)

    @FeatureCog.listener("on_guild_join")
    @FeatureCog.listener("on_guild_available")
    async def keep_server(self, guild: discord.Guild) -> None:
        await self.casino.core.service(RemovedServers).on_join(guild.id)

    @FeatureCog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Fires on a kick, a ban or a deleted server, but not on an outage or at a start."""
        if not guild.unavailable:  # The bot cannot be sure of a server that it could not see.
            await self.casino.core.service(RemovedServers).on_removal(
                self.casino.ui.client.application_id or 0, guild.id
            )
