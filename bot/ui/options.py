"""Types for command options, where discord.py's own do not work."""

from typing import Any

import discord
from discord import ChannelType, app_commands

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
