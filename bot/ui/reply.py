"""Answering an interaction, once and in time.

`async with Reply(...)` surrounds every command and click. The answer is the interaction's one response,
unless it is not ready after two seconds: then the interaction is deferred and the answer follows. A
`Refusal` raised inside is shown privately. Any other error is logged under a reference for the player.
"""

import asyncio
import gzip
import io
import logging
import secrets
from collections.abc import Awaitable, Callable, Mapping
from types import TracebackType
from typing import Any, Self, TypeVar

import aiohttp
import discord

from bot.bank.economy import Broke
from bot.chips import chips
from bot.logs import log_about
from bot.place import Place, Player
from bot.refusal import Refusal
from bot.store.database import StorageTrouble
from bot.ui.layout import GOLD, Panel, button, row, text
from bot.ui.metrics import Metrics
from bot.ui.shortcut import update_message

T = TypeVar("T")
log = logging.getLogger(__name__)

DEFER_AFTER_SECONDS = 2.0

# discord.py lets network errors through as they are.
NETWORK_TROUBLE = (aiohttp.ClientError, ConnectionError, TimeoutError)
DISCORD_TROUBLE = (discord.HTTPException, *NETWORK_TROUBLE)
ALREADY_ACKNOWLEDGED, MISSING_PERMISSION, INVALID_PAYLOAD = 40060, 50013, 50035

Files = Mapping[str, bytes]


def player_of(user: discord.User | discord.Member) -> Player:
    return Player(user.id, user.display_name)


def place_of(interaction: discord.Interaction) -> Place:
    channel = interaction.channel
    parent = channel.parent_id if isinstance(channel, discord.Thread) else 0
    return Place(interaction.guild_id or 0, interaction.channel_id or 0, parent)


class Reply:
    def __init__(self, interaction: discord.Interaction, metrics: Metrics, *, public: bool = False) -> None:
        """`public` is how a slash command's answer will be seen, which a deferral has to say in advance."""
        self.interaction = interaction
        self.place = place_of(interaction)
        self.server = self.place.server
        self.player = player_of(interaction.user)
        self._metrics = metrics
        self._public = public
        self._deferral: asyncio.Task[object] | None = None
        self._answered = False
        self._followup = 0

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
            code = getattr(error, "code", None)
            if isinstance(error, DISCORD_TROUBLE):
                if code not in (INVALID_PAYLOAD, MISSING_PERMISSION):
                    raise error
                # A response that was refused has not used up the interaction.
                self._answered = self.interaction.response.is_done() and not self._deferral
            if code == MISSING_PERMISSION:
                await self.say("The dealer lacks a permission here, most likely **Attach Files**.")
            elif isinstance(error, Exception) and not self.interaction.client.is_closed():
                await self._explain(error)
        except DISCORD_TROUBLE as trouble:
            self.note_trouble(trouble)
        finally:
            self._timer.cancel()
            self._metrics.answer_seconds.observe(asyncio.get_running_loop().time() - self._arrived)
        return isinstance(error, Exception)

    @property
    def followed_up(self) -> bool:
        """Whether the answer is a message other than the one that the interaction's token edits."""
        return bool(self._followup)

    def note_trouble(self, trouble: BaseException) -> None:
        self._metrics.errors.labels("discord").inc()
        log.warning("Discord did not take an answer: %r", trouble)

    async def say(self, content: str, *, public: bool = False) -> None:
        await self._send(public, {"content": content})

    async def send(self, panel: Panel, files: Files | None = None, *, public: bool = False) -> int:
        """Answer with a new message, and return its id."""
        return await self._send(public, {"view": panel}, files)

    async def send_file(self, caption: str, filename: str, data: bytes) -> None:
        """Answer privately with a file, compressed if Discord would not take it whole."""
        if len(data) > self.interaction.filesize_limit:
            filename, data = f"{filename}.gz", await asyncio.to_thread(gzip.compress, data)
        if len(data) > self.interaction.filesize_limit:
            raise Refusal(
                "The file is larger than Discord allows, even compressed. Ask the bot's host for it."
            )
        await self._send(False, {"content": caption}, {filename: data})

    async def update(self, panel: Panel) -> None:
        """Answer a click by changing the message that was clicked."""
        if await self._first_response():
            await self._respond(lambda: update_message(self.interaction, panel))
        else:
            await self.interaction.edit_original_response(view=panel)

    async def show(self, panel: Panel, *, public: bool = False) -> None:
        """A page: a new message for a command, and the same message for a click."""
        if self.interaction.message:
            await self.update(panel)
        else:
            await self.send(panel, public=public)

    async def correct(self, message: int, panel: Panel) -> None:
        """Change the answer after it has been given."""
        if self._followup == message:
            await self.interaction.followup.edit_message(message, view=panel)
        else:
            await self.interaction.edit_original_response(view=panel)

    async def ask(self, modal: discord.ui.Modal) -> None:
        if not await self._first_response():
            raise Refusal("The dealer was too slow to open the form. Please press the button again.")
        await self._respond(lambda: self.interaction.response.send_modal(modal))

    def _defer(self) -> None:
        async def defer() -> None:
            try:
                await self._respond(lambda: self.interaction.response.defer(ephemeral=not self._public))
            except DISCORD_TROUBLE as trouble:
                self.note_trouble(trouble)  # It may have got through, so the answer is still tried.

        if not self.interaction.client.is_closed():
            self._deferral = asyncio.create_task(defer())

    async def _respond(self, request: Callable[[], Awaitable[T]]) -> T:
        """Try once more on a broken connection. Discord takes one response, so none is shown twice."""
        try:
            return await request()
        except NETWORK_TROUBLE:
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
        interaction = self.interaction

        def uploads() -> list[discord.File]:
            return [discord.File(io.BytesIO(data), name) for name, data in (files or {}).items()]

        thinking = not self._answered and interaction.type is discord.InteractionType.application_command
        if await self._first_response():
            sent = await self._respond(
                lambda: interaction.response.send_message(**message, files=uploads(), ephemeral=not public)
            )
            return sent.message_id or 0
        if thinking and public == self._public:
            return (await interaction.edit_original_response(**message, attachments=uploads())).id
        if thinking:
            await interaction.delete_original_response()  # A followup would take over its visibility.
        followup = await interaction.followup.send(
            **message, files=uploads(), ephemeral=not public, wait=True
        )
        self._followup = followup.id
        return self._followup

    async def _explain(self, error: Exception) -> None:
        if isinstance(error, Broke):
            offer = button(
                f"Take a bailout of {chips(error.bailout)}", "bailout", discord.ButtonStyle.success
            )
            await self.send(Panel(text(str(error)), row(offer), colour=GOLD))
        elif isinstance(error, Refusal):
            if isinstance(error, StorageTrouble):
                self._metrics.errors.labels("storage").inc()
            await self.say(str(error))
        else:
            reference = secrets.token_hex(4)
            self._metrics.errors.labels("bug").inc()
            log.error("Unexpected error, reference %s.", reference, exc_info=error)
            await self.say(
                f"Something went wrong at the dealer's end. No chips are lost. Reference: `{reference}`"
            )
