"""Who gets through to a command or a button."""

import discord

from bot.messages import msg
from bot.refusal import Refusal
from bot.ui.limits import FloodGuard


def require_calm(flood: FloodGuard, interaction: discord.Interaction) -> None:
    if not flood.allows(interaction.user.id):
        raise Refusal(msg("You are going too fast. Wait a moment and try again."))


def is_admin(interaction: discord.Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def require_admin(interaction: discord.Interaction) -> None:
    """A server can open `/casino` to anybody, and a button outlives a role, so every use is checked."""
    if not is_admin(interaction):
        raise Refusal(msg("That needs the **Manage Server** permission."))
