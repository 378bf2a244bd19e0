"""The real bot on SimCord's browser preview, with a throwaway database."""

import asyncio
import logging
import signal
import sys
import tempfile
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import discord
import simcord
import typer
from simcord.preview import Preview

from bot.app import create_bot
from bot.engine.shoe import Shuffle, fair_shuffle
from bot.settings import Settings
from bot.ui.cards import EMOJI_NAMES
from bot.ui.pictures.cards import draw_card

PLAYERS = ("Ana", "Ben", "Cho", "Dev")
TOPIC = "Press Bet, or type /blackjack. Switch players with Viewing as. Ana is an admin."


class Demo(NamedTuple):
    env: simcord.Env
    channel: simcord.ChannelHandle
    players: list[simcord.MemberActor]
    preview: Preview


@asynccontextmanager
async def open_demo(port: int | None = None, shuffle: Shuffle = fair_shuffle) -> AsyncIterator[Demo]:
    with tempfile.TemporaryDirectory(prefix="blackjack-demo-") as folder:
        # Built from the defaults alone, so that a real bot's settings cannot reach the demo.
        bot = create_bot(
            Settings.model_construct(database=Path(folder, "demo.db"), backups=0), shuffle=shuffle
        )
        async with simcord.run(bot) as env:
            try:
                if bot.user:
                    await bot.user.edit(username="Dealer")
                guild = env.create_guild("Demo")
                channel = guild.create_text_channel("blackjack", topic=TOPIC)
                admins = guild.create_role("Admins", permissions=discord.Permissions(manage_guild=True))
                players = [
                    guild.add_member(env.create_user(name), roles=[admins] if name == PLAYERS[0] else [])
                    for name in PLAYERS
                ]
                await players[0].slash(channel, "blackjack")
                assets = await _card_pictures(bot)
                async with env.preview(
                    channel, viewers=players, layout="channel", assets=assets, port=port
                ) as page:
                    yield Demo(env, channel, players, page)
            finally:
                await bot.close()


async def _card_pictures(bot: discord.Client) -> dict[str, tuple[str, bytes]]:
    """SimCord keeps an uploaded emoji's name but not its picture, so the page is handed those."""
    ids = {emoji.name: emoji.id for emoji in await bot.fetch_application_emojis()}
    return {
        f"https://cdn.simcord.invalid/emojis/{ids[name]}.png": (f"{name}.png", draw_card(card))
        for card, name in EMOJI_NAMES.items()
    }


async def _keep_time(demo: Demo) -> None:
    """SimCord's clock stands still between timers, and its page redraws only after a click."""
    seen = len(demo.env.http_requests)
    while True:
        await asyncio.sleep(1)
        with suppress(simcord.SetupError):  # A click is under way, so wait for the next second.
            await demo.env.advance_time(1)
            requests = demo.env.http_requests[seen:]
            if any(not request.path.endswith("/callback") for request in requests):
                await demo.preview.refresh()
            seen += len(requests)


def run_demo(port: int | None, browser: bool) -> None:
    async def serve() -> None:
        async with open_demo(port) as demo:
            typer.echo(f"Play at {demo.preview.url}\nPress Ctrl-C to stop. Nothing is kept.")
            if browser:
                # In the background, since a text-mode browser would not return.
                threading.Thread(target=webbrowser.open, args=(demo.preview.url,), daemon=True).start()
            clock = asyncio.create_task(_keep_time(demo))
            try:
                await demo.preview.wait_closed()
            finally:
                clock.cancel()

    logging.getLogger("discord").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        asyncio.run(serve())
    except KeyboardInterrupt:
        pass
    except (OSError, simcord.SetupError) as error:
        sys.exit(f"Error: The demo could not start: {error}")
