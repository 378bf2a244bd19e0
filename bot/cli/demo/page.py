"""SimCord's page, made to follow the bot and to take taps as Discord does.

SimCord has no way to add a script or an action, so this reaches into its server, and pyproject.toml bounds
its version. The browser's half is in `scripts/`.
"""

import asyncio
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar
from uuid import uuid4

import discord
import simcord
from simcord.actors import _component_interaction
from simcord.preview import Preview
from simcord.preview._pages import _Page
from simcord.preview._server import PreviewServer

from bot.text.languages import SOURCE
from bot.ui.cards import EMOJI_NAMES
from bot.ui.pictures.cards import draw_card

LOOK_SECONDS = 0.02
LONGEST_WATCH_SECONDS = 1  # The server cannot close while a request is open.

_SCRIPTS = {path.name: str(path) for path in (Path(__file__).resolve().parent / "scripts").glob("*.js")}


class _Server(PreviewServer):
    """Our scripts take the place of SimCord's of the same name, which they import as `/simcord-NAME.js`."""

    _STATIC_FILES: ClassVar[dict[str, str]] = (
        PreviewServer._STATIC_FILES
        | {f"/simcord-{name}": name for name in _SCRIPTS if f"/{name}" in PreviewServer._STATIC_FILES}
        | {f"/{name}": path for name, path in _SCRIPTS.items()}
    )


class LivePreview(Preview):
    def __init__(
        self,
        env: simcord.Env,
        channel: simcord.ChannelHandle,
        players: list[simcord.MemberActor],
        *,
        assets: Mapping[str, tuple[str, bytes]],
        language: str,
        port: int | None,
    ) -> None:
        super().__init__(
            env,
            channel,
            tuple(players),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US" if language == SOURCE else language,
            timezone="UTC",
            presentation_time=None,
            assets=assets,
            port=port or 0,
        )
        self._server = _Server(self, port or 0)
        self._published_at: dict[str, int] = {}  # by page: how many events and requests there had been
        self._one_action = asyncio.Lock()

    def _is_behind(self, page: _Page) -> bool:
        return self._published_at.get(page.id) != len(self.env.backend.transcript)

    def _publish(self, page: _Page, **options: Any) -> None:
        self._published_at[page.id] = len(self.env.backend.transcript)
        self._advance_presentation_time()
        super()._publish(page, **options)

    def _page_payload(self, page: _Page) -> dict[str, Any]:
        """Always send the channel as it is now. An older copy could name a picture that has been replaced."""
        if self._is_behind(page):
            self._publish(page, reason="refresh")
        return super()._page_payload(page)

    async def _action(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        page = self._get_page(context_id)
        match body:
            case {"kind": "watch"}:
                return {"changed": await self._wait_for_change(page)}
            case {"kind": "click", "target_id": str(message), "custom_id": str(custom_id)}:
                await self._click(page, int(message), custom_id)
                return {"rejected": False}
        # SimCord would reject an action that overlaps another, or that crosses with a redraw.
        async with self._one_action:
            return await super()._action(context_id, {**body, "published_revision": page.revision})

    async def _wait_for_change(self, page: _Page) -> bool:
        for _ in range(round(LONGEST_WATCH_SECONDS / LOOK_SECONDS)):
            await asyncio.sleep(LOOK_SECONDS)
            if self._is_behind(page):
                return True
        return False

    async def _click(self, page: _Page, message: int, custom_id: str) -> None:
        """Send the button that the visitor saw, whatever the message shows by now."""
        data = {"custom_id": custom_id, "component_type": discord.ComponentType.button.value}
        result = await _component_interaction(page.viewer, self._target_message(page, message), data)
        if result.modal is not None:
            page.modal, page.modal_handle = result, f"m_{uuid4().hex}"
            self._publish(page)

    async def _prepare_asset(
        self, context_id: str | None, asset_id: str, **options: Any
    ) -> tuple[str, bytes, str]:
        """Send the bot's pictures as they are. SimCord's check of each is slower than the dealer's reveal."""
        _, record, body = self._authorized_asset(context_id, asset_id)
        if record.contentType in ("image/png", "image/jpeg", "image/webp"):
            return record.contentType, body, record.filename
        return await super()._prepare_asset(context_id, asset_id, **options)


async def card_pictures(bot: discord.Client) -> dict[str, tuple[str, bytes]]:
    """SimCord keeps an uploaded emoji's name but not its picture, so the page is handed those."""
    ids = {emoji.name: emoji.id for emoji in await bot.fetch_application_emojis()}
    return {
        f"https://cdn.simcord.invalid/emojis/{ids[name]}.png": (f"{name}.png", draw_card(card))
        for card, name in EMOJI_NAMES.items()
    }
