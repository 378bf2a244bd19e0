"""Answering an interaction, once and in time.

`async with Reply(...)` surrounds every command and click. The answer is the interaction's one response,
unless it is not ready after two seconds: then the interaction is deferred and the answer follows. A
`Refusal` raised inside is shown privately, by its renderer if it has one. Any other error is logged under a
reference for the player.
"""

import asyncio
import gzip
import io
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterable, Mapping
from types import TracebackType
from typing import Any, Self, TypeVar, cast

import discord

from bot.place import Place, Player, Requester
from bot.runtime.logs import log_about
from bot.store.errors import StorageError
from bot.text.amount_locales import amount_locale
from bot.text.localizer import Localizer
from bot.text.markup import is_visible
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal
from bot.ui.chat import ChatTracker
from bot.ui.discord_internals import Clicked, Rendered, update_message
from bot.ui.errors import DISCORD_ERRORS, INVALID_PAYLOAD, MISSING_PERMISSION, NETWORK_ERRORS, code_of
from bot.ui.layout import Form, FormField, Json, Panel, Renderers
from bot.ui.metrics import Metrics
from bot.ui.translation import Localizers

T = TypeVar("T")
log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 2.0
STILL_THINKING = "…"
TOKEN_SECONDS = 14 * 60  # of Discord's 15 minutes

Files = Mapping[str, bytes]
User = discord.User | discord.Member


def player_of(user: User) -> Player:
    """Fall back to the username if the nickname is all blanks."""
    return Player(user.id, user.display_name if is_visible(user.display_name) else user.name)


def human(user: User) -> Player:
    """`player_of`, but refuse a bot."""
    if user.bot:
        raise Refusal("Bots have no {currency} and cannot be given any.")
    return player_of(user)


def pinging(users: Iterable[int]) -> discord.AllowedMentions:
    return discord.AllowedMentions(everyone=False, roles=False, users=list(map(discord.Object, users)))


def place_of(interaction: discord.Interaction) -> Place:
    channel = interaction.channel
    parent = channel.parent_id if isinstance(channel, discord.Thread) else 0
    return Place(interaction.guild_id or 0, interaction.channel_id or 0, parent)


