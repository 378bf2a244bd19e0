"""The one message that the bot posts on joining a server."""

from contextlib import suppress

import discord
from discord import ButtonStyle

from bot.bank.books import Books
from bot.store.queries import ledger, lobbies
from bot.text.messages import msg
from bot.text.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog
from bot.ui.discord_port import can_post_in
from bot.ui.layout import Panel, Renderers, button, row, text, with_emoji
from bot.ui.reply import Reply
from bot.ui.router import route
from cogs.admin.setup import ask_for_the_language
from cogs.community.lobby import to_the_table


class Greeting:
    """It says the same in every server."""


@route("setup:start", for_admins=True)
async def start_setting_up(casino: Casino, reply: Reply) -> None:
    await ask_for_the_language(casino, reply)


def greeting(_: Greeting) -> Panel:
    return Panel(
        text(
            msg("## ♦️ The dealer is here"),
            msg("Beat the dealer without going over 21. It is all play money."),
            msg("Press **Play**, or type `/blackjack`. **Set up** is for admins, and takes a minute."),
        ),
        row(
            with_emoji("🃏", button(msg("Play"), to_the_table.id(), ButtonStyle.primary)),
            button(msg("Set up"), start_setting_up.id()),
        ),
    )


async def greet(casino: Casino, guild: discord.Guild) -> None:
    if not (channel := _where_to_greet(guild)):
        return
    if await casino.bank.read(guild.id, _is_new):
        # Discord can announce one join twice, so look for a greeting since then.
        joined_at = int(guild.me.joined_at.timestamp()) if guild.me.joined_at else 0
        await casino.core.discord.post(guild.id, channel.id, Greeting(), "greeting", joined_at)


def _is_new(books: Books) -> bool:
    """A server that invites the bot back already knows where to start."""
    return not lobbies.load(books.tx, books.server) and not ledger.has_wallets(
        books.tx, books.server, books.season
    )


def _where_to_greet(guild: discord.Guild) -> discord.TextChannel | None:
    """Prefer a channel where everybody chats to one for rules or staff, and then the system channel."""

    def rank(channel: discord.TextChannel) -> tuple[bool, bool]:
        return channel.permissions_for(guild.default_role).send_messages, channel == guild.system_channel

    return max(filter(can_post_in, guild.text_channels), key=rank, default=None)


class Greeter(FeatureCog):
    def renderers(self) -> Renderers:
        return {Greeting: greeting}

    @FeatureCog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        with suppress(Refusal):  # The database is failing, or the server is being erased.
            await greet(self.casino, guild)
