"""A table's public message in its channel.

On top of what `Screen` does with interaction tokens, it is edited with the bot's own permissions, posted
again if it is lost, and its older copies are deleted. Its message ids are saved, so a restart can carry on.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

import discord

from bot.dealer.table import NoticeKind
from bot.dealer.view import TableView
from bot.store.errors import StorageError
from bot.store.queries.postings import Posted
from bot.text.messages import Message, link, msg
from bot.ui.clock import time_of
from bot.ui.discord_port import Postable
from bot.ui.errors import DISCORD_ERRORS, UNKNOWN_MESSAGE, is_final
from bot.ui.painter import can_attach_in
from bot.ui.reply import Reply, pinging, uploads
from bot.ui.screens.screen import Release, Screen, ScreenTools, Update, container_id

OLD_SECONDS = 60 * 60  # Discord limits edits to older messages more tightly.


class ChannelScreen(Screen):
    def __init__(self, tools: ScreenTools, release: Release, view: TableView, posted: Posted) -> None:
        super().__init__(tools, release, view)
        self.message = posted.message
        self.reposted_in_round = 0  # the round in which a bystander last reposted the table
        self._followed_after_round: int | None = None
        self._ping = posted.ping
        self._pinged = self._slow_players() if posted.ping else frozenset()
        self._copies = list(posted.copies)  # messages to delete
        self._saved = posted
        self._unconfirmed: list[discord.Interaction] = []  # failed responses that may have posted a copy
        self._lost = 0  # the id of a message that Discord says is gone
        self._may_have_stray_copy = False

    def on_restart(self) -> None:
        self._may_have_stray_copy = True

    async def answer(self, reply: Reply, *, as_new_message: bool) -> None:
        if as_new_message and not self.view.seats:
            with suppress(StorageError):
                await self._save()  # A restart redraws an empty table only if it is saved as unfinished.
        await super().answer(reply, as_new_message=as_new_message)

    def should_repost(self, after_round: int) -> bool:
        """Whether a click between rounds should repost the table. Chat causes one repost a round at most."""
        if self._tools.clock() - time_of(self.message) >= OLD_SECONDS:
            return True
        if self._followed_after_round == after_round:
            return False
        if not self._tools.chat.has_buried(self._channel_id, self.message):
            return False
        self._followed_after_round = after_round
        return True

    @property
    def link(self) -> Message:
        return link(msg("Go to the table"), self.view.place.server, self._channel_id, self.message)

    def adopt(self, message: int) -> None:
        """Keep the newer of two copies of the table, and delete the other."""
        self._tools.chat.record_own(message)
        older, newer = sorted((message, self.message))
        if older and older != newer and older not in self._copies:
            self._copies.append(older)
        super().adopt(newer)

    def _next_update(self) -> Update | None:
        if self._unconfirmed:
            return self._find_copy
        if self._has_gone and self.message and not self._delivery.in_flight:
            return self._take_down
        if self.behind and self.message:
            return super()._next_update() or self._edit
        if self._may_have_stray_copy:
            return self._find_stray_copies
        if self.behind and self.view.seats and not self._delivery.in_flight:
            return self._post
        if self._saved != self._posted:
            return self._save
        if self._copies:
            return self._delete_copy
        slow = self._slow_players()
        if self._ping and not slow & self._pinged:
            return self._delete_ping
        if slow - self._pinged:
            return self._send_ping
        return self._start_clock if self.message and self.view.is_unseen else None

    async def _start_clock(self) -> None:
        self.set_view(await self._tools.start_clock(self.view.ref))

    def _lose(self, message: int) -> None:
        if message == self.message:
            self._lost = message
            self._copies.append(message)  # Delete it anyway, in case Discord was wrong.
        super()._lose(message)

    def _look_for_copy(self, interaction: discord.Interaction) -> None:
        self._unconfirmed.append(interaction)

    @property
    def _channel_id(self) -> int:
        return self.view.place.channel

    @property
    def _channel(self) -> discord.PartialMessageable:
        return self._tools.client.get_partial_messageable(self._channel_id)

    @property
    def _may_attach(self) -> bool:
        return can_attach_in(self._tools.client.get_channel(self.view.place.channel))

    @property
    def _pinged_by_a_post(self) -> list[int]:
        return []

    @property
    def _has_gone(self) -> bool:
        """Whether this is an emptied extra table. Its message is kept if it has news for its players."""
        view = self.view
        if view.seats or not view.ref.kind.temporary:
            return False
        if view.notices:
            return all(
                notice.news not in (NoticeKind.CLOSED, NoticeKind.SEASON_ENDED) for notice in view.notices
            )
        return not view.cut_short

    @property
    def _posted(self) -> Posted:
        return Posted(self.message, self._ping, tuple(self._copies))

    async def _pace(self) -> None:
        await self._tools.pacer.wait(self.view.place.server)

    async def _edit(self) -> None:
        await self._pace()
        message = self.message
        if not (self.behind and message):
            return  # A click has updated it meanwhile.
        # Unlike every other request, this one does not apply the client's default for mentions.
        edit = partial(
            self._channel.get_partial_message(message).edit, allowed_mentions=discord.AllowedMentions.none()
        )
        try:
            await self._send_edit(edit, may_attach=self._may_attach)
        except discord.HTTPException as error:
            if error.code != UNKNOWN_MESSAGE:
                raise
            self._lose(message)

    async def _take_down(self) -> None:
        self._lose(self.message)

    async def _find_copy(self) -> None:
        try:
            response = await self._unconfirmed[0].original_response()
        except discord.HTTPException as error:
            if not is_final(error):
                raise
        else:
            self.adopt_unseen(response.id)
        del self._unconfirmed[0]

    async def _find_stray_copies(self) -> None:
        client = self._tools.client
        channel = client.get_channel(self._channel_id)
        if isinstance(channel, Postable) and channel.permissions_for(channel.guild.me).read_message_history:
            await self._pace()
            try:
                recent = [message async for message in self._channel.history(limit=100)]
            except discord.HTTPException as error:
                if not is_final(error):
                    raise
                recent = []
            for message in recent:
                if message.author == client.user and _has_button_of(message.components, self.view.ref.id):
                    self.adopt_unseen(message.id)
        self._may_have_stray_copy = False

    async def _post(self) -> None:
        await self._pace()
        if self.message or self._delivery.in_flight:
            return
        # If an earlier try did get through, the same nonce returns that message and posts no second one.
        nonce, sent_id = f"t{self._lost or self.view.ref.id:x}", container_id(self.view)
        with self._delivery.sending(self._version):
            panel = await self._panel()
            panel, files = await self._paint(panel) if self._may_attach else (panel, {})
            message = await self._channel.send(
                view=self._rendered(panel),
                files=uploads(files),
                nonce=nonce,
                allowed_mentions=pinging(self._pinged_by_a_post),
            )
            self._has_picture = bool(files)
            self.adopt(message.id)
            self._delivery.in_doubt |= [getattr(each, "id", None) for each in message.components] != [sent_id]

    async def _save(self) -> None:
        posted = self._posted
        await self._tools.postings.save(self.view.ref.id, posted)
        self._saved = posted

    async def _delete(self, message: int) -> None:
        await self._pace()
        try:
            await self._channel.get_partial_message(message).delete()
        except discord.HTTPException as error:
            if not is_final(error):
                raise

    async def _delete_copy(self) -> None:
        await self._delete(self._copies[0])
        del self._copies[0]

    async def _delete_ping(self) -> None:
        await self._delete(self._ping)
        self._ping, self._pinged = 0, frozenset()

    def _slow_players(self) -> frozenset[tuple[int, int]]:
        """(round, user) pairs, since one player can be slow in two rounds running."""
        return frozenset((self.view.number, seat.user) for seat in self.view.waited_for if seat.slow)

    async def _send_ping(self) -> None:
        await self._pace()
        self._pinged = self._slow_players()
        if not (users := [user for _, user in sorted(self._pinged)]):
            return
        reminder = self._tools.remind(self.view, users, self.link if self.message else None)
        # Never retried, since a late or second ping is worse than none.
        with suppress(*DISCORD_ERRORS):
            self._ping = (
                await self._channel.send(self._localizer.say(reminder), allowed_mentions=pinging(users))
            ).id
            self._tools.chat.record_own(self._ping)


def _has_button_of(components: Iterable[object], table_id: int) -> bool:
    """The second part of the id of a table's button is the table's id."""
    return any(
        f":{table_id}:" in (getattr(each, "custom_id", None) or "")
        or _has_button_of(getattr(each, "children", ()), table_id)
        for each in components
    )
