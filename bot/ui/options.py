"""Options that several commands share."""

from typing import Any

import discord
from discord import ChannelType, app_commands

from bot.place import Place
from bot.text.messages import msg
from bot.ui.cog import T, describe
from bot.ui.reply import Reply

_Playable = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel


class _ChannelOption(app_commands.Transformer[Any]):
    """discord.py's forum type includes media channels, which Discord's schema lacks and a sync rejects."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[ChannelType]:
        return [ChannelType.text, ChannelType.news, ChannelType.forum, ChannelType.voice]

    async def transform(self, interaction: discord.Interaction, value: Any, /) -> _Playable:
        channel = value.resolve()
        if not isinstance(channel, _Playable):
            raise app_commands.TransformerError(value, self.type, self)
        return channel


Channel = app_commands.Transform[_Playable, _ChannelOption]


def describe_scope(callback: T) -> T:
    return describe(
        channel_only=msg("Only for this channel and its threads, not the whole server"),
        channel=msg("Only for that channel or forum, and its threads"),
    )(callback)


def scope_of(reply: Reply, channel: Channel | None, channel_only: bool) -> Place | None:
    """The channel that `describe_scope`'s options name, or None for the whole server."""
    if channel:
        return Place(reply.server, channel.id)
    return reply.place if channel_only else None
