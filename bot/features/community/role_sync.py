"""Gives roles in Discord that were bought or won, and takes back those that have expired.

Giving a role twice is the same as giving it once, and so is taking it. So a job is simply retried until its
outcome is in the books.
"""

import asyncio
from typing import NamedTuple
from weakref import WeakValueDictionary

from bot.bank.books import Books
from bot.features import Core
from bot.features.community import admin_alerts, settings, shop
from bot.features.community.grants import SettleRole
from bot.features.discord_port import Obstacle
from bot.place import Player
from bot.store.queries import roles
from bot.store.queries.roles import Grant, Offer, Order

REFUND_AFTER_SECONDS = 15 * 60  # for an order that Discord does not answer


class _RoleState(NamedTuple):
    """What the books say about one role of one member."""

    offer: Offer | None
    grant: Grant | None
    order: Order | None  # if it is open


class RoleSync:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._bank = core.bank
        self._locks: WeakValueDictionary[tuple[int, int], asyncio.Lock] = WeakValueDictionary()

    async def buy(self, server: int, buyer: Player, seen: Offer, nonce: int, *, has_role: bool) -> None:
        async with self._lock(server, buyer.id):
            await self._bank.write(server, shop.pay, buyer, seen, nonce, has_role=has_role)
            await self._sync(server, buyer.id, seen.role, first_try=True)

    async def reclaim(self, server: int, user: int, role: int) -> Obstacle | None:
        async with self._lock(server, user):
            await self._bank.write(server, shop.reclaim, user, role)
            return await self._sync(server, user, role)

    async def settle(self, server: int, job: SettleRole) -> int | None:
        async with self._lock(server, job.user):
            obstacle = await self._sync(server, job.user, job.role)
            _, grant, order = await self._bank.read(server, _state, job.user, job.role)
        now = int(self._bank.clock())
        if order or (grant and (grant.has_lapsed(now) or not grant.given)):
            return now + (obstacle.wait_seconds if obstacle else 0)
        return grant.until if grant and grant.until else None

    def _lock(self, server: int, user: int) -> asyncio.Lock:
        return self._locks.setdefault((server, user), asyncio.Lock())

    async def _sync(self, server: int, user: int, role: int, *, first_try: bool = False) -> Obstacle | None:
        """Make the one request that is needed, if any. Returns the obstacle that should delay a retry."""
        offer, grant, order = await self._bank.read(server, _state, user, role)
        if order:
            obstacle = await self._give(server, user, offer if offer and offer.is_on_sale else None)
            await self._bank.write(server, _close_order, order, obstacle, first_try)
            return obstacle if obstacle is Obstacle.NO_ANSWER else None
        if grant and grant.has_lapsed(int(self._bank.clock())):
            obstacle = await self._core.discord.take_role(server, user, role)
            await self._bank.write(server, _save_taken, grant, obstacle)
        elif grant and not grant.given:
            obstacle = await self._give(server, user, offer)
            await self._bank.write(server, _save_given, grant, obstacle)
        else:
            return None
        return obstacle

    async def _give(self, server: int, user: int, offer: Offer | None) -> Obstacle | None:
        if offer is None:
            return Obstacle.WITHDRAWN
        return await self._core.discord.give_role(server, user, offer.role, offer.admin)


def _state(books: Books, user: int, role: int) -> _RoleState:
    order = roles.orders_of(books.tx, books.server, user).get(role)
    return _RoleState(
        roles.offers(books.tx, books.server).get(role),
        roles.grants_to(books.tx, books.server, user).get(role),
        order if order and order.is_open else None,
    )


def _close_order(books: Books, tried: Order, obstacle: Obstacle | None, first_try: bool) -> None:
    order = _state(books, tried.user, tried.role).order
    if order is None or order.request != tried.request:
        return
    if obstacle is None:
        shop.fulfil(books, order)
    elif obstacle is not Obstacle.NO_ANSWER or books.now >= order.at + REFUND_AFTER_SECONDS:
        shop.refund(books, order, obstacle, in_doubt=not first_try)
    _update_alerts(books, order.role, obstacle)
    shop.forget_if_unheld(books, order.role)


def _save_given(books: Books, grant: Grant, obstacle: Obstacle | None) -> None:
    """Also give up on a member who has left. A buyer who comes back can ask again in the shop."""
    is_over = obstacle in (None, Obstacle.MEMBER_GONE, Obstacle.WITHDRAWN)
    if is_over and _state(books, grant.user, grant.role).grant == grant:
        roles.save_grant(books.tx, books.server, grant._replace(given=1))
    _update_alerts(books, grant.role, obstacle)


def _save_taken(books: Books, grant: Grant, obstacle: Obstacle | None) -> None:
    if obstacle in (None, Obstacle.MEMBER_GONE) and _state(books, grant.user, grant.role).grant == grant:
        roles.remove_grant(books.tx, books.server, grant.user, grant.role)
        shop.forget_if_unheld(books, grant.role)
    if obstacle:  # Taking a role needs less than giving it, so a success here clears no alert.
        _update_alerts(books, grant.role, obstacle)


def _update_alerts(books: Books, role: int, obstacle: Obstacle | None) -> None:
    if obstacle is None:
        admin_alerts.clear_role_alerts(books, role)
    elif obstacle is Obstacle.ROLE_GONE:
        settings.lose_role(books, role)
    elif obstacle.needs_an_admin:
        admin_alerts.add(books, role, obstacle)
