"""Offering a role, in the shop or to the champion. The admin confirms one that cannot be fully checked."""

import discord
from discord import ButtonStyle

from bot.features.community import shop
from bot.features.discord_port import Obstacle
from bot.store.queries.admin_alerts import AdminAlert
from bot.text.messages import joined, msg
from bot.text.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.invite import not_invited
from bot.ui.layout import GOLD, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.roles import has_hidden_channels, objection_to
from bot.ui.router import route
from cogs.community import status
from cogs.community.admin_alerts import explained


def require_fit_to_offer(reply: Reply, role_id: int) -> discord.Role:
    if uninvited := not_invited(reply.interaction):
        raise Refusal(uninvited)
    admin = reply.interaction.user
    assert isinstance(admin, discord.Member)
    if (role := admin.guild.get_role(role_id)) is None:
        raise Refusal("The role has been deleted.")
    objection = objection_to(role, admin)
    if objection is Obstacle.BEYOND_THE_ADMIN:
        raise Refusal(
            "You can offer only a role that you could assign yourself. That takes **Manage Roles**, "
            "and a role of your own above {role:role}.",
            role=role_id,
        )
    if objection:
        raise Refusal(explained(reply.interaction, AdminAlert(role_id, objection)))
    return role


def question_about(role: discord.Role, confirm_id: str) -> Panel | None:
    """A confirmation for a role that cannot be checked in every channel, or else None."""
    if not has_hidden_channels(role.guild):
        return None
    unchecked = msg(
        "The dealer cannot see some channels, so it cannot check whether {role:role} has a moderator's "
        "permissions there. Offer it only if it has none.",
        role=role.id,
    )
    confirm = button(msg("Yes, offer it"), confirm_id, ButtonStyle.danger)
    return Panel(text(unchecked), row(confirm), colour=GOLD)


@route("offer:sell:{role}:{price}:{days}", for_admins=True)
async def sell(casino: Casino, reply: Reply, role: int, price: int, days: int) -> None:
    require_fit_to_offer(reply, role)
    await casino.bank.write(reply.server, shop.sell, reply.player.id, role, price, days)
    listed = msg(
        "{role:role} is in `/shop` at **{price:amount}**, {term}.",
        role=role,
        price=price,
        term=shop.term(days),
    )
    await reply.show(Panel(text(joined("\n", listed, *await status.warnings(casino, reply, about=role)))))


@route("offer:champion:{role}", for_admins=True)
async def give_to_champions(casino: Casino, reply: Reply, role: int) -> None:
    require_fit_to_offer(reply, role)
    await status.change(casino, reply, {"champion_role": role})
