"""Inviting the bot to a server, and noticing a server that has its commands but not the bot itself."""

import discord

from bot.text.messages import Message, msg

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    read_message_history=True,
)


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


def link_for_roles(client: discord.Client, server: int) -> str:
    """An invite link that adds Manage Roles to a bot that is already in the server."""
    return discord.utils.oauth_url(
        client.application_id or 0,
        permissions=PERMISSIONS | discord.Permissions(manage_roles=True),
        guild=discord.Object(server),
        disable_guild_select=True,
    )


def not_invited(interaction: discord.Interaction) -> Message | None:
    """A warning if an invite without the scope `bot` added only the commands. Only the cache shows that."""
    if interaction.client.get_guild(interaction.guild_id or 0):
        return None
    return msg(
        "⚠️ This server has the dealer's commands, but the dealer is not a member and cannot run a table. "
        "An admin can [invite the dealer]({link:raw}).",
        link=invite_link(interaction.client),
    )
