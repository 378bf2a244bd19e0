"""`/shop`. The Buy button's id has the price and days that its page showed."""

import discord
from discord import ButtonStyle

from bot.features.community import felts, shop
from bot.features.community.role_sync import RoleSync
from bot.features.community.shop import ShopView, term
from bot.features.discord_port import Obstacle
from bot.store.queries.roles import Grant, Offer, Order
from bot.text.messages import Message, joined, layout, msg
from bot.text.refusal import Refusal
from bot.ui.access import is_admin
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, RED, Component, Panel, button, row, select, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, held, small
from cogs.community import felts as felt_pages
from cogs.community.felts import SHOP, back

LONGEST_NAME = 60  # of a role in the menu, which leaves room for its price

_WHY = {
    Obstacle.NO_ANSWER: msg("Discord did not answer."),
    Obstacle.NOT_INVITED: msg("The dealer is not a member of this server."),
    Obstacle.MEMBER_GONE: msg("You had left the server."),
    Obstacle.ROLE_GONE: msg("The role has been deleted."),
    Obstacle.WITHDRAWN: msg("The role is no longer on sale."),
    Obstacle.NO_MANAGE_ROLES: msg("The dealer lacks the **Manage Roles** permission."),
    Obstacle.ABOVE_THE_DEALER: msg("The role ranks above the dealer's own."),
    Obstacle.AUTOMATIC: msg("Discord gives that role by itself."),
    Obstacle.POWERFUL: msg("The role has been given a moderator's permissions."),
    Obstacle.BEYOND_THE_ADMIN: msg("The admin who listed the role can no longer assign it."),
}
_REFUSED = msg("Discord refused to give the role.")


@route(SHOP)
async def show_offers(casino: Casino, reply: Reply) -> None:
    view = await casino.bank.read(reply.server, shop.view_for, reply.player.id)
    felts_view = await casino.bank.read(reply.server, felts.view_for, reply.player.id)
    felt_labels = {key: felt_pages.label(key, felts_view) for key in felts.FELTS}
    refunded = [order for order in view.orders.values() if not order.is_open][:3]
    lines = [_offer_line(offer, view) for offer in view.on_sale]
    lines += [_offer_line(offer, view) for offer in view.withdrawn[: shop.MOST_ON_SALE]]
    if not view.on_sale and is_admin(reply.interaction):
        lines.append(small(msg("`/casino sell` puts a role in the shop.")))
    lost = [offer for offer in view.withdrawn if not _has(reply, offer.role)]
    menu = {str(offer.role): _label(reply, offer) for offer in [*lost, *view.on_sale][: shop.MOST_ON_SALE]}
    menus = [select(choose.id(), menu | felt_labels, prompt=msg("Take a look"))]
    if len(menu | felt_labels) > shop.MOST_ON_SALE:
        menus = [
            select(choose.id(), menu, prompt=msg("Choose a role")),
            select(choose_felt.id(), felt_labels, prompt=msg("Take a look")),
        ]
    await reply.show(
        Panel(
            text(msg("## 🛍️ Shop"), msg("You have {held}.", held=held(view.holding))),
            *(text(_refund(order)) for order in refunded),
            text(*felt_labels.values()),
            text(*lines) if lines else None,
            *menus,
            text(small(msg("Nothing here changes the odds."))),
            colour=GOLD,
        )
    )
    if refunded:
        await casino.bank.write(reply.server, shop.mark_told, refunded)


@route("shop:felts")
async def choose_felt(casino: Casino, reply: Reply) -> None:
    await felt_pages.show(casino, reply, reply.chosen)


@route("shop:choose")
async def choose(casino: Casino, reply: Reply) -> None:
    if reply.chosen in felts.FELTS:
        await choose_felt(casino, reply)
        return
    view, role = await casino.bank.read(reply.server, shop.view_for, reply.player.id), int(reply.chosen)
    offer = next((each for each in [*view.on_sale, *view.withdrawn] if each.role == role), None)
    if offer is None:
        raise Refusal("That role is no longer on sale.")
    words, action = _terms(reply, offer, view)
    heading = layout("### {role:role}", role=role)
    await reply.update(Panel(text(heading, words), row(action, back()), colour=GOLD))


