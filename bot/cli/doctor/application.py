"""What Discord holds for the application: its settings in the developer portal, its commands and emojis."""

import discord

from bot.app import create_bot
from bot.cli.doctor.findings import Finding, failure, warning, well
from bot.cli.run import PORTAL
from bot.settings import Settings
from bot.ui.cards import EMOJI_NAMES
from bot.ui.commands import as_for_discord, differing
from bot.ui.discord_internals import application_emojis, registered_commands
from bot.ui.invite import PERMISSIONS


async def check_endpoint(client: discord.Client, settings: Settings) -> list[Finding]:
    if _application(client).interactions_endpoint_url:
        text = (
            "an Interactions Endpoint URL takes every command and click away from the bot. "
            f"Clear it at {_page(client, 'information')}"
        )
        return [failure("Interactions", text)]
    return [well("Interactions", "commands and clicks come to the bot, since no endpoint URL is set.")]


async def check_installation(client: discord.Client, settings: Settings) -> list[Finding]:
    application, page = _application(client), _page(client, "installation")
    in_servers = application.guild_integration_config
    link = (in_servers and in_servers.oauth2_install_params) or application.install_params
    findings = []
    if application.bot_require_code_grant:
        text = f"no invite link works. Turn off Requires OAuth2 Code Grant at {_page(client, 'bot')}"
        findings.append(failure("Installation", text))
    if application.user_integration_config and not in_servers:
        text = f"no server can add the bot. Turn on Guild Install at {page}"
        findings.append(failure("Installation", text))
    elif application.user_integration_config:
        text = f"the bot deals only in servers, so User Install gives people nothing. Turn it off at {page}"
        findings.append(warning("Installation", text))
    if link and "bot" not in link.scopes:
        text = (
            "Discord's own install link adds the commands without the bot, which then cannot keep a table. "
            f"Add the scope `bot`, or set Install Link to None, at {page}"
        )
        findings.append(failure("Installation", text))
    elif link and (lacking := _lacking(link.permissions)):
        text = f"Discord's own install link does not ask for {', '.join(lacking)}. Add that at {page}"
        findings.append(warning("Installation", text))
    return findings or [well("Installation", "an invitation adds the bot along with its commands.")]


async def check_public(client: discord.Client, settings: Settings) -> list[Finding]:
    if _application(client).bot_public:
        text = (
            "anybody can invite this bot to their server. To keep it to yourself, set Install Link to None "
            f"under Installation, then turn off Public Bot at {_page(client, 'bot')}"
        )
        return [warning("Public Bot", text)]
    return [well("Public Bot", "it is off, so only you can invite the bot.")]


async def check_commands(client: discord.Client, settings: Settings) -> list[Finding]:
    bot = create_bot(settings)  # It is never started, so it opens nothing.
    await bot.add_cogs()
    wanted = await as_for_discord(bot.tree)
    registered = await registered_commands(client)
    advice = "`blackjack-dealer run` registers them, and its log says why if Discord refuses."
    if not registered:
        return [failure("Commands", f"none is registered. {advice}")]
    if names := differing(registered, wanted):
        listed = ", ".join(f"/{name}" for name in names)
        return [failure("Commands", f"Discord's differ from this version's in {listed}. {advice}")]
    return [well("Commands", f"all {len(wanted)} are registered.")]


async def check_cards(client: discord.Client, settings: Settings) -> list[Finding]:
    total = len(EMOJI_NAMES)
    if missing := len(set(EMOJI_NAMES.values()) - (await application_emojis(client)).keys()):
        text = (
            f"{missing} of {total} are missing, and {total - missing} uploaded. "
            "`blackjack-dealer run` uploads the rest, and shows cards as text until it has."
        )
        return [failure("Card emojis", text)]
    return [well("Card emojis", f"all {total} are uploaded.")]


def _application(client: discord.Client) -> discord.AppInfo:
    assert client.application, "Logging in fetches it."
    return client.application


def _page(client: discord.Client, name: str) -> str:
    return f"{PORTAL}/{client.application_id}/{name}"


def _lacking(asked: discord.Permissions) -> list[str]:
    if asked.administrator:
        return []
    names = [name for name, lacking in PERMISSIONS & ~asked if lacking]
    return [name.replace("read_messages", "view_channel").replace("_", " ").title() for name in names]
