"""What the dealer needs in a channel before it takes a bet there."""

import discord

from bot.messages import msg, msg_in, plural
from bot.refusal import Refusal


def require_permissions(interaction: discord.Interaction) -> None:
    """A click can be answered anywhere, but a clock that runs out needs the channel itself."""
    channel, held = interaction.channel, interaction.app_permissions
    needed = [(msg_in("permission", "**View Channel**"), held.view_channel)]
    if isinstance(channel, discord.Thread):
        if channel.locked:
            raise Refusal(msg("This thread is locked, so the dealer cannot keep a table up to date in it."))
        if channel.archived:
            raise Refusal(msg("This thread is archived, so the dealer cannot keep a table up to date in it."))
        needed.append((msg_in("permission", "**Send Messages in Threads**"), held.send_messages_in_threads))
    else:
        needed.append((msg_in("permission", "**Send Messages**"), held.send_messages))
    if missing := [name for name, granted in needed if not granted]:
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
