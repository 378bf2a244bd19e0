"""Checking an installation. It changes nothing, and does not connect to the gateway."""

import logging
import os
import shutil
from pathlib import Path

import discord
import typer

from bot.app import invite_link
from bot.cli.run import LOGIN_TROUBLE, NO_TOKEN, PORTAL, explain_login
from bot.dealer.audit import audit_file
from bot.settings import SettingsError, load_settings
from bot.store.schema import UnusableDatabase, explained, require_sqlite
from bot.ui.cards import EMOJI_NAMES

LEAST_FREE_BYTES = 50_000_000


def _report(subject: str, finding: str, *, well: bool) -> bool:
    typer.echo(f"{'ok  ' if well else 'FAIL'}  {subject}: {finding}")
    return well


async def examine() -> bool:
    try:
        settings = load_settings()
    except SettingsError as error:
        return _report("Settings", str(error), well=False)
    _report("Settings", "read from the environment" + " and .env" * Path(".env").exists(), well=True)
    database_well = _examine_database(settings.database)
    if settings.token is None:
        _report("Token", NO_TOKEN, well=False)
        return _report("Card emojis", "cannot be checked without a token.", well=False)
    return await _examine_discord(settings.token.get_secret_value()) and database_well


def _examine_database(path: Path) -> bool:
    try:
        with explained(path):
            require_sqlite()
            return _examine_file(path)
    except UnusableDatabase as error:
        return _report("Database", str(error), well=False)


def _examine_file(path: Path) -> bool:
    existing = [part for part in (path, *path.resolve().parents) if part.exists()]
    folder = next(part for part in existing if part.is_dir())
    if existing[0] not in (path, folder):
        advice = "Change BLACKJACK_DATABASE."
        return _report("Database", f"{existing[0]} is a file, not a folder. {advice}", well=False)
    for part in (existing[0], folder):
        if not os.access(part, os.W_OK):
            return _report("Database", f"{part} is not writable. Give it to the bot's user.", well=False)
    if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        return _report("Database", f"the disk of {folder} is nearly full. Free some space.", well=False)
    if not path.exists() or not path.stat().st_size:
        return _report("Database", f"{path} will be made at the first run.", well=True)
    if faults := audit_file(path).faults:
        advice = (
            "`blackjack-dealer audit` lists every fault, and `blackjack-dealer restore` brings back a backup."
        )
        return _report("Database", f"{faults[0]} {advice}", well=False)
    return _report("Database", f"{path} is whole, and its books balance.", well=True)


async def _examine_discord(token: str) -> bool:
    logging.getLogger("discord").setLevel(logging.ERROR)  # It warns of missing voice support.
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await client.login(token)
            uploaded = {emoji.name for emoji in await client.fetch_application_emojis()}
        except LOGIN_TROUBLE as trouble:
            return _report("Token", explain_login(trouble, token), well=False)
        well = _report("Token", f"belongs to {client.user}. Invite it: {invite_link(client)}", well=True)
        if client.application and client.application.interactions_endpoint_url:
            advice = (
                f"an Interactions Endpoint URL takes every command away from the bot. Clear it at {PORTAL}."
            )
            well = _report("Application", advice, well=False)
    if missing := set(EMOJI_NAMES.values()) - uploaded:
        advice = "`blackjack-dealer run` uploads them, and shows cards as text until it has."
        return _report(
            "Card emojis", f"{len(missing)} of {len(EMOJI_NAMES)} are missing. {advice}", well=False
        )
    return _report("Card emojis", f"all {len(EMOJI_NAMES)} are uploaded.", well=True) and well
