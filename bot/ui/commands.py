"""The tree of slash commands: who may use one, and syncing them with Discord when they change."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from bot.text.messages import joined, msg
from bot.text.refusal import Refusal
from bot.ui.access import require_admin, require_no_flood
from bot.ui.casino import Casino
from bot.ui.discord_internals import registered_commands
from bot.ui.invite import not_invited
from bot.ui.retrying import retry_forever
from bot.ui.translation import CommandTranslator

log = logging.getLogger(__name__)

# A rate limit can hold a sync for hours, and hands that are in play need no commands.
LONGEST_SYNC_WAIT_SECONDS = 10

# The fields that this bot sets on a command, an option or a choice. Discord adds others of its own.
_TRANSLATIONS = ("name_localizations", "description_localizations")
_COMPARED = {
    *_TRANSLATIONS,
    *(
        "type",
        "name",
        "description",
        "options",
        "default_member_permissions",
        "contexts",
        "integration_types",
    ),
    *("required", "autocomplete", "choices", "value", "channel_types"),
    *("min_value", "max_value", "min_length", "max_length"),
}


class Tree(app_commands.CommandTree[Any]):
    casino: Casino
    registered = False  # Set once Discord is known to have these commands.

    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        if interaction.type is discord.InteractionType.autocomplete:
            return self.casino.ui.flood.allows(interaction.user.id)
        command = interaction.command
        root = command.root_parent or command if isinstance(command, app_commands.Command) else None
        try:
            require_no_flood(self.casino.ui.flood, interaction)
            if interaction.guild_id is None:
                raise Refusal("The dealer works only in a server's channels.")
            if root and root.default_permissions:
                require_admin(interaction)
        except Refusal as refusal:
            await self._explain(interaction, refusal)
            return False
        return True

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Handle errors from before a command starts. After that, its `Reply` handles them."""
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            changed = msg("That command has changed. Restart Discord and try again.")
            await self._explain(interaction, Refusal(changed))
        elif isinstance(error, app_commands.TransformerError):
            unusable = msg("The dealer cannot see that channel, or use that value.")
            await self._explain(interaction, Refusal(joined(" ", unusable, not_invited(interaction))))
        else:
            await self._explain(interaction, error)

    async def _explain(self, interaction: discord.Interaction, error: Exception) -> None:
        async with self.casino.answering(interaction):
            raise error

    async def register(self) -> None:
        """Sync the commands, waiting briefly for the first try. Retries run in the background."""
        tried = asyncio.Event()

        def log_failure(error: Exception, wait_seconds: float) -> None:
            tried.set()
            log.error(
                "The commands could not be synced, so Discord keeps the ones it had, if any. "
                "The next try is in %g seconds: %r",
                wait_seconds,
                error,
            )

        async def sync() -> None:
            await retry_forever(self.sync_if_changed, log_failure)
            self.registered = True
            tried.set()
            log.info("The commands are registered.")

        self.casino.core.tasks.start(sync())
        with suppress(TimeoutError):
            await asyncio.wait_for(tried.wait(), LONGEST_SYNC_WAIT_SECONDS)

    async def sync_if_changed(self) -> None:
        """Compare with what Discord has, since a record of the last sync would be wrong after a restore."""
        registered, wanted = await registered_commands(self.client), await as_for_discord(self)
        if differing(registered, wanted):
            # `sync` would translate them all again.
            await self.client.http.bulk_upsert_global_commands(self.client.application_id or 0, wanted)
            log.info("Told Discord about %d commands.", len(wanted))


async def as_for_discord(tree: app_commands.CommandTree[Any]) -> list[Any]:
    """The commands' payloads, with translations."""
    assert isinstance(tree.translator, CommandTranslator)
    return await tree.translator.payloads(tree)


def differing(registered: list[Any], wanted: list[Any]) -> list[str]:
    """The names of the commands that only one side has, or that differ."""
    theirs, ours = _by_name(registered), _by_name(wanted)
    return sorted(name for name in theirs | ours if theirs.get(name) != ours.get(name))


def _by_name(commands: list[Any]) -> dict[str, object]:
    return {command["name"]: _normalised(command) for command in commands}


def _normalised(value: Any) -> object:
    """Drop the defaults that Discord leaves out, and compare numbers as text, since it may send either."""
    if isinstance(value, dict):
        stated = (key for key, part in value.items() if part or type(part) is int)
        return {
            key: value[key] if key in _TRANSLATIONS else _normalised(value[key])
            for key in stated
            if key in _COMPARED
        }
    return [_normalised(part) for part in value] if isinstance(value, list) else str(value)
