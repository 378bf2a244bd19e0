"""Telling admins what blocks a post or a role, and how to fix it."""

from contextlib import suppress

import discord

from bot.features.community import admin_alerts
from bot.features.community.admin_alerts import Deletion
from bot.features.community.settings import forget_deleted
from bot.features.discord_port import Obstacle
from bot.store.queries.admin_alerts import AdminAlert
from bot.text.messages import Message, layout, msg
from bot.text.refusal import Refusal
from bot.ui.access import is_admin
from bot.ui.casino import Casino
from bot.ui.discord_internals import Rendered
from bot.ui.errors import DISCORD_ERRORS
from bot.ui.invite import link_for_roles
from bot.ui.layout import GOLD, Panel, text


async def show_new_alerts(casino: Casino, interaction: discord.Interaction) -> None:
    """Show new alerts in private after any command of an admin's. The dealer sends no direct messages."""
    if not (interaction.guild_id and is_admin(interaction)):
        return
    with suppress(Refusal, *DISCORD_ERRORS):  # On an error, the next command retries.
        if untold := await casino.bank.read(interaction.guild_id, admin_alerts.untold):
            panel = Panel(
                text(msg("### For the casino's admins")),
                *(text(warning(interaction, each)) for each in untold),
                colour=GOLD,
            )
            rendered = Rendered(panel.render(await casino.ui.localizers.in_private(interaction)))
            sent = await interaction.followup.send(view=rendered, ephemeral=True, wait=True)
            casino.ui.chat.record_own(sent.id)
            await casino.bank.write(interaction.guild_id, admin_alerts.mark_told, untold)


async def forget_deleted_in(casino: Casino, guild: discord.Guild | None) -> None:
    if guild and not guild.unavailable:
        channels, roles = {each.id for each in guild.channels}, {each.id for each in guild.roles}
        await forget_deleted(casino.core, guild.id, channels, roles)


def warning(interaction: discord.Interaction, alert: AdminAlert) -> Message:
    return layout("⚠️ {alert}", alert=explained(interaction, alert))


def explained(interaction: discord.Interaction, alert: AdminAlert) -> Message:
    subject = alert.subject
    sentences: dict[str, Message] = {
        Obstacle.NO_MANAGE_ROLES: msg(
            "The dealer needs the **Manage Roles** permission to give roles and take them back. "
            "[Grant it]({link:raw}).",
            link=link_for_roles(interaction.client, interaction.guild_id or 0),
        ),
        Obstacle.ABOVE_THE_DEALER: msg(
            "The dealer cannot give {role:role}. In Server Settings, drag the dealer's own role above it.",
            role=subject,
        ),
        Obstacle.AUTOMATIC: msg("Discord gives {role:role} by itself, so the dealer cannot.", role=subject),
        Obstacle.POWERFUL: msg(
            "{role:role} has moderation or management permissions, in the server or in a channel, so the "
            "dealer will not give it.",
            role=subject,
        ),
        Obstacle.BEYOND_THE_ADMIN: msg(
            "The admin who offered {role:role} can no longer assign it, so the dealer will not give it. "
            "An admin who can should offer it again.",
            role=subject,
        ),
        Obstacle.ROLE_REFUSED: msg(
            "Discord refused to change who has {role:role}. If this server asks moderators for two-factor "
            "authentication, the bot's owner needs it too.",
            role=subject,
        ),
        Obstacle.CANNOT_POST: msg(
            "The dealer cannot post in {channel:channel}. It needs **View Channel** and **Send Messages** "
            "there.",
            channel=subject,
        ),
        Deletion.ANNOUNCEMENTS: msg(
            "The channel for announcements was deleted. `/casino community announcements:` names another."
        ),
        Deletion.CHAMPION_ROLE: msg(
            "The champion's role was deleted. `/casino community champion_role:` names another."
        ),
        Deletion.STAFF_ROLE: msg(
            "The staff's role was deleted. `/casino community staff_role:` names another."
        ),
        Deletion.CASHIER_ROLE: msg(
            "The cashiers' role was deleted. `/casino community cashier_role:` names another."
        ),
        Deletion.SHOP_ROLE: msg("A role that was on sale was deleted, and has left the shop."),
    }
    return sentences[alert.what]