@route("shop:buy:{role}:{price}:{days}:{nonce}")
async def buy(casino: Casino, reply: Reply, role: int, price: int, days: int, nonce: int) -> None:
    seen = Offer(role, 0, price, days)
    await casino.core.service(RoleSync).buy(
        reply.server, reply.player, seen, nonce, has_role=_has(reply, role)
    )
    view = await casino.bank.read(reply.server, shop.view_for, reply.player.id)
    order, chips = view.orders.get(role), msg("You have {held}.", held=held(view.holding))
    if order is None:
        await reply.update(Panel(text(joined(" ", _yours(role, view.held.get(role)), chips)), row(back())))
    elif order.is_open:
        waiting = msg(
            "You have paid, but Discord has not confirmed {role:role} yet. The dealer keeps trying, and "
            "gives "
            "your {currency} back if it has no answer in a quarter of an hour.",
            role=role,
        )
        await reply.update(Panel(text(waiting), row(back()), colour=GOLD))
    else:
        await reply.update(Panel(text(joined(" ", _refund(order), chips)), row(back()), colour=RED))
        await casino.bank.write(reply.server, shop.mark_told, [order])


@route("shop:reclaim:{role}")
async def reclaim(casino: Casino, reply: Reply, role: int) -> None:
    news = msg("✅ {role:role} is yours again.", role=role)
    if obstacle := await casino.core.service(RoleSync).reclaim(reply.server, reply.player.id, role):
        news = joined(" ", msg("{role:role} could not be given.", role=role), _WHY.get(obstacle, _REFUSED))
    await reply.update(Panel(text(news), row(back())))


def _terms(reply: Reply, offer: Offer, view: ShopView) -> tuple[Message, Component | None]:
    """What the member can do about this role, and the button that does it."""
    grant, has_role, wallet = view.held.get(offer.role), _has(reply, offer.role), view.holding.wallet
    if grant and not has_role:
        words = msg("You have paid for this role and do not have it. Getting it back is free.")
        return words, button(msg("Get it back"), reclaim.id(offer.role), ButtonStyle.success)
    if has_role and (offer.withdrawn or not (grant and grant.until)):
        return msg("You have this role already."), None
    price = msg("It costs **{price:amount}**, {term}.", price=offer.price, term=term(offer.days))
    if wallet < offer.price:
        return joined(" ", price, msg("Your wallet has {wallet:chips}.", wallet=wallet)), None
    left = msg("That leaves you {left:chips}.", left=wallet - offer.price)
    added = msg("The days are added to those that you have left.") if grant and offer.days else None
    custom_id = buy.id(offer.role, offer.price, offer.days, reply.interaction.id)
    label = msg("Buy for {price:chips}", price=offer.price)
    return joined(" ", price, left, added), button(label, custom_id, ButtonStyle.success)


def _has(reply: Reply, role: int) -> bool:
    member = reply.interaction.user
    return isinstance(member, discord.Member) and member.get_role(role) is not None


def _offer_line(offer: Offer, view: ShopView) -> Message:
    line = layout(
        "{role:role} · **{price:chips}** {term}", role=offer.role, price=offer.price, term=term(offer.days)
    )
    if offer.withdrawn:
        line = layout("{role:role}", role=offer.role)
    order, grant, note = view.orders.get(offer.role), view.held.get(offer.role), None
    if order and order.is_open:
        note = msg("On its way to you")
    elif grant:
        note = msg("Yours until {at:date}", at=grant.until) if grant.until else msg("Yours")
    return joined("\n", line, small(note) if note else None)


def _label(reply: Reply, offer: Offer) -> Message:
    role = reply.interaction.guild.get_role(offer.role) if reply.interaction.guild else None
    name = layout("{name}", name=role.name[:LONGEST_NAME]) if role else None
    return dotted(name, msg("Yours") if offer.withdrawn else layout("{price:chips}", price=offer.price))


def _yours(role: int, grant: Grant | None) -> Message:
    if grant and grant.until:
        return msg("✅ {role:role} is yours until {at:date}.", role=role, at=grant.until)
    return msg("✅ {role:role} is yours.", role=role)


def _refund(order: Order) -> Message:
    returned = msg(
        "↩️ {role:role} could not be given, so you have your **{price:amount}** back.",
        role=order.role,
        price=order.price,
    )
    if not order.price:  # The season in which it was paid has been reset.
        returned = msg("{role:role} could not be given.", role=order.role)
    return joined(" ", returned, _WHY.get(Obstacle(order.obstacle), _REFUSED))
