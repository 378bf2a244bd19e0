"""A table's message in a thread of its own where the bot may make one, or else in the channel."""

import logging

import discord

from bot.dealer.view import TableView
from bot.store.queries.postings import Posted
from bot.ui.errors import DISCORD_ERRORS, THREAD_ARCHIVED, is_final
from bot.ui.reply import Reply
from bot.ui.screens.channel import ChannelScreen
from bot.ui.screens.screen import Release, ScreenTools

log = logging.getLogger(__name__)

CHECK_SECONDS = 10  # between checks that the message still exists


class ThreadScreen(ChannelScreen):
    def __init__(self, tools: ScreenTools, release: Release, view: TableView, posted: Posted) -> None:
        super().__init__(tools, release, view, posted)
        self._shown_in = posted.shown_in
        self._was_posted = bool(posted.message)
        self._checked_at = tools.clock()

    def check(self) -> None:
        """Edit the message to see if it still exists, since the bot gets no event when one is deleted."""
        if self._tools.clock() >= self._checked_at + CHECK_SECONDS:
            self._checked_at = self._tools.clock()
            self._delivery.in_doubt = True
        self.refresh()

    def lose_thread(self, thread: int) -> None:
        """Move the table to the channel, if this was its thread."""
        if thread == self._shown_in != self.view.place.channel:
            self._lose(self.message)
            self._shown_in, self._copies = self.view.place.channel, []
            self._delivery.in_doubt = True

    async def answer(self, reply: Reply, *, as_new_message: bool) -> None:
        self._shown_in = reply.place.channel  # A crash can come between a post and saving where it went.
        await super().answer(reply, as_new_message=as_new_message)

    @property
    def _channel_id(self) -> int:
        return self._shown_in or self.view.place.channel

    @property
    def _posted(self) -> Posted:
        return super()._posted._replace(shown_in=self._shown_in)

    @property
    def _pinged_by_a_post(self) -> list[int]:
        """Entrants are pinged once by each of their tables, as it is first posted."""
        view = self.view
        if self._was_posted or self._lost or view.number:
            return []
        return [seat.user for seat in view.seats if not seat.away]

    async def _post(self) -> None:
        if not self._shown_in:
            self._shown_in = await self._open_thread()
        try:
            await super()._post()
        except discord.HTTPException as error:
            self._fall_back_to_channel(error)

    async def _edit(self) -> None:
        try:
            await super()._edit()
        except discord.HTTPException as error:
            if error.code == THREAD_ARCHIVED:
                self._lose(self.message)  # A new message opens it again.
            else:
                self._fall_back_to_channel(error)

    def _fall_back_to_channel(self, error: discord.HTTPException) -> None:
        if not is_final(error) or self._channel_id == self.view.place.channel:
            raise error
        self.lose_thread(self._shown_in)

    async def _open_thread(self) -> int:
        """Return the table's thread, reusing one of the same name, or else the channel."""
        view = self.view
        channel = self._tools.client.get_channel(view.place.channel)
        if not isinstance(channel, discord.TextChannel):
            return view.place.channel
        dealer = channel.guild.me
        held = channel.permissions_for(dealer)
        if not (held.create_public_threads and held.send_messages_in_threads):
            return channel.id
        title = view.ref.kind.thread_name(view.ref, view.ordinal)
        assert title is not None
        name = self._localizer.label(title)
        for thread in channel.threads:
            if (thread.name, thread.owner_id) == (name, dealer.id) and not thread.locked:
                return thread.id
        await self._pace()
        kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        try:
            return (await channel.create_thread(name=name, type=kind, auto_archive_duration=60)).id
        except DISCORD_ERRORS as error:
            log.warning("A table gets no thread, and goes in the channel: %r", error)
            return channel.id
