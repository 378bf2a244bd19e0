"""The Discord server around the casino, as community life uses it: its members, roles and channels."""

import logging
import zlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

import discord

from bot.community.news import Post
from bot.community.venue import Obstacle
from bot.messages import Message, msg
from bot.ui.layout import Panel
from bot.ui.limits import Pacer
from bot.ui.presence import Presence
from bot.ui.roles import objection_to, out_of_reach
from bot.ui.shortcut import Rendered
from bot.ui.translation import Voices
from bot.ui.trouble import (
    DISCORD_TROUBLE,
    UNKNOWN_CHANNEL,
    UNKNOWN_MEMBER,
    UNKNOWN_ROLE,
    UNKNOWN_USER,
    code_of,
    is_final,
)

log = logging.getLogger(__name__)

CLOCK_SLACK_SECONDS = 60  # between this machine and Discord
_GONE: dict[int | None, Obstacle] = {
    UNKNOWN_CHANNEL: Obstacle.CHANNEL_GONE,
    UNKNOWN_ROLE: Obstacle.ROLE_GONE,
    UNKNOWN_MEMBER: Obstacle.MEMBER_GONE,
    UNKNOWN_USER: Obstacle.MEMBER_GONE,
}
_GIVEN, _TAKEN = msg("Won or bought in the casino"), msg("No longer held in the casino")

Postable = discord.TextChannel | discord.VoiceChannel


def can_post_in(channel: Postable) -> bool:
    held = channel.permissions_for(channel.guild.me)
    return held.view_channel and held.send_messages


class DiscordVenue:
    def __init__(
        self,
        client: discord.Client,
        draw: Callable[[Post], Panel],
        voices: Voices,
        pacer: Pacer,
        presence: Presence,
    ) -> None:
        self._client = client
        self._draw = draw
        self._voices = voices
        self._pacer = pacer
        self._presence = presence

    async def look_up(self, server: int, users: Iterable[int]) -> dict[int, str | None]:
        guild = self._client.get_guild(server)
        return await self._presence.look_up(guild, users) if guild else {}

    async def give_role(self, server: int, user: int, role: int, admin: int) -> Obstacle | None:
        found = self._role_in_reach(server, role)
        if isinstance(found, Obstacle):
            return found
        await self._pacer.wait(server)
        try:
            offering = await found.guild.fetch_member(admin)
        except DISCORD_TROUBLE as trouble:
            return Obstacle.BEYOND_THE_ADMIN if is_final(trouble) else Obstacle.NO_ANSWER
        reason = await self._for_the_audit_log(server, _GIVEN)
        await self._pacer.wait(server)
        if objection := objection_to(found, offering):
            return objection
        try:
            await self._client.http.add_role(server, user, role, reason=reason)
        except DISCORD_TROUBLE as trouble:
            return _obstacle(trouble, Obstacle.ROLE_REFUSED)
        return None

    async def take_role(self, server: int, user: int, role: int) -> Obstacle | None:
        found = self._role_in_reach(server, role)
        if isinstance(found, Obstacle):
            return found
        reason = await self._for_the_audit_log(server, _TAKEN)
        await self._pacer.wait(server)
        try:
            await self._client.http.remove_role(server, user, role, reason=reason)
        except DISCORD_TROUBLE as trouble:
            return _obstacle(trouble, Obstacle.ROLE_REFUSED)
        return None

    async def post(self, server: int, post: Post) -> Obstacle | None:
        return await self.post_panel(
            server, post.settings.announcements, self._draw(post), post.key, post.tried_at
        )

    async def post_panel(
        self, server: int, channel_id: int, panel: Panel, key: str, tried_at: int = 0
    ) -> Obstacle | None:
        """Discord takes a key once within a few minutes. For longer than that, the message carries a mark."""
        if not (guild := self._client.get_guild(server)):
            return Obstacle.NOT_INVITED
        if guild.unavailable:
            return Obstacle.NO_ANSWER
        if not (channel := guild.get_channel_or_thread(channel_id)):
            return Obstacle.CHANNEL_GONE
        if not isinstance(channel, Postable) or not can_post_in(channel):
            return Obstacle.CANNOT_POST
        mark = zlib.crc32(key.encode()) >> 1
        rendered = Rendered(panel.render(await self._voices.in_server(server)) | {"id": mark})
        try:
            if not (tried_at and await self._is_posted(channel, mark, tried_at)):
                await self._pacer.wait(server)
                await channel.send(view=rendered, nonce=f"{server:x}n{mark:x}")
        except DISCORD_TROUBLE as trouble:
            return _obstacle(trouble, Obstacle.CANNOT_POST)
        return None

    async def _is_posted(self, channel: Postable, mark: int, tried_at: int) -> bool:
        dealer = channel.guild.me
        if not channel.permissions_for(dealer).read_message_history:
            return False
        await self._pacer.wait(channel.guild.id)
        since = datetime.fromtimestamp(tried_at - CLOCK_SLACK_SECONDS, UTC)
        marks = [
            part.id
            async for message in channel.history(after=since, limit=100)
            if message.author.id == dealer.id
            for part in message.components
            if isinstance(part, discord.Container)
        ]
        return mark in marks

    def _role_in_reach(self, server: int, role_id: int) -> discord.Role | Obstacle:
        if not (guild := self._client.get_guild(server)):
            return Obstacle.NOT_INVITED
        if guild.unavailable:  # Its roles are not known, which does not mean that they are gone.
            return Obstacle.NO_ANSWER
        if not (role := guild.get_role(role_id)):
            return Obstacle.ROLE_GONE
        return out_of_reach(role) or role

    async def _for_the_audit_log(self, server: int, reason: Message) -> str:
        return (await self._voices.in_server(server)).label(reason)


def _obstacle(trouble: Exception, refused: Obstacle) -> Obstacle:
    log.warning("Discord did not take a post or a change of role: %r", trouble)
    return _GONE.get(code_of(trouble), refused) if is_final(trouble) else Obstacle.NO_ANSWER
