"""SimCord's page, with the cards' pictures, countdowns that tick, and commands that Enter sends.

SimCord has no way to add a script, so this reaches into its server, and pyproject.toml bounds its version.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import ClassVar

import discord
import simcord
from simcord.preview import Preview
from simcord.preview._server import PreviewServer

from bot.ui.cards import EMOJI_NAMES
from bot.ui.pictures.cards import draw_card

_HERE = Path(__file__).resolve().parent


class _Server(PreviewServer):
    """Serves our script in the place of SimCord's, which ours then imports."""

    _STATIC_FILES: ClassVar[dict[str, str]] = PreviewServer._STATIC_FILES | {
        "/app.js": str(_HERE / "page.js"),
        "/typing.js": str(_HERE / "typing.js"),
        "/countdowns.js": str(_HERE / "countdowns.js"),
        "/simcord.js": "app.js",
    }


@asynccontextmanager
async def open_page(
    env: simcord.Env, channel: simcord.ChannelHandle, players: list[simcord.MemberActor], port: int | None
) -> AsyncIterator[Preview]:
    assets = await _card_pictures(env.bot)
    preview = env.preview(channel, viewers=players, layout="channel", assets=assets, port=port)
    preview._server = _Server(preview, port or 0)
    async with preview:
        yield preview


async def _card_pictures(bot: discord.Client) -> dict[str, tuple[str, bytes]]:
    """SimCord keeps an uploaded emoji's name but not its picture, so the page is handed those."""
    ids = {emoji.name: emoji.id for emoji in await bot.fetch_application_emojis()}
    return {
        f"https://cdn.simcord.invalid/emojis/{ids[name]}.png": (f"{name}.png", draw_card(card))
        for card, name in EMOJI_NAMES.items()
    }
