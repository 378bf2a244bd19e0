"""Who may use a command or a button."""

from enum import Flag, auto

import discord

from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.bank.terms import CommunitySettings
from bot.store.queries import roles
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal
from bot.ui.limits import FloodGuard

_FOR_ADMINS = msg("That needs the **Manage Server** permission.")


class Right(Flag):
    """What a role can be trusted with. Admins have both."""

    STAFF = auto()  # ban, unban, close tables, free seats and run tournaments
    CASHIER = auto()  # change balances
    LEDGERS = STAFF | CASHIER


def require_no_flood(flood: FloodGuard, interaction: discord.Interaction) -> None:
    if not flood.allows(interaction.user.id):
        raise Refusal("You are going too fast. Wait a moment and try again.")


def is_admin(interaction: discord.Interaction) -> bool:
    return _manages(interaction.permissions)


def require_admin(interaction: discord.Interaction) -> None:
    """Check at every use: a server can open `/casino` to anybody, and a button outlives a role."""
    if not is_admin(interaction):
        raise Refusal(_FOR_ADMINS)


def require_right_to_post(interaction: discord.Interaction) -> None:
    """The dealer must not speak for a member who may not speak here."""
    held, in_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    if not (held.send_messages_in_threads if in_thread else held.send_messages):
        raise Refusal("You cannot post in this channel, so the result was not shared.")


async def rights_of(bank: Bank, interaction: discord.Interaction) -> Right:
    """The user's rights. A ban suspends them, and a role that was bought or won gives none."""
    if is_admin(interaction):
        return Right.STAFF | Right.CASHIER
    member = interaction.user

    def read(books: Books) -> Right:
        rights = Right(0)
        if not isinstance(member, discord.Member) or books.member(member.id).banned:
            return rights
        for right, role in _roles(books.terms.community).items():
            if member.get_role(role) and role not in roles.grants_to(books.tx, books.server, member.id):
                rights |= right
        return rights

    return await bank.read(interaction.guild_id or 0, read)


async def require_right(
    bank: Bank, interaction: discord.Interaction, any_of: Right, over: discord.abc.User | None = None
) -> None:
    """`over` is the member acted on. Only an admin can act on an admin, or on themselves."""
    if not await rights_of(bank, interaction) & any_of:
        raise Refusal(await bank.read(interaction.guild_id or 0, _why_not, interaction.user.id, any_of))
    if over is None or is_admin(interaction):
        return
    if over.id == interaction.user.id:
        raise Refusal("You cannot do that to yourself. Ask an admin.")
    if isinstance(over, discord.Member) and any(
        _manages(held) for held in (over.resolved_permissions, over.guild_permissions) if held is not None
    ):
        raise Refusal("Only an admin can do that to an admin.")


def _manages(held: discord.Permissions) -> bool:
    return held.manage_guild or held.administrator


def _why_not(books: Books, user: int, any_of: Right) -> Message:
    named = _roles(books.terms.community)
    if not (needed := sorted({named[right] for right in any_of} - {0})):
        return _FOR_ADMINS
    if books.member(user).banned:
        return msg("You cannot do that while you are banned from the casino.")
    return msg("That needs the **Manage Server** permission, or the role {roles:role or}.", roles=needed)


def _roles(settings: CommunitySettings) -> dict[Right, int]:
    return {Right.STAFF: settings.staff_role, Right.CASHIER: settings.cashier_role}
