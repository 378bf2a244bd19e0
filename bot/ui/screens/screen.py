"""A table's message that is updated only through interaction tokens, as a private one must be.

A click's own response shows the table, and usually nothing more is needed. Whenever the message is behind or
in doubt, one task (`_refresh`) sends updates until it is right. Nothing here can change a result, and no
table is locked meanwhile.

When the dealer draws, the screen shows frames before the result. A timer moves from one to the next whatever
the requests are doing, so a slow or rate-limited edit drops frames and never delays the result.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import discord
from msgspec.structs import replace

from bot.bank.bank import Clock
from bot.dealer.reveal import frames_before
from bot.dealer.step import TableRef
from bot.dealer.table import MOST_REVEAL_STEPS, REVEAL_STEP_SECONDS
from bot.dealer.view import Hint, TableView
from bot.place import Requester
from bot.runtime.logs import log_about
from bot.runtime.workers import Tasks
from bot.store.errors import StorageError
from bot.store.queries.postings import Postings
from bot.text.languages import SOURCE, language_for
from bot.text.localizer import Localizer
from bot.text.messages import Message
from bot.ui.chat import ChatTracker
from bot.ui.discord_internals import Rendered
from bot.ui.errors import (
    DISCORD_ERRORS,
    INVALID_PAYLOAD,
    MISSING_PERMISSION,
    UNKNOWN_MESSAGE,
    code_of,
    is_final,
    may_have_landed,
)
from bot.ui.hint_messages import HintMessages
from bot.ui.layout import Panel
from bot.ui.limits import RequestPacer
from bot.ui.painter import PATIENCE_SECONDS, Painter
from bot.ui.reply import TOKEN_SECONDS, Files, Reply, uploads
from bot.ui.screens.delivery import Delivery
from bot.ui.screens.news import RoundNews

log = logging.getLogger(__name__)

# discord.py has usually waited and retried already by the time a request fails.
RETRY_SECONDS = (0, 6, 10, 20, 30, *[60] * 15)
TAP_PATIENCE_SECONDS = 1  # for a picture. After that the tap is answered with cards.
_FIRST_CONTAINER_ID = 100  # above the ids that Discord gives the other components

Release = Callable[["Screen"], None]
Update = Callable[[], Awaitable[None]]


def container_id(view: TableView) -> int:
    """Encodes the revision. Discord sends the message back with a click, which tells what was seen."""
    return _FIRST_CONTAINER_ID + view.revision


def revision_seen(reply: Reply) -> int | None:
    number = reply.clicked.container_id if reply.clicked else 0
    return number - _FIRST_CONTAINER_ID if number >= _FIRST_CONTAINER_ID else None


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
    painter: Painter
    news: RoundNews
    hints: HintMessages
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
        self._frames: list[TableView] = []  # to show before `view`, the current one first
        self._frame_timer: asyncio.TimerHandle | None = None
        self._news: dict[int, list[Message]] | None = {}  # None until it has been looked up
        self._hint: Hint | None = None
        self._has_picture: bool | None = None  # None until this screen has sent something
        self._begin(view)

    @property
    def behind(self) -> bool:
        return self._delivery.is_behind(self._version)

    @property
    def needs_redraw(self) -> bool:
        return self._given_up and not self._refused

    def set_view(self, view: TableView) -> None:
        if view.revision > self.view.revision:
            self._begin(view)
        if view.revision >= self.view.revision:
            self.view = view
        self._failures, self._given_up, self._refused = 0, False, False
        if self._retry:
            self._retry.cancel()
            self._retry = None

    def set_hint(self, hint: Hint) -> None:
        """Show the hint until the next move."""
        self._hint = hint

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
            with self._delivery.sending(self._version):
                panel = plain = await self._panel()
                files: Files = {}
                if plain.illustration and interaction.app_permissions.attach_files:
                    panel, files = await self._paint(plain, TAP_PATIENCE_SECONDS)
                if as_new_message:
                    message = await reply.send(panel, files, public=not self.view.ref.kind.private)
                    self.adopt(message)
                else:
                    if reply.is_deferred:  # The answer is then an edit, which may not take a picture.
                        panel, files = plain, {}
                    await reply.update(panel, None if self._has_picture is False and not files else files)
                self._has_picture = bool(files)
        except DISCORD_ERRORS as error:
            reply.log_failure(error)
            self._end_reveal()
            if not as_new_message and code_of(error) == UNKNOWN_MESSAGE:
                self._lose(message)
            elif as_new_message and may_have_landed(error):
                self._look_for_copy(interaction)
        else:
            if message == self.message and not reply.followed_up:
                self._token, self._token_expires = interaction, expires
        finally:
            self.refresh()

    def refresh(self) -> None:
        """Start any pending updates, or release an empty table."""
        if self._frames and not self._delivery.in_flight:
            self._pace_reveal()
        if self._refreshing or self._retry:
            return
        if not self._given_up and self._next_update():
            self._refreshing = True
            self._tools.tasks.start(self._refresh())
        elif not (self.view.is_live or self._delivery.in_flight or self._frames):
            self._release(self)

    def stop(self) -> None:
        self._given_up = True
        self._end_reveal()
        if self._retry:
            self._retry.cancel()

    @property
    def _version(self) -> int:
        """Orders all that the message can show: each revision, with its frames just before it."""
        return self.view.revision * (MOST_REVEAL_STEPS + 1) - len(self._frames)

    @property
    def _has_token(self) -> bool:
        return self._token is not None and self._tools.clock() < self._token_expires

    def _begin(self, view: TableView) -> None:
        """Any change of the table skips what is left of a reveal."""
        self._end_reveal()
        if (view.number, view.turn) != (self.view.number, self.view.turn):
            self._news, self._hint = {}, None
        if view.just_settled:
            self._news = None
            if not view.is_pictured or self._tools.painter.edits_take_pictures:
                self._frames = frames_before(view)

    def _pace_reveal(self) -> None:
        if not self._has_token:  # The bot's own edits have a tight rate limit, and none is spent on a frame.
            self._end_reveal()
        elif not self._frame_timer:
            self._start_frame_timer()

    def _start_frame_timer(self) -> None:
        self._frame_timer = asyncio.get_running_loop().call_later(REVEAL_STEP_SECONDS, self._next_frame)

    def _next_frame(self) -> None:
        self._frames, self._frame_timer = self._frames[1:], None
        if self._frames:
            self._start_frame_timer()
        self.refresh()

    def _end_reveal(self) -> None:
        if self._frame_timer:
            self._frame_timer.cancel()
        self._frames, self._frame_timer = [], None

    def _next_update(self) -> Update | None:
        return self._edit_by_token if self.behind and self._has_token else None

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

    async def _panel(self) -> Panel:
        """What is to be shown as of this call, with no picture."""
        view, news = self._frames[0] if self._frames else self.view, self._news
        if news is None and not view.revealing:
            self._news = {}
            news = await self._tools.news.look_up(view)
            if self.view.number == view.number:
                self._news = news
        if news or self._hint:
            view = replace(view, news=news, hint=self._hint)
        panel = self._tools.draw(view)
        panel.localizer = self._localizer
        return panel

    async def _paint(self, panel: Panel, seconds: float = PATIENCE_SECONDS) -> tuple[Panel, Files]:
        table = Requester(self.view.place.server, self.view.ref.id)
        return await self._tools.painter.paint(panel, self._localizer, table, seconds)

    async def _send_edit(self, edit: Callable[..., Awaitable[Any]], *, may_attach: bool) -> None:
        """An edit replaces a picture but never adds one, which Discord is reported to refuse."""
        painter = self._tools.painter
        with self._delivery.sending(self._version):
            panel = await self._panel()
            if may_attach and self._has_picture is not False and painter.edits_take_pictures:
                pictured, files = await self._paint(panel)
                try:
                    await edit(view=self._rendered(pictured), attachments=uploads(files))
                except discord.HTTPException as error:
                    if not files or error.code not in (INVALID_PAYLOAD, MISSING_PERMISSION):
                        raise
                    if self._has_picture and error.code == INVALID_PAYLOAD:
                        painter.on_edit_refused()
                else:
                    self._has_picture = bool(files)
                    return
            await edit(view=self._rendered(panel), attachments=[])
            self._has_picture = False

    def _rendered(self, panel: Panel) -> Rendered:
        return Rendered(panel.render(self._localizer))

    async def _edit_by_token(self) -> None:
        token, message = self._token, self.message
        assert token is not None
        try:
            await self._send_edit(token.edit_original_response, may_attach=token.app_permissions.attach_files)
        except discord.HTTPException as error:
            self._end_reveal()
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
        self._end_reveal()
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
