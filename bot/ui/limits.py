"""Token buckets: one for each member who clicks, and one for the bot's own requests."""

import asyncio
from collections import OrderedDict

from bot.bank.bank import Clock


class FloodGuard:
    """Lets a member make a burst of 100 interactions, and then 10 a second."""

    BURST = 100
    PER_SECOND: float = 10

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._buckets: OrderedDict[int, tuple[float, float]] = OrderedDict()  # least recent first

    def allows(self, user: int) -> bool:
        now = self._clock()
        tokens, at = self._buckets.pop(user, (self.BURST, now))
        tokens = min(self.BURST, tokens + max(now - at, 0) * self.PER_SECOND)
        # A bucket that has filled up again is the same as none.
        while self._buckets and now - next(iter(self._buckets.values()))[1] >= self.BURST / self.PER_SECOND:
            self._buckets.popitem(last=False)
        self._buckets[user] = (tokens - 1 if tokens >= 1 else tokens, now)
        return tokens >= 1


class RequestPacer:
    """Keeps requests that use the bot's token under Discord's 50 a second, which discord.py does not."""

    # So the fullest second has 40, and its first can reach Discord a third of a second late.
    BURST = 10
    PER_SECOND = 30
    PER_SECOND_FOR_SERVER = 20  # So a server with hundreds of tables to redraw leaves room for the others.

    def __init__(self, share: float = 1) -> None:
        """The limit is for the whole bot, so each process gets the same `share` of it as of the shards."""
        self._share = share
        self._next_free = 0.0
        self._next_free_for: OrderedDict[int, float] = OrderedDict()  # least recent first

    async def wait(self, server: int) -> None:
        clock, servers = asyncio.get_running_loop().time, self._next_free_for
        while servers and next(iter(servers.values())) <= clock():
            servers.popitem(last=False)
        servers[server] = max(servers.pop(server, 0), clock()) + 1 / self.PER_SECOND_FOR_SERVER
        await _pause(servers[server] - clock() - self.BURST / self.PER_SECOND_FOR_SERVER)
        self._next_free = max(self._next_free, clock()) + 1 / (self.PER_SECOND * self._share)
        await _pause(self._next_free - clock() - self.BURST / self.PER_SECOND)


async def _pause(seconds: float) -> None:
    if seconds > 0:
        await asyncio.sleep(seconds)
