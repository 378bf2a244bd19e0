"""Who gets through to a command or a button."""

from enum import Flag, auto

import discord

from bot.bank.bank import Bank
from bot.bank.terms import Community
from bot.messages import msg
from bot.refusal import Refusal
from bot.ui.limits import FloodGuard


class Right(Flag):
    """What a role can be trusted with. Admins have both."""

    STAFF = auto()  # ban, unban, close tables, free seats and run tournaments
    CASHIER = auto()  # change balances
    LEDGERS = STAFF | CASHIER


def require_calm(flood: FloodGuard, interaction: discord.Interaction) -> None:
    if not flood.allows(interaction.user.id):
        raise Refusal(msg("You are going too fast. Wait a moment and try again."))


def is_admin(interaction: discord.Interaction) -> bool:
    return interaction.permissions.manage_guild or interaction.permissions.administrator


def require_admin(interaction: discord.Interaction) -> None:
    """A server can open `/casino` to anybody, and a button outlives a role, so every use is checked."""
    if not is_admin(interaction):
        raise Refusal(msg("That needs the **Manage Server** permission."))


async def rights_of(bank: Bank, interaction: discord.Interaction) -> Right:
    if is_admin(interaction):
        return Right.STAFF | Right.CASHIER
    settings, member = await _settings(bank, interaction), interaction.user
    rights = Right(0)
    for right, role in _roles(settings).items():
        if role and isinstance(member, discord.Member) and member.get_role(role):
            rights |= right
    return rights


async def require_right(bank: Bank, interaction: discord.Interaction, any_of: Right, over: int = 0) -> None:
    """`over` is the member whom it is used on, which only an admin can be themselves."""
    if not await rights_of(bank, interaction) & any_of:
        named = _roles(await _settings(bank, interaction))
        if not (roles := sorted({named[right] for right in any_of} - {0})):
            require_admin(interaction)
        raise Refusal(
            msg("That needs the **Manage Server** permission, or the role {roles:role or}.", roles=roles)
        )
    if over == interaction.user.id and not is_admin(interaction):
        raise Refusal(msg("You cannot do that to yourself. Ask an admin."))


async def _settings(bank: Bank, interaction: discord.Interaction) -> Community:
    return await bank.read(interaction.guild_id or 0, lambda books: books.terms.community)


def _roles(settings: Community) -> dict[Right, int]:
    return {Right.STAFF: settings.staff_role, Right.CASHIER: settings.cashier_role}
