"""The real `DiscordPort`: a server's members, roles and channels, and whether it can be reached."""

import logging
import zlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

import discord

from bot.features.discord_port import DiscordPort, Obstacle
from bot.place import Place, Requester
from bot.text.messages import Message, msg
from bot.ui.discord_internals import Rendered
from bot.ui.errors import (
    DISCORD_ERRORS,
    THREAD_ARCHIVED,
    UNKNOWN_CHANNEL,
    UNKNOWN_MEMBER,
    UNKNOWN_MESSAGE,
    UNKNOWN_ROLE,
    UNKNOWN_USER,
    code_of,
    is_final,
)
from bot.ui.layout import Renderers
from bot.ui.limits import RequestPacer
from bot.ui.painter import Painter, can_attach_in
from bot.ui.presence import Presence
from bot.ui.reply import Files, pinging, uploads
from bot.ui.roles import objection_to, out_of_reach
from bot.ui.translation import Localizers

log = logging.getLogger(__name__)

CLOCK_SLACK_SECONDS = 60  # between this machine and Discord
_GONE: dict[int | None, Obstacle] = {
    UNKNOWN_CHANNEL: Obstacle.CHANNEL_GONE,
    UNKNOWN_MESSAGE: Obstacle.MESSAGE_GONE,
    THREAD_ARCHIVED: Obstacle.MESSAGE_GONE,  # It takes a new message to open it again.
    UNKNOWN_ROLE: Obstacle.ROLE_GONE,
    UNKNOWN_MEMBER: Obstacle.MEMBER_GONE,
    UNKNOWN_USER: Obstacle.MEMBER_GONE,
}
_GIVEN, _TAKEN = msg("Won or bought in the casino"), msg("No longer held in the casino")

Postable = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


def can_post_in(channel: Postable) -> bool:
    held = channel.permissions_for(channel.guild.me)
    may_send = held.send_messages_in_threads if isinstance(channel, discord.Thread) else held.send_messages
    return held.view_channel and may_send


def container_id_for(key: str) -> int:
    """The id for a post's container, by which `_find_post` recognises the post."""
    return zlib.crc32(key.encode()) >> 1


