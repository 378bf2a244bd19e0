"""What the dealer needs in a channel before it takes a bet there."""

import discord

from bot.text.messages import Message, msg_in, plural
from bot.text.refusal import Refusal


def require_permissions(interaction: discord.Interaction) -> None:
    """A click can be answered without permissions, but a timeout needs them to edit the table."""
    if missing := missing_permissions(interaction):
        raise Refusal(
            plural(
                "The dealer lacks the {permissions:and} permission here, so no bet was taken. "
                "An admin can grant it in the channel's settings.",
                "The dealer lacks the {permissions:and} permissions here, so no bet was taken. "
                "An admin can grant them in the channel's settings.",
                count=len(missing),
                permissions=missing,
            )
        )


def missing_permissions(interaction: discord.Interaction) -> list[Message]:
    """List the missing permissions. Refuses a thread that no permission would make usable."""
    channel, held = interaction.channel, interaction.app_permissions
    needed = [(msg_in("permission", "**View Channel**"), held.view_channel)]
    if isinstance(channel, discord.Thread):
        if channel.locked:
            raise Refusal("This thread is locked, so the dealer cannot keep a table up to date in it.")
        if channel.archived:
            raise Refusal("This thread is archived, so the dealer cannot keep a table up to date in it.")
        if channel.is_private() and not (held.manage_threads or _is_member_of(channel, interaction.client)):
            raise Refusal(
                "The dealer is not in this private thread, so no bet was taken. Mention the bot here "
                "to add it, or play with `/solo`."
            )
        needed.append((msg_in("permission", "**Send Messages in Threads**"), held.send_messages_in_threads))
    else:
        needed.append((msg_in("permission", "**Send Messages**"), held.send_messages))
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        needed.append((msg_in("permission", "**Connect**"), held.connect))  # A voice channel's chat needs it.
    return [name for name, granted in needed if not granted]


def _is_member_of(thread: discord.Thread, client: discord.Client) -> bool:
    """Discord tells a bot of a private thread only once the bot is in it."""
    return client.get_channel(thread.id) is not None
