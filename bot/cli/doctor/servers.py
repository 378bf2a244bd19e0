"""Servers whose data is kept, though the bot is not in them."""

from datetime import UTC, datetime

import discord

from bot.cli.doctor.findings import Finding, warning, well
from bot.settings import Settings
from bot.store.backend import UnusableDatabase
from bot.store.queries import personal, removals
from bot.store.sqlite.schema import explained
from bot.store.tx import Tx


async def check_servers(client: discord.Client, settings: Settings) -> list[Finding]:
    joined = {guild.id async for guild in client.fetch_guilds(limit=None, with_counts=False)}
    try:
        with explained(settings.database), settings.backend.as_if_migrated() as tx:
            left = sorted(personal.every_server(tx) - joined)
            findings = [_about(tx, server, client, settings) for server in left]
    except UnusableDatabase:
        return []  # There is no database yet, or its own check has reported the error.
    return findings or [well("Servers", "the bot is in every server whose data it keeps.")]


def _about(tx: Tx, server: int, client: discord.Client, settings: Settings) -> Finding:
    removal = removals.load(tx, server)
    if removal and removal.erasing:
        return well("Servers", f"{server} is being erased, which goes on while the bot runs.")
    if removal and removal.bot == client.application_id and settings.erase_removed_servers:
        due = _day(removal.due_at)
        return well("Servers", f"{server} removed the bot, and is erased on {due} unless it invites it back.")
    used_at = removals.last_used_at(tx, server)
    use = f"Chips last moved there on {_day(used_at)}." if used_at else "No chips have moved there."
    text = (
        f"this bot is not in {server}, whose data is kept. {use} If it is gone for good, and this is the "
        f"token that dealt there, stop the bot and run `blackjack-dealer erase --server {server}`."
    )
    return warning("Servers", text)


def _day(at: int) -> str:
    return datetime.fromtimestamp(at, UTC).date().isoformat()
