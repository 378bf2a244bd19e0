"""Who gets through to a command or a button."""

import discord

from bot.bank.bank import Bank
from bot.community import staff
from bot.community.staff import Right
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


async def has_right(bank: Bank, interaction: discord.Interaction, right: Right) -> bool:
    """As an admin, or by the staff role that carries it."""
    if is_admin(interaction):
        return True
    role = (await bank.read(interaction.guild_id or 0, staff.roles)).get(right)
    member = interaction.user
    return bool(role and isinstance(member, discord.Member) and member.get_role(role))


async def require_right(bank: Bank, interaction: discord.Interaction, right: Right) -> None:
    if await has_right(bank, interaction, right):
        return
    if role := (await bank.read(interaction.guild_id or 0, staff.roles)).get(right):
        raise Refusal(msg("That needs the role {role:role}, or the **Manage Server** permission.", role=role))
    require_admin(interaction)
