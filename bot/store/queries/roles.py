"""Roles that admins offer, those that members hold through the dealer, and those that are on order."""

from typing import NamedTuple

from bot.store.tx import Tx, upsert


class Offer(NamedTuple):
    role: int
    admin: int
    price: int = 0
    days: int = 0
    withdrawn: int = 0  # from the shop, while buyers still hold it

    @property
    def is_on_sale(self) -> bool:
        return bool(self.price) and not self.withdrawn


class Grant(NamedTuple):
    user: int
    role: int
    given: int
    until: int

    def has_lapsed(self, now: int) -> bool:
        return 0 < self.until <= now


class Order(NamedTuple):
    user: int
    role: int
    request: int
    at: int
    price: int
    days: int
    obstacle: str = ""

    @property
    def is_open(self) -> bool:
        return not self.obstacle


_OFFERS = f"SELECT {', '.join(Offer._fields)} FROM offered_roles WHERE server = ?"
_GRANTS = f"SELECT {', '.join(Grant._fields)} FROM granted_roles WHERE server = ?"
_ORDERS = f"SELECT {', '.join(Order._fields)} FROM orders WHERE server = ?"


def offers(tx: Tx, server: int) -> dict[int, Offer]:
    """By role, cheapest first."""
    return {row[0]: Offer(*row) for row in tx.execute(f"{_OFFERS} ORDER BY price, role", (server,))}


def save_offer(tx: Tx, server: int, offer: Offer) -> None:
    tx.execute(upsert("offered_roles", ("server", "role"), Offer._fields[1:]), (server, *offer))


def remove_offer(tx: Tx, server: int, role: int) -> None:
    tx.execute("DELETE FROM offered_roles WHERE server = ? AND role = ?", (server, role))


def grants_to(tx: Tx, server: int, user: int) -> dict[int, Grant]:
    """By role."""
    return {row[1]: Grant(*row) for row in tx.execute(f"{_GRANTS} AND user = ?", (server, user))}


def grants_of(tx: Tx, server: int, role: int) -> list[Grant]:
    return [Grant(*row) for row in tx.execute(f"{_GRANTS} AND role = ? ORDER BY user", (server, role))]


def is_held_or_ordered(tx: Tx, server: int, role: int) -> bool:
    query = """SELECT 1 FROM granted_roles WHERE server = ?1 AND role = ?2
               UNION ALL SELECT 1 FROM orders WHERE server = ?1 AND role = ?2 AND obstacle = '' LIMIT 1"""
    return bool(tx.execute(query, (server, role)).fetchall())


def save_grant(tx: Tx, server: int, grant: Grant) -> None:
    tx.execute(upsert("granted_roles", ("server", "user", "role"), Grant._fields[2:]), (server, *grant))


def remove_grant(tx: Tx, server: int, user: int, role: int) -> None:
    tx.execute("DELETE FROM granted_roles WHERE server = ? AND user = ? AND role = ?", (server, user, role))


def remove_grants_of(tx: Tx, server: int, role: int) -> None:
    tx.execute("DELETE FROM granted_roles WHERE server = ? AND role = ?", (server, role))


def orders_of(tx: Tx, server: int, user: int) -> dict[int, Order]:
    """By role."""
    return {row[1]: Order(*row) for row in tx.execute(f"{_ORDERS} AND user = ?", (server, user))}


def has_open_order(tx: Tx, server: int, user: int) -> bool:
    return any(order.is_open for order in orders_of(tx, server, user).values())


def save_order(tx: Tx, server: int, order: Order) -> None:
    tx.execute(upsert("orders", ("server", "user", "role"), Order._fields[2:]), (server, *order))


def remove_order(tx: Tx, server: int, user: int, role: int) -> None:
    tx.execute("DELETE FROM orders WHERE server = ? AND user = ? AND role = ?", (server, user, role))


def void_refunds(tx: Tx, server: int) -> None:
    tx.execute("UPDATE orders SET price = 0 WHERE server = ? AND obstacle = ''", (server,))
