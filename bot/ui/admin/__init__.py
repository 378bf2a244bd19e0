"""What `/casino` shows."""

import discord

from bot.refusal import Refusal


def require_admin(interaction: discord.Interaction) -> None:
    """A server can open `/casino` to anybody, and a button outlives a role, so every use is checked."""
    held = interaction.permissions
    if not (held.manage_guild or held.administrator):
        raise Refusal("That needs the **Manage Server** permission.")