class Reply:
    def __init__(
        self,
        interaction: discord.Interaction,
        localizers: Localizers,
        metrics: Metrics,
        chat: ChatTracker,
        renderers: Renderers,
        *,
        public: bool = False,
    ) -> None:
        """`public` is whether a slash command's answer will be public, which a deferral must declare."""
        self.interaction = interaction
        self._data = cast(Json, interaction.data)
        self.clicked: Clicked | None = self._data.get("clicked")  # None for a command
        self.place = place_of(interaction)
        self.server = self.place.server
        self.player = player_of(interaction.user)
        self.requester = Requester(self.server, self.player.id)
        self._localizers = localizers
        self._metrics = metrics
        self._chat = chat
        self._renderers = renderers
        self._public = public
        self._deferral: asyncio.Task[object] | None = None
        self._answered = False
        self._thinking_removed = False
        self._followup = 0
        self._rendered_in_public = False

    async def __aenter__(self) -> Self:
        log_about(self.server, self.place.channel)
        loop = asyncio.get_running_loop()
        self._arrived = loop.time()
        self._timer = loop.call_later(DEFER_AFTER_SECONDS, self._defer)
        return self

    async def __aexit__(
        self, _: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        try:
            if draw := self._renderers.get(type(error)):
                try:
                    await self.send(draw(error))
                    return True
                except Exception as failure:
                    error = failure
            if isinstance(error, DISCORD_ERRORS):
                if code_of(error) not in (INVALID_PAYLOAD, MISSING_PERMISSION):
                    raise error
                # A response that was refused has not used up the interaction.
                self._answered = self.interaction.response.is_done() and not self._deferral
            if code_of(error) == MISSING_PERMISSION:
                await self.say(msg("The dealer lacks a permission here, most likely **Attach Files**."))
            elif isinstance(error, Exception) and not self.interaction.client.is_closed():
                await self.say(self._explanation(error))
        except DISCORD_ERRORS as failure:
            self.log_failure(failure)
        except RuntimeError:  # aiohttp raises this if its session was closed meanwhile.
            if not self.interaction.client.is_closed():
                raise
        finally:
            self._timer.cancel()
            self._metrics.answer_seconds.observe(asyncio.get_running_loop().time() - self._arrived)
        return isinstance(error, Exception)

    @property
    def typed(self) -> str | None:
        """What was typed in a form's first field, or None if this interaction is not a form."""
        return next(iter(self.all_typed.values()), None)

    @property
    def all_typed(self) -> dict[str, str]:
        """What was typed in a form, by field name."""
        fields = (part.get("component") or part["components"][0] for part in self._data.get("components", ()))
        return {field["custom_id"]: field.get("value") or "" for field in fields}

    @property
    def chosen(self) -> str:
        """The value that was chosen in a menu."""
        return str(self._data["values"][0])

    @property
    def all_chosen(self) -> list[str]:
        """The values that were chosen in a menu that takes several."""
        return list(self._data["values"])

    @property
    def followed_up(self) -> bool:
        """Whether the answer is a message other than the one that the interaction's token edits."""
        return bool(self._followup)

    @property
    def is_deferred(self) -> bool:
        return self._deferral is not None

    def log_failure(self, failure: BaseException) -> None:
        self._metrics.errors.labels("discord").inc()
        log.warning("Discord did not take an answer: %r", failure)

    async def localizer(self, *, public: bool = False) -> Localizer:
        return await (
            self._localizers.in_public(self.place)
            if public
            else self._localizers.in_private(self.interaction)
        )

    def amount(self, typed: str) -> str:
        """Convert a typed amount from the member's language to the English form that the bank reads."""
        return amount_locale(self.interaction.locale.value).in_english(typed)

    async def say(self, message: Message, *, public: bool = False) -> None:
        await self._send(public, {"content": (await self.localizer(public=public)).say(message)})

    async def send(self, panel: Panel, files: Files | None = None, *, public: bool = False) -> int:
        """Answer with a new message, and return its id."""
        return await self._send(public, {"view": await self._rendered(panel, public)}, files)

    async def send_file(self, caption: Message, filename: str, data: bytes) -> None:
        """Answer privately with a file, compressed if Discord would not take it whole."""
        if len(data) > self.interaction.filesize_limit:
            filename, data = f"{filename}.gz", await asyncio.to_thread(gzip.compress, data)
        if len(data) > self.interaction.filesize_limit:
            raise Refusal(
                "The file is larger than Discord allows, even compressed. Ask the bot's host for it."
            )
        if not (self._answered or self._deferral):
            self._defer()  # The upload can take longer than the three seconds of a first response.
        await self._send(False, {"content": (await self.localizer()).say(caption)}, {filename: data})

    async def update(self, panel: Panel, files: Files | None = None) -> None:
        """Answer a click by changing the message that was clicked. `files` replace any that it had.

        Discord may refuse a picture once the click `is_deferred`, so see `update_with_files` too.
        """
        public = bool(self.clicked and self.clicked.is_public)
        rendered, interaction = await self._rendered(panel, public), self.interaction
        # Clicks leave a commit together. Rendering them all before sending any keeps the CPU's caches warm.
        await asyncio.sleep(0)
        if not await self._first_response():
            attachments = discord.utils.MISSING if files is None else uploads(files)
            await interaction.edit_original_response(view=rendered, attachments=attachments)
        elif files:
            await self._respond(
                lambda: interaction.response.edit_message(view=rendered, attachments=uploads(files))
            )
        else:
            await self._respond(lambda: update_message(interaction, rendered, drop_files=files is not None))

    async def update_with_files(self, panel: Panel, files: Files) -> None:
        """`update`, for a private message, with these files in place of any that it had."""
        rendered, interaction = await self._rendered(panel, public=False), self.interaction
        if await self._first_response():
            await self._respond(
                lambda: interaction.response.edit_message(view=rendered, attachments=uploads(files))
            )
        else:
            # A later edit cannot upload a panel's files (see `_deliver`), so replace the message.
            await self._send(False, {"view": rendered}, files)
            await interaction.delete_original_response()

    async def show(self, panel: Panel, *, public: bool = False) -> None:
        """Show a page: as a new message for a command, and in the same message for a click."""
        if self.clicked:
            await self.update(panel)
        else:
            await self.send(panel, public=public)

    async def correct(self, message: int, panel: Panel) -> None:
        """Change the answer after it has been given."""
        rendered = await self._rendered(panel, self._rendered_in_public)
        if self._followup == message:
            await self.interaction.followup.edit_message(message, view=rendered)
        else:
            await self.interaction.edit_original_response(view=rendered)

    async def take_back(self) -> None:
        """Delete an answer that was sent as a new message."""
        if self._followup:
            await self.interaction.followup.delete_message(self._followup)
        else:
            await self.interaction.delete_original_response()

    async def ask(self, form: Form) -> None:
        modal = _modal(form, await self.localizer())
        if not await self._first_response():
            raise Refusal("The dealer was too slow to open the form. Please press the button again.")
        await self._respond(lambda: self.interaction.response.send_modal(modal))

    async def _rendered(self, panel: Panel, public: bool) -> Rendered:
        self._rendered_in_public = public
        return Rendered(panel.render(panel.localizer or await self.localizer(public=public)))

    def _defer(self) -> None:
        async def defer() -> None:
            try:
                await self._respond(lambda: self.interaction.response.defer(ephemeral=not self._public))
            except DISCORD_ERRORS as failure:
                self.log_failure(failure)  # The deferral may have got through, so still try to answer.

        if not self.interaction.client.is_closed():
            self._deferral = asyncio.create_task(defer())

    async def _respond(self, request: Callable[[], Awaitable[T]]) -> T:
        """Retry once on a broken connection. Discord takes one response, so none is shown twice."""
        try:
            return await request()
        except NETWORK_ERRORS:
            if self.interaction.client.is_closed():
                raise
            return await request()

    async def _first_response(self) -> bool:
        """Claim the interaction's one response. False if it has gone already, perhaps as a deferral."""
        self._timer.cancel()
        first, self._answered = not self._answered, True
        if self._deferral:
            await self._deferral
        return first and not self._deferral

    async def _send(self, public: bool, message: dict[str, Any], files: Files | None = None) -> int:
        sent = await self._deliver(public, message, files)
        if not public:
            self._chat.record_own(sent)
        return sent

    async def _deliver(self, public: bool, message: dict[str, Any], files: Files | None) -> int:
        interaction = self.interaction
        is_command = interaction.type is discord.InteractionType.application_command
        thinking = is_command and not self._answered and not self._thinking_removed
        if await self._first_response():
            sent = await self._respond(
                lambda: interaction.response.send_message(
                    **message, files=uploads(files), ephemeral=not public
                )
            )
            return sent.message_id or 0
        # Discord refuses an edit that uploads a panel's picture: discord-api-docs, issue 7529.
        has_picture = bool(files) and "view" in message
        if thinking and public == self._public and not has_picture:
            return (await interaction.edit_original_response(**message, attachments=uploads(files))).id
        if thinking:
            # While "thinking" is on show, a followup counts as an edit of it and keeps its visibility.
            # Deleting it unanswered can fail every followup (discord-api-docs, issues 2739 and 3087).
            await interaction.edit_original_response(content=STILL_THINKING)
            await interaction.delete_original_response()
            self._thinking_removed = True
        followup = await interaction.followup.send(
            **message, files=uploads(files), ephemeral=not public, wait=True
        )
        self._followup = followup.id
        return self._followup

    def _explanation(self, error: Exception) -> Message:
        if isinstance(error, StorageError):
            self._metrics.errors.labels("storage").inc()
        if isinstance(error, Refusal):
            return error.message
        reference = secrets.token_hex(4)
        self._metrics.errors.labels("bug").inc()
        log.error("Unexpected error, reference %s.", reference, exc_info=error)
        return msg(
            "Something went wrong at the dealer's end. You lose nothing by it. Reference: `{reference:raw}`",
            reference=reference,
        )


def uploads(files: Files | None) -> list[discord.File]:
    """A request consumes its files, so each attempt needs new ones."""
    return [discord.File(io.BytesIO(data), name) for name, data in (files or {}).items()]


def _modal(form: Form, localizer: Localizer) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=localizer.label(form.title), custom_id=form.custom_id)
    first = FormField("answer", form.label, form.description, form.default)
    for line in (first, *form.extras):
        field = discord.ui.TextInput[discord.ui.Modal](
            custom_id=line.name, max_length=form.longest, default=line.default, required=line is first
        )
        label, description = localizer.label(line.label), localizer.label(line.description)
        modal.add_item(discord.ui.Label(text=label, description=description, component=field))
    modal.stop()  # Otherwise discord.py would keep it until it is submitted, which may be never.
    return modal
