"""A table's message that is updated only through interaction tokens, as a private one must be.

A click's own response shows the table, and usually nothing more is needed. Whenever the message is behind or
in doubt, one task (`_refresh`) sends updates until it is right. Nothing here can change a result, and no
table is locked meanwhile.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord

from bot.bank.bank import Clock
from bot.dealer.step import TableRef
from bot.dealer.view import TableView
from bot.runtime.logs import log_about
from bot.runtime.workers import Tasks
from bot.store.errors import StorageError
from bot.store.queries.postings import Postings
from bot.text.languages import SOURCE, language_for
from bot.text.localizer import Localizer
from bot.text.messages import Message
from bot.ui.chat import ChatTracker
from bot.ui.discord_internals import Rendered
from bot.ui.errors import DISCORD_ERRORS, UNKNOWN_MESSAGE, code_of, is_final, may_have_landed
from bot.ui.layout import Panel
from bot.ui.limits import RequestPacer
from bot.ui.reply import TOKEN_SECONDS, Reply
from bot.ui.screens.delivery import Delivery

log = logging.getLogger(__name__)

# discord.py has usually waited and retried already by the time a request fails.
RETRY_SECONDS = (0, 6, 10, 20, 30, *[60] * 15)
_FIRST_CONTAINER_ID = 100  # above the ids that Discord gives the other components

Release = Callable[["Screen"], None]
Update = Callable[[], Awaitable[None]]


def container_id(view: TableView) -> int:
    """Encodes the revision. Discord sends the message back with a click, which tells what was seen."""
    return _FIRST_CONTAINER_ID + view.revision


def revision_on(message: discord.Message | None) -> int | None:
    number = getattr(message.components[0], "id", None) if message and message.components else None
    return number - _FIRST_CONTAINER_ID if number and number >= _FIRST_CONTAINER_ID else None


class ScreenTools(NamedTuple):
    """What all screens share."""

    client: discord.Client
    clock: Clock
    tasks: Tasks
    draw: Callable[[TableView], Panel]
    remind: Callable[[TableView, list[int], Message | None], Message]  # takes users to ping, and a link
    pacer: RequestPacer
    postings: Postings
    chat: ChatTracker
    start_clock: Callable[[TableRef], Awaitable[TableView]]  # for a table that was waiting to be posted


class Screen:
    def __init__(self, tools: ScreenTools, release: Release, view: TableView) -> None:
        """`release` is called once the table is empty and nothing is left to do."""
        self.view = view
        self.message = 0
        self._tools = tools
        self._release = release
        self._delivery = Delivery()
        self._token: discord.Interaction | None = None  # the newest interaction whose response was the table
        self._token_expires = 0.0
        self._readers_locale = SOURCE  # the locale of whoever clicked last
        self._failures = 0
        self._given_up = False  # until the table changes or is clicked
        self._refused = False  # Discord refused for good, so a restart need not try again.
        self._refreshing = False
        self._retry: asyncio.TimerHandle | None = None

    @property
    def behind(self) -> bool:
        return self._delivery.is_behind(self.view.revision)

    @property
    def needs_redraw(self) -> bool:
        return self._given_up and not self._refused

    def set_view(self, view: TableView) -> None:
        if view.revision >= self.view.revision:
            self.view = view
        self._failures, self._given_up, self._refused = 0, False, False
        if self._retry:
            self._retry.cancel()
            self._retry = None

    def on_restart(self) -> None:
        """A restart may have come between posting the table and saving the message's id."""

    def adopt(self, message: int) -> None:
        """Take this message as the table's."""
        if message != self.message:
            self.message, self._token = message, None

    def adopt_unseen(self, message: int) -> None:
        """`adopt`, for a copy that could be showing anything."""
        before = self.message
        self.adopt(message)
        self._delivery.in_doubt |= self.message != before

    async def answer(self, reply: Reply, *, as_new_message: bool) -> None:
        """Make the table the interaction's response."""
        expires, interaction = self._tools.clock() + TOKEN_SECONDS, reply.interaction
        message, self._readers_locale = self.message, interaction.locale.value
        try:
            with self._delivery.sending(self.view.revision):
                if as_new_message:
                    message = await reply.send(self._panel(), public=not self.view.ref.kind.private)
                    self.adopt(message)
                else:
                    await reply.update(self._panel())
        except DISCORD_ERRORS as error:
            reply.log_failure(error)
            if not as_new_message and code_of(error) == UNKNOWN_MESSAGE:
                self._lose(message)
            elif as_new_message and may_have_landed(error):
                self._look_for_copy(interaction)
        else:
            if message == self.message and not reply.followed_up:
                # The message is most of an interaction's size, and an edit does not need it.
                interaction.message = None
                self._token, self._token_expires = interaction, expires
        finally:
            self.refresh()

    def refresh(self) -> None:
        """Start any pending updates, or release an empty table."""
        if self._refreshing or self._retry:
            return
        if not self._given_up and self._next_update():
            self._refreshing = True
            self._tools.tasks.start(self._refresh())
        elif not self.view.seats and not self._delivery.in_flight:
            self._release(self)

    def stop(self) -> None:
        self._given_up = True
        if self._retry:
            self._retry.cancel()

    def _next_update(self) -> Update | None:
        has_token = self._token and self._tools.clock() < self._token_expires
        return self._edit_by_token if self.behind and has_token else None

    def _lose(self, message: int) -> None:
        """Forget a message that Discord says is gone."""
        if message == self.message:
            self.message, self._token = 0, None

    def _look_for_copy(self, interaction: discord.Interaction) -> None:
        """The response failed, but may have been posted. A spare private copy is harmless, so do nothing."""

    @property
    def _localizer(self) -> Localizer:
        locale = self._readers_locale if self.view.ref.kind.private else self.view.language
        return Localizer(language_for(locale), self.view.currency)

    def _panel(self) -> Panel:
        panel = self._tools.draw(self.view)
        panel.localizer = self._localizer
        return panel

    def _rendered(self) -> Rendered:
        return Rendered(self._panel().render(self._localizer))

    async def _edit_by_token(self) -> None:
        token, message = self._token, self.message
        assert token is not None
        try:
            with self._delivery.sending(self.view.revision):
                await token.edit_original_response(view=self._rendered())
        except discord.HTTPException as error:
            if error.code == UNKNOWN_MESSAGE:
                self._lose(message)
            elif not is_final(error):
                raise
            if self._token is token:
                self._token = None

    async def _refresh(self) -> None:
        log_about(self.view.place.server, self.view.place.channel, self.view.number)
        try:
            while not self._given_up and (update := self._next_update()):
                await update()
            self._failures = 0
        except (*DISCORD_ERRORS, StorageError) as error:
            self._back_off(error)
        except Exception:
            self._given_up = True
            log.exception("The table could not be shown.")
        finally:
            self._refreshing = False
        self.refresh()

    def _back_off(self, error: Exception) -> None:
        if is_final(error) or self._failures == len(RETRY_SECONDS):
            self._given_up, self._refused = True, is_final(error)
            log.warning("The table's message cannot be updated, and play goes on without it: %r", error)
            return
        log.info("The table's message will be tried again: %r", error)
        if delay := RETRY_SECONDS[self._failures]:
            self._retry = asyncio.get_running_loop().call_later(delay, self._try_again)
        self._failures += 1

    def _try_again(self) -> None:
        self._retry = None
        self.refresh()
