"""Drawing a panel's picture in a worker. A panel whose picture cannot be had is sent without it."""

import asyncio
import logging

import discord

from bot.bank.bank import Clock
from bot.place import Requester
from bot.runtime.workers import Worker
from bot.text.localizer import Localizer
from bot.text.refusal import Refusal
from bot.ui.layout import ILLUSTRATION, Panel
from bot.ui.pictures.drawing import draw
from bot.ui.reply import Files, Reply

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10  # A worker may have to start first.
RETRY_EDITS_SECONDS = 60 * 60


def can_attach_in(channel: object) -> bool:
    """For the bot's own requests. An interaction brings its `app_permissions`."""
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread):
        return False
    return channel.permissions_for(channel.guild.me).attach_files


class Painter:
    def __init__(self, worker: Worker, clock: Clock) -> None:
        self._worker = worker
        self._clock = clock
        self._no_edits_until = 0.0

    @property
    def edits_take_pictures(self) -> bool:
        """Discord is reported to refuse some edits that upload a picture: discord-api-docs, issue 7529."""
        return self._clock() >= self._no_edits_until

    def on_edit_refused(self) -> None:
        log.warning("Discord refused a picture in an edit. For an hour, only taps redraw the felt.")
        self._no_edits_until = self._clock() + RETRY_EDITS_SECONDS

    async def paint(
        self, panel: Panel, localizer: Localizer, requester: Requester, seconds: float = PATIENCE_SECONDS
    ) -> tuple[Panel, Files]:
        """The panel to send and its files: the illustrated version, if the picture is ready in time."""
        if panel.illustration is None:
            return panel, {}
        try:
            async with asyncio.timeout(seconds):
                jpeg = await self._worker.run_for(requester, draw, panel.illustration.scene(localizer))
        except (TimeoutError, Refusal):  # The worker is starting, or busy.
            return panel, {}
        except Exception:
            log.exception("A picture could not be drawn, so its message goes without it.")
            return panel, {}
        panel.illustration.panel.localizer = panel.localizer
        return panel.illustration.panel, {ILLUSTRATION: jpeg}

    async def paint_for(self, reply: Reply, panel: Panel, *, public: bool = False) -> tuple[Panel, Files]:
        """`paint`, for an answer: `await reply.send(*await painter.paint_for(reply, panel))`."""
        if not reply.interaction.app_permissions.attach_files:
            return panel, {}
        return await self.paint(panel, await reply.localizer(public=public), reply.requester)
