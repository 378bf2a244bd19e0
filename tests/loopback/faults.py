"""Things that go wrong between the bot and Discord, on demand.

A fault matches a method and a path below /api/v10, both as shell patterns: ("POST", "*/callback"),
("PATCH", "/channels/*"), ("*", "*"). Every kind takes the same three options:

- `times`: how often it strikes. Once by default, or without end when there is a probability.
- `probability`: the chance that it strikes a matching request, drawn from the server's seed.
- `after`: strike once the request has been applied, so Discord has changed and the bot does not know.
"""

import asyncio
import math
import random
from fnmatch import fnmatchcase

from tests.loopback.wire import ApiError, TooManyRequests
from tests.waiting import PATIENCE_SECONDS


class Reset(Exception):
    """Break the connection instead of answering."""


class Fault:
    def __init__(self, method, pattern, effect, *, times=None, probability=None, after=False):
        self.method, self.pattern, self.effect = method, pattern, effect
        self.times = times if times is not None else 1 if probability is None else math.inf
        self.probability, self.after = probability, after
        self.hits = 0
        self._struck, self._removed = asyncio.Event(), asyncio.Event()

    async def struck(self, seconds=PATIENCE_SECONDS):
        """Wait until a request has met this fault."""
        async with asyncio.timeout(seconds):
            await self._struck.wait()

    def remove(self):
        """Strike no more, and let go of any request that is being held or delayed."""
        self.times = 0
        self._removed.set()

    async def _pause(self, seconds):
        try:
            async with asyncio.timeout(seconds):
                await self._removed.wait()
        except TimeoutError:
            return


class Faults:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._faults = []

    def delay(self, method, pattern, seconds, **when):
        """Slow a request by `seconds`, or by a random time within a (least, most) pair."""
        least, most = seconds if isinstance(seconds, tuple) else (seconds, seconds)
        return self._add(method, pattern, lambda: self._random.uniform(least, most), when)

    def hold(self, method, pattern, **when):
        """Keep a request waiting until `remove()`: reordering that does not depend on timing."""
        return self._add(method, pattern, lambda: None, when)

    def fail(self, method, pattern, status, code=0, **when):
        return self._add(method, pattern, lambda: ApiError(status, code, "Injected fault"), when)

    def rate_limit(self, method, pattern, retry_after, *, is_global=False, **when):
        return self._add(method, pattern, lambda: TooManyRequests(retry_after, is_global=is_global), when)

    def reset(self, method, pattern, **when):
        return self._add(method, pattern, Reset, when)

    def clear(self):
        for fault in self._faults:
            fault.remove()
        self._faults = []

    async def strike(self, method, path, *, after):
        for fault in self._faults:
            if fault.after != after or fault.hits >= fault.times:
                continue
            if not (fnmatchcase(method, fault.method) and fnmatchcase(path, fault.pattern)):
                continue
            if fault.probability is not None and self._random.random() >= fault.probability:
                continue
            fault.hits += 1
            fault._struck.set()
            effect = fault.effect()
            if isinstance(effect, Exception):
                raise effect
            await fault._pause(effect)

    def _add(self, method, pattern, effect, when):
        """`effect()` gives the error to answer with, the seconds to wait, or None to wait until removed."""
        fault = Fault(method, pattern, effect, **when)
        self._faults.append(fault)
        return fault
