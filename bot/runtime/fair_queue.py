"""A queue that shares a resource fairly between servers, and between the members of a server.

A job queues three times, first come first served: behind its member's earlier jobs, behind the other members
of its server, and behind the other servers. Only the job at the head of one queue joins the next. So however
much a server asks for, another server waits for one of its jobs at most.
"""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.place import Requester
from bot.text.refusal import Refusal


class QueueLimits(NamedTuple):
    """How many jobs may be waiting or running. Any more are refused at once."""

    for_member: int
    for_server: int
    in_all: int


# The docs state these limits.
COMPUTATIONS = QueueLimits(for_member=20, for_server=200, in_all=2000)
LONG_READS = QueueLimits(for_member=20, for_server=20, in_all=500)
FILES = QueueLimits(for_member=2, for_server=10, in_all=100)
LOOK_UPS = QueueLimits(for_member=10, for_server=10, in_all=500)
# No limit, for the steps of a job that the flood guard or one of the above has already admitted.
STEPS = QueueLimits(for_member=sys.maxsize, for_server=sys.maxsize, in_all=sys.maxsize)


class _Queue:
    def __init__(self) -> None:
        self.head = asyncio.Lock()
        self.length = 0


class FairQueue:
    """Run a job inside `async with queue.take(requester):`. A server runs one job at a time."""

    def __init__(self, limits: QueueLimits, *, at_once: int = 1) -> None:
        self._limits = limits
        self._slots = asyncio.Semaphore(at_once)
        self._members: dict[Requester, _Queue] = {}
        self._servers: dict[int, _Queue] = {}
        self._jobs = 0

    @asynccontextmanager
    async def take(self, requester: Requester) -> AsyncIterator[None]:
        member = self._members.get(requester) or _Queue()
        server = self._servers.get(requester.server) or _Queue()
        self._require_room(member, server)
        self._members[requester], self._servers[requester.server] = member, server
        member.length += 1
        server.length += 1
        self._jobs += 1
        try:
            async with member.head, server.head, self._slots:
                yield
        finally:
            member.length -= 1
            server.length -= 1
            self._jobs -= 1
            if not member.length:
                del self._members[requester]
            if not server.length:
                del self._servers[requester.server]

    def _require_room(self, member: _Queue, server: _Queue) -> None:
        if server.length >= self._limits.for_server:
            raise Refusal("The dealer is busy with other requests from this server. Try again in a minute.")
        if member.length >= self._limits.for_member:
            raise Refusal(
                "The dealer is still working on your earlier requests. Wait for those, then try again."
            )
        if self._jobs >= self._limits.in_all:
            raise Refusal("The dealer has too many requests waiting. Try again in a minute.")
