"""The shop in the simulation: a Discord that loses answers and refuses, and what buyers are owed for it."""

import asyncio
from typing import NamedTuple

from bot.features.community import role_sync
from bot.features.discord_port import DiscordPort, Obstacle
from bot.store.queries.roles import Offer
from tests.simulation.clock import now
from tests.simulation.model import CHIP, DAY

WARES = (Offer(901, 0, 30 * CHIP, 1), Offer(902, 0, 450 * CHIP, 2), Offer(903, 0, 700 * CHIP, 0))
PATIENCE_SECONDS = 15 * 60
SETTLING_SECONDS = 30 * 60  # in which a role that has run out is sure to be taken back


class Answered(NamedTuple):
    """In place of the result of the job that writes down Discord's answer to an order."""

    server: int
    user: int
    role: int
    obstacle: Obstacle | None
    at: int


_close_order = role_sync._close_order


def telling_the_model(books, order, obstacle, first_try):
    _close_order(books, order, obstacle, first_try)
    return Answered(books.server, order.user, order.role, obstacle, books.now)


class FlakyDiscord(DiscordPort):
    def __init__(self, random):
        self._random = random
        self.held = set()  # (server, user, role)
        self._silent = set()  # orders that Discord never answers, although their role may land

    async def look_up(self, server, users, *, fresh=False):
        await asyncio.sleep(self._random.uniform(0, 0.01))
        return {}

    async def post(self, server, channel, content, key, tried_at=0):
        return self._random.choice([7, 7, Obstacle.NO_ANSWER])

    async def edit(self, place, message, content):
        await asyncio.sleep(self._random.uniform(0, 0.01))
        return self._random.choice([None, None, None, Obstacle.MESSAGE_GONE, Obstacle.NO_ANSWER])

    async def ping(self, place, words, users):
        await asyncio.sleep(self._random.uniform(0, 0.01))

    async def give_role(self, server, user, role, admin):
        await asyncio.sleep(self._random.uniform(0, 0.01))
        fate = self._random.choices(["given", "refused", "lost", "silent"], [5, 2, 2, 2])[0]
        if fate == "silent":
            self._silent.add((server, user, role))
        if fate == "refused" and (server, user, role) not in self._silent:
            return Obstacle.ROLE_REFUSED
        if fate == "given" or self._random.random() < 0.5:
            self.held.add((server, user, role))
        return None if fate == "given" and (server, user, role) not in self._silent else Obstacle.NO_ANSWER

    async def take_role(self, server, user, role):
        await asyncio.sleep(self._random.uniform(0, 0.01))
        self._silent.discard((server, user, role))
        self.held.discard((server, user, role))
        return Obstacle.NO_ANSWER if self._random.random() < 0.2 else None


class Till:
    """One server's orders, and the roles that its members have paid for."""

    def __init__(self, server, counts):
        self._server, self._counts = server, counts
        self.orders = {}  # (user, role) -> (offer, when)
        self._paid = set()
        self._until = {}  # (user, role) -> when it runs out

    def pay(self, user, offer, nonce, at):
        assert nonce not in self._paid, f"Member {user} paid twice for one purchase."
        assert (user, offer.role) not in self.orders, f"Member {user} paid while an order was open."
        self._paid.add(nonce)
        self._server.admit(user, at)
        self._server.add(user, -offer.price)
        self.orders[user, offer.role] = offer, at

    def end_season(self, keep_wallets):
        if not keep_wallets:
            self.orders = {key: (offer._replace(price=0), at) for key, (offer, at) in self.orders.items()}

    def follow(self, answer):
        key = answer.user, answer.role
        offer, paid_at = self.orders[key]
        if answer.obstacle is Obstacle.NO_ANSWER and answer.at < paid_at + PATIENCE_SECONDS:
            return
        del self.orders[key]
        if answer.obstacle is None:
            left = max(self._until.get(key, 0), answer.at)
            self._until[key] = left + offer.days * DAY if offer.days else float("inf")
        else:
            self._server.refund(answer.user, offer.price)
        self._counts[
            "order", {None: "given", Obstacle.NO_ANSWER: "given up"}.get(answer.obstacle, "refunded")
        ] += 1

    def check(self, port):
        """After a quiet hour."""
        assert not self.orders, "An order was left open."
        held = {(user, role) for server, user, role in port.held if server == self._server.id}
        assert held >= {key for key, until in self._until.items() if until > now()}, (
            "A role that was paid for is missing."
        )
        may_hold = {key for key, until in self._until.items() if until > now() - SETTLING_SECONDS}
        assert held <= may_hold, f"A role is held that nobody paid for: {held - may_hold}"
        self._counts["order", "run out"] += len(self._until) - len(may_hold)
