"""Running the bot as a program: the token, signals, and one clear line when it cannot start."""

import asyncio
import gc
import logging
import signal
import sys
from pathlib import Path

import aiohttp
import discord
import typer

from bot.app import BlackjackBot, invite_link
from bot.logs import start_logging
from bot.settings import Settings, load_settings, save_token
from bot.store.lock import only_process
from bot.store.schema import version_of

log = logging.getLogger(__name__)

PORTAL = "https://discord.com/developers/applications"
NO_TOKEN = f"DISCORD_TOKEN is not set. Get a token at {PORTAL} (Bot, Reset Token) and put it in .env."
BAD_TOKEN = (
    f"Discord rejected DISCORD_TOKEN. Get a new one at {PORTAL} (Bot, Reset Token) and put it in .env."
)
LOGIN_TROUBLE = (discord.DiscordException, aiohttp.ClientError, OSError)


def run_bot() -> None:
    settings = load_settings()
    if settings.token is None and sys.stdin and sys.stdin.isatty():
        typer.echo(
            f"The bot needs a token. Open {PORTAL}, choose New Application, then Bot, then Reset Token."
        )
        save_token(typer.prompt("Paste the token (it stays hidden)", hide_input=True), Path(".env"))
        typer.echo(f"Saved it in {Path('.env').resolve()}")
        settings = load_settings()
    if settings.token is None:
        sys.exit(f"Error: {NO_TOKEN}")
    token = settings.token.get_secret_value()
    start_logging(settings.log_level, token)
    with only_process(settings.database):
        if settings.database.exists():
            version_of(settings.database)  # Refuse a wrong file before troubling Discord.
        try:
            asyncio.run(_serve(settings, token))
        except LOGIN_TROUBLE as trouble:
            sys.exit(f"Error: {explain_login(trouble, token)}")


def explain_login(trouble: Exception, token: str) -> str:
    if isinstance(trouble, discord.LoginFailure) or getattr(trouble, "code", None) == 4004:
        return BAD_TOKEN
    cause = " ".join(str(trouble).replace(token, "[token]").split())[:200] or type(trouble).__name__
    return f"Cannot reach Discord: {cause}. Check the network and try again."


async def _serve(settings: Settings, token: str) -> None:
    bot = BlackjackBot(settings, processes=True)
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))

    async def deal() -> None:
        await bot.login(token)
        typer.echo(f"Database: {settings.database.resolve()}")
        typer.echo(f"Invite the bot to a server: {invite_link(bot)}")
        gc.freeze()  # Or each full collection would walk every imported module, with clicks waiting.
        await bot.connect()

    async with bot:
        dealing, stopping = asyncio.create_task(deal()), asyncio.create_task(stop.wait())
        await asyncio.wait((dealing, stopping), return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if dealing.done():
            return dealing.result()
        log.info("Stopping. Open hands are saved, and resume at the next start.")
        dealing.cancel()
        await asyncio.gather(dealing, return_exceptions=True)
    return None
