"""The shop: what is on sale, and each order from its payment to its role or its refund."""

from typing import ClassVar, NamedTuple

from bot.bank.bankrolls import Holding
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import SeasonOver
from bot.bank.stored import Change
from bot.features.community import admin_alerts, grants
from bot.features.community.grants import SettleRole
from bot.features.discord_port import NO_ANSWER_RETRY_SECONDS, Obstacle
from bot.place import Player
from bot.store.queries import roles
from bot.store.queries.ledger import Account
from bot.store.queries.roles import Grant, Offer, Order
from bot.text.messages import Message, msg, msg_in, plural
from bot.text.refusal import Refusal

MOST_ON_SALE = 25  # the most that a Discord menu holds
MOST_DAYS = 365


class PutOnSale(Change, frozen=True):
    kind: ClassVar[str] = "sell"
    role: int
    price: int
    days: int

    def message(self) -> Message:
        return msg_in(
            "log",
            "sell {role:role} for {price:chips}, {term}",
            role=self.role,
            price=self.price,
            term=term(self.days),
        )


class TakenOffSale(Change, frozen=True):
    kind: ClassVar[str] = "unsell"
    role: int

    def message(self) -> Message:
        return msg_in("log", "stop selling {role:role}", role=self.role)


class ShopView(NamedTuple):
    """The shop as one member sees it."""

    on_sale: list[Offer]
    withdrawn: list[Offer]  # no longer on sale, and still the member's
    held: dict[int, Grant]  # by role, like `orders`
    orders: dict[int, Order]
    holding: Holding


def term(days: int) -> Message:
    return plural("for {count} day", "for {count} days", days) if days else msg("for good")


def on_sale(books: Books) -> dict[int, Offer]:
    return {role: offer for role, offer in roles.offers(books.tx, books.server).items() if offer.is_on_sale}


def view_for(books: Books, user: int) -> ShopView:
    offers, held = roles.offers(books.tx, books.server).values(), _held(books, user)
    return ShopView(
        [offer for offer in offers if offer.is_on_sale],
        [offer for offer in offers if offer.withdrawn and offer.role in held],
        held,
        roles.orders_of(books.tx, books.server, user),
        books.holding(user),
    )


def _held(books: Books, user: int) -> dict[int, Grant]:
    granted = roles.grants_to(books.tx, books.server, user)
    return {role: grant for role, grant in granted.items() if not grant.has_lapsed(books.now)}


def require_sellable(books: Books, role: int, price: int) -> None:
    settings, offers = books.terms.community, on_sale(books)
    if not price:
        raise Refusal("The price must be more than 0.")
    if role in (settings.staff_role, settings.cashier_role):
        raise Refusal("{role:role} has rights in the casino, so it cannot be sold.", role=role)
    if role == settings.champion_role:
        raise Refusal("{role:role} is the champion's role, so it cannot be sold.", role=role)
    if role not in offers and len(offers) >= MOST_ON_SALE:
        raise Refusal("The shop holds at most {most} roles. `/casino unsell` makes room.", most=MOST_ON_SALE)


def sell(books: Books, admin: int, role: int, price: int, days: int) -> None:
    """Put a role on sale, or change its terms. Earlier purchases keep theirs."""
    require_sellable(books, role, price)
    roles.save_offer(books.tx, books.server, Offer(role, admin, price, days))
    admin_alerts.drop(books, role)
    books.record(admin, PutOnSale(role, price, days))


def unsell(books: Books, admin: int, role: int) -> None:
    if (offer := on_sale(books).get(role)) is None:
        raise Refusal("{role:role} is not on sale.", role=role)
    roles.save_offer(books.tx, books.server, offer._replace(withdrawn=1))
    forget_if_unheld(books, role)
    admin_alerts.drop(books, role)
    books.record(admin, TakenOffSale(role))


def forget_if_unheld(books: Books, role: int) -> None:
    offer = roles.offers(books.tx, books.server).get(role)
    if offer and offer.withdrawn and not roles.is_held_or_ordered(books.tx, books.server, role):
        roles.remove_offer(books.tx, books.server, role)


def pay(books: Books, buyer: Player, seen: Offer, nonce: int, *, has_role: bool) -> None:
    """`seen` has the terms that the buyer agreed to, and `nonce` identifies the page that showed them."""
    books.admit(buyer)
    key, role = _key(nonce, buyer.id), seen.role
    books.require_first_time(key)
    offer, held = on_sale(books).get(role), _held(books, buyer.id).get(role)
    if offer is None:
        raise Refusal("That role is no longer on sale.")
    if (offer.price, offer.days) != (seen.price, seen.days):
        raise Refusal("The terms have changed, so nothing was bought. `/shop` shows the new ones.")
    if (earlier := roles.orders_of(books.tx, books.server, buyer.id).get(role)) and earlier.is_open:
        raise Refusal("You have paid for that role already, and it is on its way.")
    if has_role if held is None else not held.until:
        raise Refusal("You have {role:role} already.", role=role)
    charge(books, key, "shop", buyer.id, offer.price, role)
    roles.save_order(books.tx, books.server, Order(buyer.id, role, nonce, books.now, offer.price, offer.days))
    # The buyer's click normally completes the order. This job is the fallback.
    books.schedule(SettleRole(buyer.id, role), books.now + NO_ANSWER_RETRY_SECONDS)


def charge(books: Books, key: str, kind: str, user: int, price: int, item: int) -> None:
    if (wallet := books.balance(user)) < price:
        raise Refusal(
            "That costs {price:amount}, and your wallet has {wallet:chips}.", price=price, wallet=wallet
        )
    books.season_bankroll.move(key, kind, user, Account.WALLET, Account.TREASURY, price, other=item)


def reclaim(books: Books, user: int, role: int) -> None:
    """Give a bought role again, such as after the buyer left the server and came back."""
    held = _held(books, user).get(role)
    if held is None:
        raise Refusal("That role is no longer yours.")
    grants.schedule(books, held._replace(given=0))


def fulfil(books: Books, order: Order) -> None:
    """Record the role as given. Its days are added to any that are left."""
    held = _held(books, order.user).get(order.role)
    until = max(held.until if held else 0, books.now) + order.days * DAY_SECONDS if order.days else 0
    roles.save_grant(books.tx, books.server, Grant(order.user, order.role, given=1, until=until))
    roles.remove_order(books.tx, books.server, order.user, order.role)


def refund(books: Books, order: Order, obstacle: Obstacle, *, in_doubt: bool) -> None:
    """Refund the price, and keep the reason to tell the buyer. If `in_doubt`, take the role back too."""
    key = f"{_key(order.request, order.user)}:refund"
    books.season_bankroll.pay_out(
        key, "shop refund", order.user, Account.TREASURY, order.price, other=order.role
    )
    roles.save_order(books.tx, books.server, order._replace(obstacle=obstacle))
    if in_doubt and order.role not in _held(books, order.user):
        roles.save_grant(books.tx, books.server, Grant(order.user, order.role, given=1, until=books.now))


def keep_refunds_in_season(books: Books, over: SeasonOver) -> None:
    """An open order can still bring its role, but its price is reset with the wallet that paid it."""
    if not over.keep_wallets:
        roles.void_refunds(books.tx, books.server)


def mark_told(books: Books, refunded: list[Order]) -> None:
    for order in refunded:
        if roles.orders_of(books.tx, books.server, order.user).get(order.role) == order:
            roles.remove_order(books.tx, books.server, order.user, order.role)


def _key(nonce: int, user: int) -> str:
    return f"shop:{nonce}:{user}"
