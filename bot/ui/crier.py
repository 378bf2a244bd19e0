"""Posting each announcement once.

An announcement is marked as tried before it is sent, and removed after. One that is found still marked may
have got through, so the channel is searched for it: its container's id is the announcement's. Its nonce
covers a channel whose history the bot may not read, but only for the few minutes that Discord keeps one.
"""

import logging
import zlib
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import discord

from bot.bank.agenda import Agenda
from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.bank.events import Event
from bot.bank.stored import Announcement
from bot.community.announcements import PostAnnouncements
from bot.store import announcements
from bot.store.announcements import Waiting
from bot.ui.layout import Panel
from bot.ui.limits import Pacer
from bot.ui.shortcut import Rendered
from bot.ui.translation import Voices
from bot.ui.trouble import DISCORD_TROUBLE, INVALID_PAYLOAD, code_of, is_final

log = logging.getLogger(__name__)

# It is given the announcement just before that is posted, and returns None if it no longer holds.
Drawing = Callable[[Books, Any], Panel | None]

RETRY_SECONDS = 60
CLOCKS_DIFFER_SECONDS = 5 * 60  # at most, between this machine and Discord
MOST_MESSAGES_SEARCHED = 300


class ChannelRefused(Event, frozen=True):
    """Discord will not take an announcement there, so it was dropped."""

    channel: int
    code: int


class _Post(NamedTuple):
    waiting: Waiting
    channel: int
    panel: Panel


class Crier:
    def __init__(
        self, client: discord.Client, bank: Bank, agenda: Agenda, voices: Voices, pacer: Pacer
    ) -> None:
        self._client = client
        self._bank = bank
        self._voices = voices
        self._pacer = pacer
        self._drawings: dict[str, Drawing] = {}  # by kind
        agenda.handle(PostAnnouncements, self._post_oldest)

    def add(self, drawings: Mapping[type[Announcement], Drawing]) -> None:
        self._drawings |= {announcement.kind: draw for announcement, draw in drawings.items()}

    async def _post_oldest(self, server: int, _: PostAnnouncements) -> int | None:
        post = await self._bank.write(server, self._take_oldest)
        if post is None:
            return None
        refusal = None
        try:
            if not (post.waiting.tried_at and await self._is_posted(server, post.waiting)):
                await self._send(server, post)
        except DISCORD_TROUBLE as trouble:
            if not is_final(trouble):
                log.warning("An announcement is tried again in %d seconds: %r", RETRY_SECONDS, trouble)
                return int(self._bank.clock()) + RETRY_SECONDS
            is_bug = code_of(trouble) == INVALID_PAYLOAD
            log.log(logging.ERROR if is_bug else logging.WARNING, "An announcement was refused: %r", trouble)
            refusal = None if is_bug else ChannelRefused(server, post.channel, code_of(trouble) or 0)
        more = await self._bank.write(server, _finish, post.waiting, refusal)
        return int(self._bank.clock()) if more else None

    def _take_oldest(self, books: Books) -> _Post | None:
        """Any that come before it and no longer hold are dropped."""
        while waiting := announcements.oldest(books.tx, books.server):
            channel = waiting.channel or books.terms.community.announcements
            if channel and not 0 < waiting.expires_at <= books.now and (panel := self._draw(books, waiting)):
                announcements.mark_tried(books.tx, waiting.id, waiting.tried_at or books.now, channel)
                return _Post(waiting, channel, panel)
            announcements.remove(books.tx, waiting.id)
        return None

    def _draw(self, books: Books, waiting: Waiting) -> Panel | None:
        return self._drawings[waiting.kind](books, Announcement.from_row(waiting.kind, waiting.details))

    async def _is_posted(self, server: int, waiting: Waiting) -> bool:
        channel = self._client.get_partial_messageable(waiting.tried_in, guild_id=server)
        since = datetime.fromtimestamp(waiting.tried_at - CLOCKS_DIFFER_SECONDS, UTC)
        await self._pacer.wait_in_background()
        try:
            async for message in channel.history(after=since, limit=MOST_MESSAGES_SEARCHED):
                if message.author == self._client.user and _mark_on(message) == _mark(waiting):
                    return True
        except discord.HTTPException as trouble:
            if not is_final(trouble):
                raise
        return False

    async def _send(self, server: int, post: _Post) -> None:
        mark = _mark(post.waiting)
        container = post.panel.render(await self._voices.in_server(server)) | {"id": mark}
        await self._pacer.wait_in_background()
        channel = self._client.get_partial_messageable(post.channel, guild_id=server)
        await channel.send(view=Rendered(container), nonce=f"a{post.waiting.id:x}.{mark:x}")


def _mark(waiting: Waiting) -> int:
    """A component's id has 31 bits. The time is in it, since a restored backup hands out ids again."""
    return zlib.crc32(f"{waiting.id} {waiting.at}".encode()) >> 2 | 1 << 30


def _mark_on(message: discord.Message) -> int | None:
    return getattr(message.components[0], "id", None) if message.components else None


def _finish(books: Books, waiting: Waiting, refusal: ChannelRefused | None) -> bool:
    """Whether more are waiting."""
    announcements.remove(books.tx, waiting.id)
    if refusal:
        books.note(refusal)
    return announcements.oldest(books.tx, books.server) is not None
