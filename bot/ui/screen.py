"""Keeping one channel's table message on the newest state, whatever Discord does.

A click's own response shows the table, and usually nothing more is needed. But the message is in doubt
after a request fails, or after two that carry different states overlap, since either may land last.
Whenever it is behind or in doubt, one task per channel (`_tend`) edits it until it is right. That task
also posts a lost table again, removes old copies, and sends and removes the ping. Nothing here can
change a result, and no table is locked while it runs.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.bank.bank import Clock
from bot.dealer.view import TableView
from bot.logs import log_about
from bot.markup import when
from bot.store.database import StorageTrouble
from bot.store.postings import Posted, Postings
from bot.ui.cards import Faces
from bot.ui.layout import Panel
from bot.ui.limits import Pacer
from bot.ui.reply import ALREADY_ACKNOWLEDGED, DISCORD_TROUBLE, Reply
from bot.ui.table_message import revision_on, table_panel
from bot.workers import Tasks

log = logging.getLogger(__name__)

TOKEN_SECONDS = 14 * 60  # of Discord's 15 minutes
OLD_SECONDS = 60 * 60  # Discord limits edits to older messages more tightly
# discord.py has usually waited and retried already by the time a request fails.
RETRY_SECONDS = (0, 6, 10, 20, 30, *[60] * 15)
UNKNOWN_MESSAGE = 10008


class Stage(NamedTuple):
    """What all screens share."""

    client: discord.Client
    clock: Clock
    faces: Faces
    pacer: Pacer
    tasks: Tasks
    postings: Postings
    release: Callable[["Screen"], None]


class Screen:
    def __init__(self, stage: Stage, view: TableView, posted: Posted) -> None:
        self._stage = stage
        self.view = view
        self.message = posted.message
        self.moved_in_round = 0  # when a bystander last brought the table down
        self._ping = posted.ping
        self._pinged = self._slow_players() if posted.ping else frozenset()
        self._copies = list(posted.copies)  # messages to delete
        self._saved = posted
        self._unconfirmed: list[discord.Interaction] = []  # whose failed response may have posted a copy
        self._lost = 0  # the message that Discord no longer knows
        self._token: discord.Interaction | None = None  # the newest whose response was the table
        self._token_expires = 0.0
        self._sent = -1  # the newest revision sent, or on its way
        self._in_flight: list[int] = []
        self._in_doubt = False
        self._failures = 0
        self._given_up = False  # until the table changes or is clicked
        self._refused = False  # so that it was given up for a reason that a restart would not mend
        self._tending = False
        self._retry: asyncio.TimerHandle | None = None

    @property
    def behind(self) -> bool:
        return self._sent < self.view.revision or (self._in_doubt and not self._in_flight)

    @property
    def owes_work(self) -> bool:
        return self._given_up and not self._refused

    @property
    def old(self) -> bool:
        return self._stage.clock() - discord.utils.snowflake_time(self.message).timestamp() >= OLD_SECONDS

    @property
    def link(self) -> str:
        return (
            f"https://discord.com/channels/{self.view.place.server}/{self.view.place.channel}/{self.message}"
        )

    def note(self, view: TableView) -> None:
        if view.revision >= self.view.revision:
            self.view = view
        self._failures, self._given_up, self._refused = 0, False, False
        if self._retry:
            self._retry.cancel()
            self._retry = None

    def adopt(self, message: int) -> None:
        """Of two copies of the table, the newer one stays."""
        if message == self.message:
            return
        older, self.message = sorted((message, self.message))
        if older:
            self._copies.append(older)
        if self.message == message:
            self._token = None

    def adopt_unseen(self, message: int) -> None:
        """`adopt`, for a copy that could be showing anything."""
        self._in_doubt |= message > self.message
        self.adopt(message)

    async def answer(self, reply: Reply, *, as_new_message: bool) -> None:
        """Make the table the interaction's response."""
        expires, interaction = self._stage.clock() + TOKEN_SECONDS, reply.interaction
        message = self.message

        async def respond(panel: Panel) -> None:
            nonlocal message
            if as_new_message:
                message = await reply.send(panel, public=True)
                self.adopt(message)
            else:
                await reply.update(panel)

        try:
            await self._transmit(respond)
        except DISCORD_TROUBLE as trouble:
            reply.note_trouble(trouble)
            if not as_new_message and _is_unknown_message(trouble):
                self._lose(message)
            elif as_new_message and _may_have_landed(trouble):
                self._unconfirmed.append(interaction)
        else:
            if message == self.message and not reply.followed_up:
                # The message is most of an interaction's size, and an edit does not need it.
                interaction.message = None
                self._token, self._token_expires = interaction, expires
        finally:
            self.tend()

    def tend(self) -> None:
        """Start on whatever is left to do, or let go of an empty table."""
        if self._tending or self._retry:
            return
        if self._chore():
            self._tending = True
            self._stage.tasks.start(self._tend())
        elif not self.view.seats and not self._in_flight:
            self._stage.release(self)

    def stop(self) -> None:
        self._given_up = True
        if self._retry:
            self._retry.cancel()

    def _chore(self) -> Callable[[], Awaitable[None]] | None:
        if self._given_up:
            return None
        if self._unconfirmed:
            return self._find_copy
        if self.behind and self.message:
            return self._edit
        if self.behind and self.view.seats and not self._in_flight:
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
        return None

    async def _tend(self) -> None:
        log_about(*self.view.place[:2], self.view.number)
        try:
            while chore := self._chore():
                await chore()
            self._failures = 0
        except (*DISCORD_TROUBLE, StorageTrouble) as trouble:
            self._back_off(trouble)
        except Exception:
            self._given_up = True
            log.exception("The table could not be shown.")
        finally:
            self._tending = False
        self.tend()

    def _back_off(self, trouble: Exception) -> None:
        if _is_final(trouble) or self._failures == len(RETRY_SECONDS):
            self._given_up, self._refused = True, _is_final(trouble)
            log.warning("The table's message cannot be updated, and play goes on without it: %r", trouble)
            return
        log.info("The table's message will be tried again: %r", trouble)
        if delay := RETRY_SECONDS[self._failures]:
            self._retry = asyncio.get_running_loop().call_later(delay, self._try_again)
        self._failures += 1

    def _try_again(self) -> None:
        self._retry = None
        self.tend()

    async def _transmit(self, request: Callable[[Panel], Awaitable[object]]) -> None:
        """Send the newest state, and keep track of whether it is sure to be what stays on show."""
        revision, panel = self.view.revision, table_panel(self.view, self._stage.faces)
        self._in_doubt = bool(self._in_flight) and (self._in_doubt or min(self._in_flight) != revision)
        self._sent = revision
        self._in_flight.append(revision)
        try:
            await request(panel)
        except BaseException:
            self._in_doubt = True
            raise
        finally:
            self._in_flight.remove(revision)

    @property
    def _channel(self) -> discord.PartialMessageable:
        return self._stage.client.get_partial_messageable(self.view.place.channel)

    async def _edit(self) -> None:
        token = self._token if self._stage.clock() < self._token_expires else None
        if token is None:
            await self._stage.pacer.wait()
        message = self.message
        if not (self.behind and message):
            return  # A click has seen to it meanwhile.
        try:
            if token:
                await self._transmit(lambda panel: token.edit_original_response(view=panel))
            else:
                # Unlike every other request, this one does not apply the client's default.
                edit, nobody = self._channel.get_partial_message(message).edit, discord.AllowedMentions.none()
                await self._transmit(lambda panel: edit(view=panel, allowed_mentions=nobody))
        except discord.HTTPException as trouble:
            if _is_unknown_message(trouble):
                self._lose(message)
            elif token and _is_final(trouble):
                self._token_expires = 0
            else:
                raise

    async def _find_copy(self) -> None:
        try:
            response = await self._unconfirmed[0].original_response()
        except discord.HTTPException as trouble:
            if not _is_final(trouble):
                raise
        else:
            self.adopt_unseen(response.id)
        del self._unconfirmed[0]

    def _lose(self, message: int) -> None:
        if message == self.message:
            self._lost, self.message, self._token = message, 0, None
            self._copies.append(message)  # in case Discord was wrong, and there would be two tables

    async def _post(self) -> None:
        await self._stage.pacer.wait()
        if self.message or self._in_flight:
            return
        # If an earlier try did get through, the same nonce returns that message and posts no second one.
        nonce = f"t{self._lost or self.view.place.channel:x}"

        async def post(panel: Panel) -> None:
            revision = self.view.revision
            message = await self._channel.send(view=panel, nonce=nonce)
            self.adopt(message.id)
            self._in_doubt |= revision_on(message) != revision

        await self._transmit(post)

    @property
    def _posted(self) -> Posted:
        return Posted(self.message, self._ping, tuple(self._copies))

    async def _save(self) -> None:
        posted = self._posted
        await self._stage.postings.save(self.view.place.channel, posted)
        self._saved = posted

    async def _delete(self, message: int) -> None:
        await self._stage.pacer.wait()
        try:
            await self._channel.get_partial_message(message).delete()
        except discord.HTTPException as trouble:
            if not _is_final(trouble):
                raise

    async def _delete_copy(self) -> None:
        await self._delete(self._copies[0])
        del self._copies[0]

    async def _delete_ping(self) -> None:
        await self._delete(self._ping)
        self._ping, self._pinged = 0, frozenset()

    def _slow_players(self) -> frozenset[tuple[int, int]]:
        """As (round, user), since one player can be slow in two rounds running."""
        return frozenset((self.view.number, seat.user) for seat in self.view.waited_for if seat.slow)

    async def _send_ping(self) -> None:
        await self._stage.pacer.wait()
        self._pinged = self._slow_players()
        if not (users := [discord.Object(user) for _, user in sorted(self._pinged)]):
            return
        mentions = " ".join(f"<@{user.id}>" for user in users)
        # Never tried again: a late or second ping is worse than none.
        with suppress(*DISCORD_TROUBLE):
            ping = await self._channel.send(
                f"{mentions} the table is waiting for you. Your hand stands {when(self.view.deadline or 0)}.",
                allowed_mentions=discord.AllowedMentions(everyone=False, roles=False, users=users),
            )
            self._ping = ping.id


def _is_unknown_message(trouble: Exception) -> bool:
    return isinstance(trouble, discord.HTTPException) and trouble.code == UNKNOWN_MESSAGE


def _may_have_landed(trouble: Exception) -> bool:
    repeated = isinstance(trouble, discord.HTTPException) and trouble.code == ALREADY_ACKNOWLEDGED
    return repeated or not _is_final(trouble)


def _is_final(trouble: Exception) -> bool:
    """Whether the same request would be refused again: no permission, no channel, a locked thread."""
    return isinstance(trouble, discord.HTTPException) and trouble.status < 500 and trouble.status != 429