class LiveDiscordPort(DiscordPort):
    def __init__(
        self,
        client: discord.Client,
        renderers: Renderers,
        localizers: Localizers,
        pacer: RequestPacer,
        presence: Presence,
        painter: Painter,
    ) -> None:
        self.connected: dict[int, bool] = {}  # by shard, once it has connected
        self._client = client
        self._renderers = renderers
        self._localizers = localizers
        self._pacer = pacer
        self._presence = presence
        self._painter = painter

    def is_reachable(self, server: int) -> bool:
        guild = self._client.get_guild(server)
        if guild and guild.unavailable:
            return False
        return self.connected.get((server >> 22) % (self._client.shard_count or 1), True)

    def is_in(self, bot: int, server: int) -> bool | None:
        """Discord also lists a server that is having an outage, so that counts as being in it."""
        client = self._client
        if bot != client.application_id or not client.is_ready() or not all(self.connected.values()):
            return None
        return client.get_guild(server) is not None

    async def look_up(
        self, server: int, users: Iterable[int], *, fresh: bool = False
    ) -> dict[int, str | None]:
        guild = self._client.get_guild(server)
        return await self._presence.look_up(guild, users, fresh=fresh) if guild else {}

    async def give_role(self, server: int, user: int, role: int, admin: int) -> Obstacle | None:
        found = self._role_in_reach(server, role)
        if isinstance(found, Obstacle):
            return found
        await self._pacer.wait(server)
        try:
            offering = await found.guild.fetch_member(admin)
        except DISCORD_ERRORS as error:
            return Obstacle.BEYOND_THE_ADMIN if is_final(error) else Obstacle.NO_ANSWER
        reason = await self._for_the_audit_log(server, _GIVEN)
        await self._pacer.wait(server)
        if objection := objection_to(found, offering):
            return objection
        try:
            await self._client.http.add_role(server, user, role, reason=reason)
        except DISCORD_ERRORS as error:
            return _obstacle(error, Obstacle.ROLE_REFUSED)
        return None

    async def take_role(self, server: int, user: int, role: int) -> Obstacle | None:
        found = self._role_in_reach(server, role)
        if isinstance(found, Obstacle):
            return found
        reason = await self._for_the_audit_log(server, _TAKEN)
        await self._pacer.wait(server)
        try:
            await self._client.http.remove_role(server, user, role, reason=reason)
        except DISCORD_ERRORS as error:
            return _obstacle(error, Obstacle.ROLE_REFUSED)
        return None

    async def post(
        self, server: int, channel: int, content: object, key: str, tried_at: int = 0
    ) -> int | Obstacle:
        """A nonce stops a duplicate for a few minutes. After that, the post is found by its container id."""
        if not (guild := self._client.get_guild(server)):
            return Obstacle.NOT_INVITED
        if guild.unavailable:
            return Obstacle.NO_ANSWER
        mark = container_id_for(key)
        try:
            if not (found := guild.get_channel_or_thread(channel)):
                await self._pacer.wait(server)
                found = await guild.fetch_channel(channel)  # An archived thread is not in the cache.
            if not isinstance(found, Postable) or not can_post_in(found):
                return Obstacle.CANNOT_POST
            parent = found.parent_id if isinstance(found, discord.Thread) else 0
            localizer = await self._localizers.in_public(Place(server, channel, parent))
            if tried_at and (message := await self._find_post(found, mark, tried_at)):
                return message
            panel = self._renderers[type(content)](content)
            files: Files = {}
            if can_attach_in(found):
                panel, files = await self._painter.paint(panel, localizer, Requester(server))
            rendered = Rendered(panel.render(localizer) | {"id": mark})
            await self._pacer.wait(server)
            return (await found.send(view=rendered, files=uploads(files), nonce=f"{server:x}n{mark:x}")).id
        except DISCORD_ERRORS as error:
            return _obstacle(error, Obstacle.CANNOT_POST)

    async def edit(self, place: Place, message: int, content: object) -> Obstacle | None:
        rendered = Rendered(
            self._renderers[type(content)](content).render(await self._localizers.in_public(place))
        )
        await self._pacer.wait(place.server)
        try:
            posted = self._client.get_partial_messageable(place.channel).get_partial_message(message)
            await posted.edit(view=rendered, allowed_mentions=discord.AllowedMentions.none())
        except DISCORD_ERRORS as error:
            return _obstacle(error, Obstacle.CANNOT_POST)
        return None

    async def ping(self, place: Place, words: Message, users: list[int]) -> None:
        content = (await self._localizers.in_public(place)).say(words)
        await self._pacer.wait(place.server)
        with suppress(*DISCORD_ERRORS):
            await self._client.get_partial_messageable(place.channel).send(
                content, allowed_mentions=pinging(users)
            )

    async def _find_post(self, channel: Postable, mark: int, tried_at: int) -> int:
        dealer = channel.guild.me
        if not channel.permissions_for(dealer).read_message_history:
            return 0
        await self._pacer.wait(channel.guild.id)
        since = datetime.fromtimestamp(tried_at - CLOCK_SLACK_SECONDS, UTC)
        by_mark = {
            part.id: message.id
            async for message in channel.history(after=since, limit=100)
            if message.author.id == dealer.id
            for part in message.components
            if isinstance(part, discord.Container)
        }
        return by_mark.get(mark, 0)

    def _role_in_reach(self, server: int, role_id: int) -> discord.Role | Obstacle:
        if not (guild := self._client.get_guild(server)):
            return Obstacle.NOT_INVITED
        if guild.unavailable:  # Its roles are not known, which does not mean that they are gone.
            return Obstacle.NO_ANSWER
        if not (role := guild.get_role(role_id)):
            return Obstacle.ROLE_GONE
        return out_of_reach(role) or role

    async def _for_the_audit_log(self, server: int, reason: Message) -> str:
        return (await self._localizers.in_public(Place(server, 0))).label(reason)


def _obstacle(error: Exception, refused: Obstacle) -> Obstacle:
    log.warning("Discord did not take a post or a change of role: %r", error)
    return _GONE.get(code_of(error), refused) if is_final(error) else Obstacle.NO_ANSWER
