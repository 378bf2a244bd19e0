"""`/champions` and `/shop`."""

from contextlib import suppress
from typing import Any

import discord

from bot.features.community.lobby import Lobby
from bot.features.community.news import Post
from bot.text.messages import msg
from bot.text.refusal import Refusal
from bot.ui.cog import FeatureCog, command
from bot.ui.layout import Renderers
from bot.ui.reply import Reply
from bot.ui.router import routes_in
from cogs.community import admin_alerts, felts, hall_of_fame, lobby, news, shop


class CommunityCog(FeatureCog):
    routes = routes_in(felts, hall_of_fame, lobby, shop)

    def renderers(self) -> Renderers:
        every_cogs = self.casino.ui.renderers  # Other features have kinds of news too.
        return {Lobby: lobby.lobby, Post: lambda post: every_cogs[type(post.news)](post), **news.RENDERERS}

    @command(msg("The hall of fame: who won each week, month, season and tournament."))
    async def champions(self, reply: Reply) -> None:
        await hall_of_fame.open_hall(self.casino, reply)

    @command(msg("Spend your winnings on felts and roles."), name="shop")
    async def show_shop(self, reply: Reply) -> None:
        await shop.show_offers(self.casino, reply)

    @FeatureCog.listener()
    async def on_app_command_completion(self, interaction: discord.Interaction, _: Any) -> None:
        await admin_alerts.show_new_alerts(self.casino, interaction)

    @FeatureCog.listener("on_guild_channel_delete")
    @FeatureCog.listener("on_guild_role_delete")
    async def forget_deleted(self, deleted: discord.abc.GuildChannel | discord.Role) -> None:
        with suppress(Refusal):  # On an error, the deletion is noticed at the next use.
            await admin_alerts.forget_deleted_in(self.casino, deleted.guild)
