"""Running the bot as a program: the token, signals, and one clear line when it cannot start."""

import asyncio
import gc
import logging
import os
import ssl
import stat
import sys
import threading
from getpass import getpass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import aiohttp
import discord
import typer

from bot.app import BlackjackBot
from bot.cli.env_file import could_be_token, load_settings, save_token
from bot.cli.new_database import require_intended
from bot.cli.stopping import until_signalled
from bot.runtime.logs import start_logging
from bot.settings import Settings
from bot.store.backend import Backend, UnusableDatabase
from bot.store.errors import cause_of
from bot.ui.invite import invite_link

log = logging.getLogger(__name__)

PORTAL = "https://discord.com/developers/applications"
NO_TOKEN = f"DISCORD_TOKEN is not set. Get a token at {PORTAL} (Bot, Reset Token) and put it in .env."
BAD_TOKEN = (
    f"Discord rejected DISCORD_TOKEN. Get a new one at {PORTAL} (Bot, Reset Token) and put it in .env."
)
WRONG_SHARDS = (
    "Discord refused this number of shards. Leave BLACKJACK_SHARDS empty, and it is chosen for you."
)
# Python from python.org comes to macOS with no certificates until its installer's script has been run.
NO_CERTIFICATES_ON_MACOS = (
    'Open this Python\'s folder under Applications, and run "Install Certificates.command".'
)
NO_CERTIFICATES = "Install the package ca-certificates, or name a file of certificates in SSL_CERT_FILE."
ENV_FILE = Path(".env")
LONGEST_STOP_SECONDS = 5
RETRY_SECONDS = 3
LOGIN_ERRORS = (discord.DiscordException, aiohttp.ClientError, OSError)


def run_bot() -> None:
    settings = load_settings()
    require_intended(settings)
    if asked := settings.token is None and _has_console():
        _ask_for_token()
        settings = load_settings()
    if settings.token is None:
        sys.exit(f"Error: {NO_TOKEN}")
    token = settings.token.get_secret_value()
    start_logging(settings.log_level, token)
    with settings.backend.for_a_bot():
        try:
            with asyncio.Runner(loop_factory=_fastest_loop) as runner:
                runner.run(until_signalled(_serve(settings, token), _on_stop))
        except LOGIN_ERRORS as error:
            if asked and isinstance(error, discord.LoginFailure):
                save_token("", ENV_FILE)
                sys.exit("Error: Discord rejected that token. Start the bot again, and paste a new one.")
            sys.exit(f"Error: {explain_login(error, token)}")


def _fastest_loop() -> asyncio.AbstractEventLoop:
    """uvloop takes about 3% off a click's CPU. Windows has none."""
    loop: asyncio.AbstractEventLoop = import_module(
        "uvloop" if find_spec("uvloop") else "asyncio"
    ).new_event_loop()
    return loop


def _has_console() -> bool:
    """A panel's console is a terminal or a pipe. A service has the null device."""
    return bool(sys.stdin) and (sys.stdin.isatty() or not stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode))


def _ask_for_token() -> None:
    typer.echo(f"The bot needs a token. Open {PORTAL}, choose New Application, then Bot, then Reset Token.")
    prompt = "Paste the token and press Enter. It stays hidden.\n"  # A panel shows only finished lines.
    while True:
        try:
            pasted = getpass(prompt, sys.stdout) if sys.stdin.isatty() else input(prompt)
        except EOFError:
            return
        if not could_be_token(pasted):
            typer.echo("That is not a bot token. If Ctrl-V does not paste here, try a right-click.")
            continue
        save_token(pasted, ENV_FILE)
        typer.echo(f"Saved it in {ENV_FILE.resolve()}")
        return


def explain_login(error: Exception, token: str) -> str:
    if isinstance(error, discord.LoginFailure) or getattr(error, "code", None) == 4004:
        return BAD_TOKEN
    if getattr(error, "code", None) in (4010, 4011):
        return WRONG_SHARDS
    if isinstance(error, ssl.SSLCertVerificationError | aiohttp.ClientConnectorCertificateError):
        advice = NO_CERTIFICATES_ON_MACOS if sys.platform == "darwin" else NO_CERTIFICATES
        return f"Python cannot verify Discord's certificate. {advice} Check the computer's date too."
    cause = " ".join(str(error).replace(token, "[token]").split())[:200] or type(error).__name__
    return f"Cannot reach Discord: {cause}. Check the network and try again."


async def _serve(settings: Settings, token: str) -> None:
    """Run the bot. After a takeover or a restore, start again, as a standby if another process is dealing."""
    while True:
        async with BlackjackBot(settings, processes=True) as bot:
            await bot.login(token)
            typer.echo(
                f"Database: {settings.backend if settings.database_url else settings.database.resolve()}"
            )
            typer.echo(f"Invite the bot to a server: {invite_link(bot)}")
            # Clicks wait for the garbage collector. Spare it the imported modules, and the short-lived
            # objects of clicks that are still under way.
            gc.freeze()
            gc.set_threshold(50_000)
            await bot.connect()
        if not bot.displaced:
            return
        gc.unfreeze()
        await _wait_for_database(settings.backend)


async def _wait_for_database(backend: Backend) -> None:
    logged = ""
    while True:
        try:
            return await asyncio.to_thread(backend.require_complete)
        except UnusableDatabase as error:
            if not cause_of(error):
                raise
            if str(error) != logged:
                log.warning("Waiting for the database. %s", logged := str(error))
        await asyncio.sleep(RETRY_SECONDS)


def _on_stop() -> None:
    log.info("Stopping. Open hands are saved, and resume at the next start.")
    _exit_within(LONGEST_STOP_SECONDS)


def _exit_within(seconds: float) -> None:
    """Exit after this long even if a backup or an export is still running. Commits are atomic anyway."""

    def give_up() -> None:
        log.warning("Stopped without waiting any longer. Nothing that was shown is lost.")
        os._exit(0)

    timer = threading.Timer(seconds, give_up)
    timer.daemon = True
    timer.start()
