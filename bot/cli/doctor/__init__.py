"""Checking an installation. It never connects to the gateway, so it is safe beside a running bot."""

import logging
from pathlib import Path

import discord

from bot.cli.doctor import application
from bot.cli.doctor.channel import try_channel
from bot.cli.doctor.clock import ClockCheck
from bot.cli.doctor.database import check_database, describe_backups
from bot.cli.doctor.findings import Findings, failure, well
from bot.cli.doctor.servers import check_servers
from bot.cli.env_file import load_settings
from bot.cli.run import LOGIN_ERRORS, NO_TOKEN, explain_login
from bot.settings import Settings, SettingsError
from bot.ui.invite import invite_link

# Each takes a client that is logged in, and the settings, and returns a list of findings.
CHECKS = {
    "Interactions": application.check_endpoint,
    "Installation": application.check_installation,
    "Public Bot": application.check_public,
    "Commands": application.check_commands,
    "Card emojis": application.check_cards,
    "Servers": check_servers,
}


async def examine(channel: int | None = None) -> bool:
    """Return whether every check passed. Changes nothing, except to post a sample table in `channel`."""
    report = Findings()
    try:
        settings = load_settings()
    except SettingsError as error:
        report.add(failure("Settings", str(error)))
        return False
    sources = "the environment and .env" if Path(".env").is_file() else "the environment"
    report.add(well("Settings", f"read from {sources}"), check_database(settings), describe_backups(settings))
    if settings.token is None:
        report.add(failure("Token", NO_TOKEN), failure("Discord", "cannot be checked without a token."))
    else:
        await _examine_discord(report, settings, settings.token.get_secret_value(), channel)
    return report.passed


async def _examine_discord(report: Findings, settings: Settings, token: str, channel: int | None) -> None:
    logging.getLogger("discord").setLevel(logging.ERROR)  # It warns of missing voice support.
    clock = ClockCheck()
    async with discord.Client(intents=discord.Intents(guilds=True), http_trace=clock.trace) as client:
        try:
            await client.login(token)
        except LOGIN_ERRORS as error:
            report.add(failure("Token", explain_login(error, token)))
            return
        report.add(well("Token", f"belongs to {client.user}. Invite it: {invite_link(client)}"))
        for subject, check in CHECKS.items():
            try:
                report.add(*await check(client, settings))
            except LOGIN_ERRORS as error:
                report.add(failure(subject, explain_login(error, token)))
        report.add(*clock.findings())
        if channel:
            await try_channel(report, client, channel)
