"""Which roles the dealer may hand out. These checks read discord.py's cache, and make no request."""

from collections.abc import Collection
from typing import ClassVar

import discord

from bot.bank.bank import Bank
from bot.bank.stored import Alert
from bot.community import staff
from bot.community.roles import Obstacle
from bot.messages import Message, layout, msg
from bot.refusal import Refusal
from bot.ui.invite import PERMISSIONS, not_invited

# What lets a member act on other members, on their messages or on the server.
POWERS = discord.Permissions.elevated() | discord.Permissions(
    manage_nicknames=True,
    manage_events=True,
    create_events=True,
    create_expressions=True,
    mention_everyone=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    pin_messages=True,
    view_audit_log=True,
    view_guild_insights=True,
)


class RoleTrouble(Alert, frozen=True):
    kind: ClassVar[str] = "role"
    obstacle: Obstacle
    name: str
    link: str

    def message(self) -> Message:
        return _explain(self.obstacle, layout("**{name}**", name=self.name), self.link)


async def check_offer(bank: Bank, interaction: discord.Interaction, role: discord.Role) -> Message | None:
    """Refuse a role that this admin may not offer. Returns what the dealer lacks to give it, if anything."""
    if absent := not_invited(interaction):
        raise Refusal(absent)
    staff_roles = await bank.read(role.guild.id, staff.roles)
    if obstacle := danger_in(role, staff_roles.values()):
        raise Refusal(explain(obstacle, role.id, interaction))
    if not isinstance(interaction.user, discord.Member) or not can_assign(interaction.user, role):
        raise Refusal(
            msg(
                "You can offer only a role that you could assign yourself. That takes the **Manage Roles** "
                "permission, and a role above {role:role}.",
                role=role.id,
            )
        )
    lacking = dealer_lacks(role)
    return explain(lacking, role.id, interaction) if lacking else None


def danger_in(role: discord.Role, staff_roles: Collection[int]) -> Obstacle | None:
    if role.is_default() or role.managed:
        return Obstacle.UNASSIGNABLE
    if role.id in staff_roles:
        return Obstacle.STAFF
    # Discord starts a new role with @everyone's permissions, and those give its holder nothing more.
    beyond_everyone = role.permissions & ~role.guild.default_role.permissions
    in_channels = (channel.overwrites_for(role).pair()[0] for channel in role.guild.channels)
    if role.permissions & discord.Permissions.elevated() or any(
        allowed & POWERS for allowed in (beyond_everyone, *in_channels)
    ):
        return Obstacle.POWERFUL
    return None


def can_assign(member: discord.Member, role: discord.Role) -> bool:
    if member.id == role.guild.owner_id:
        return True
    return member.guild_permissions.manage_roles and member.top_role > role


def dealer_lacks(role: discord.Role) -> Obstacle | None:
    dealer = role.guild.me
    if not dealer.guild_permissions.manage_roles:
        return Obstacle.NO_PERMISSION
    return None if dealer.top_role > role else Obstacle.ABOVE_DEALER


def explain(obstacle: Obstacle, role: int, interaction: discord.Interaction) -> Message:
    link = manage_roles_link(interaction.client, interaction.guild_id or 0)
    return _explain(obstacle, layout("{role:role}", role=role), link)


def _explain(obstacle: Obstacle, role: Message, link: str) -> Message:
    """The cause, and what an admin can do about it."""
    match obstacle:
        case Obstacle.DELETED:
            return msg("A role that the dealer was to give has been deleted. An admin can offer another.")
        case Obstacle.UNASSIGNABLE:
            return msg("Discord decides who has {role}, so the dealer cannot give it.", role=role)
        case Obstacle.POWERFUL:
            return msg(
                "{role} has moderation or management permissions, in the server or in a channel, "
                "so the dealer does not give it.",
                role=role,
            )
        case Obstacle.STAFF:
            return msg("{role} is this casino's staff, so the dealer does not give it.", role=role)
        case Obstacle.BEYOND_ADMIN:
            return msg(
                "The admin who offered {role} can no longer assign it. Another can offer it again.",
                role=role,
            )
        case Obstacle.NO_PERMISSION:
            return msg(
                "The dealer needs the **Manage Roles** permission for {role}. "
                "An admin can [grant it]({link:raw}).",
                role=role,
                link=link,
            )
        case Obstacle.ABOVE_DEALER:
            return msg(
                "{role} is above the dealer's own role. An admin can drag the dealer's above it, "
                "in Server Settings, under Roles.",
                role=role,
            )
        case Obstacle.REFUSED:
            return msg(
                "Discord refused to let the dealer assign {role}. If this server requires two-factor "
                "authentication for moderation, the bot's host needs it too.",
                role=role,
            )
        case Obstacle.MEMBER_LEFT:
            return msg("Discord did not find you in this server.")
        case Obstacle.DEALER_LEFT:
            return msg("The dealer was not a member of this server.")


def manage_roles_link(client: discord.Client, server: int) -> str:
    """Authorising again replaces the permissions of the dealer's role, so it asks for the usual ones too."""
    return discord.utils.oauth_url(
        client.application_id or 0,
        permissions=PERMISSIONS | discord.Permissions(manage_roles=True),
        guild=discord.Object(server),
        disable_guild_select=True,
    )
