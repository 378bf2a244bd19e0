"""Which roles are safe for the dealer to give, and which it is able to. All of it is read from the cache."""

import discord

from bot.features.discord_port import Obstacle

_POWERS = discord.Permissions.elevated() | discord.Permissions(
    manage_nicknames=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    manage_events=True,
    pin_messages=True,
    view_audit_log=True,
    view_guild_insights=True,
)
# Discord gives this to everybody in a new server, and then to each new role.
_PINGS = discord.Permissions(mention_everyone=True)


def objection_to(role: discord.Role, admin: discord.Member) -> Obstacle | None:
    """Why this admin may not offer the role, or None if they may."""
    if role.is_default() or role.managed:
        return Obstacle.AUTOMATIC
    if _is_powerful(role):
        return Obstacle.POWERFUL
    is_owner = admin.id == role.guild.owner_id
    if not (is_owner or (admin.guild_permissions.manage_roles and admin.top_role > role)):
        return Obstacle.BEYOND_THE_ADMIN
    return None


def has_hidden_channels(guild: discord.Guild) -> bool:
    """Whether the bot cannot see some channel, whose permission overwrites Discord then withholds."""
    return not all(each.permissions_for(guild.me).view_channel for each in guild.channels)


def out_of_reach(role: discord.Role) -> Obstacle | None:
    """Why Discord would refuse to give the role. Its refusals count toward a ban of the host's IP."""
    dealer = role.guild.me
    if not dealer.guild_permissions.manage_roles:
        return Obstacle.NO_MANAGE_ROLES
    return None if dealer.top_role > role else Obstacle.ABOVE_THE_DEALER


def _is_powerful(role: discord.Role) -> bool:
    """Whether the role has a moderator's permissions, in the whole server or in any one channel."""
    powers = _POWERS if role.guild.default_role.permissions.mention_everyone else _POWERS | _PINGS
    if (role.permissions & powers).value:
        return True
    allowed = (channel.overwrites_for(role).pair()[0] for channel in role.guild.channels)
    return any((each & (_POWERS | _PINGS)).value for each in allowed)
