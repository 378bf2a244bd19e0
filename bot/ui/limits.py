"""Token buckets: one for each member who clicks, and one for the bot's own requests."""

import asyncio
from collections import OrderedDict

from bot.bank.bank import Clock
from bot.place import Asker
from bot.turns import STEPS, Turns


class FloodGuard:
    """Lets a member make a burst of 100 interactions, and then 10 a second."""

    BURST = 100
    PER_SECOND = 10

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


class Pacer:
    """Keeps requests that use the bot's token under Discord's 50 a second, which discord.py does not."""

    BURST = 15
    PER_SECOND = 30

    def __init__(self) -> None:
        self._next_free = 0.0
        self._turns = Turns(STEPS)

    async def wait(self, server: int) -> None:
        """Servers take turns, so one with hundreds of tables to redraw holds no other up."""
        async with self._turns.take(Asker(server)):
            now = asyncio.get_running_loop().time()
            self._next_free = max(self._next_free, now) + 1 / self.PER_SECOND
            if (delay := self._next_free - now - self.BURST / self.PER_SECOND) > 0:
                await asyncio.sleep(delay)
