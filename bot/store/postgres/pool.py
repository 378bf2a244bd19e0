"""A running bot's connections to PostgreSQL: making them, watching them, and reading through a few."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar
from weakref import WeakSet

from bot.store.errors import OUT_OF_REACH, RESTARTING, PostgresError
from bot.store.postgres.address import Address
from bot.store.postgres.connection import PgConnection
from bot.store.postgres.waiting import drive
from bot.store.tx import Tx

T = TypeVar("T")
L = TypeVar("L", bound=PgConnection)

READERS = 3
TICK_SECONDS = 1.0
LONGEST_SILENCE_SECONDS = 15  # of the server, before a connection is given up
# Between tries at a new connection. If a standby has taken over meanwhile, its answer to the click
# reaches Discord before this process's refusal.
RECONNECT_WAITS = (0, 0.2, 0.4, 0.8)
_FOR_EVER_SECONDS = 1e10

# Each query was written for an index, and is planned once, perhaps while its table is still empty.
_PLANS_TO_AVOID = ("seqscan", "bitmapscan", "hashjoin", "mergejoin", "material")
_SETTINGS = {f"enable_{plan}": "off" for plan in _PLANS_TO_AVOID} | {
    "jit": "off",
    "plan_cache_mode": "force_generic_plan",
    "default_transaction_isolation": "read committed",
    "idle_in_transaction_session_timeout": "30s",
}


class Pool:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._links: WeakSet[PgConnection] = WeakSet()
        self._idle_readers: list[PgConnection] = []
        self._reading = asyncio.Semaphore(READERS)
        self._closed = threading.Event()

    @property
    def closing(self) -> PostgresError | None:
        """The real cause of whatever fails from now on, once it has hung up."""
        return (
            PostgresError("the connections are being closed", RESTARTING) if self._closed.is_set() else None
        )

    async def connect(self, kind: type[L]) -> L:
        link = await asyncio.to_thread(kind, self._address)
        if closing := self.closing:
            link.close()
            raise closing
        self._links.add(link)
        link.executemany("SELECT set_config(?, ?, false)", _SETTINGS.items())
        await drive(link.flush)
        return link

    async def read(self, job: Callable[[Tx], T]) -> T:
        return await patiently(partial(self._read, job))

    async def keep_watch(self, on_tick: Callable[[], None]) -> None:
        """Give up on a server that is silent.

        The ticks come from a thread, since a simulated Discord waits out every timer of the loop.
        """
        loop = asyncio.get_running_loop()

        def tick() -> None:
            for link in self._links:
                link.count_silence(TICK_SECONDS, LONGEST_SILENCE_SECONDS)
            if not self._closed.is_set():
                on_tick()

        def keep_ticking() -> None:
            with suppress(RuntimeError):  # The loop is closed.
                while not self._closed.wait(TICK_SECONDS):
                    loop.call_soon_threadsafe(tick)

        threading.Thread(target=keep_ticking, daemon=True).start()
        try:
            await asyncio.sleep(_FOR_EVER_SECONDS)
        finally:  # A bot whose tasks are cancelled lets go of its shards, even if nobody closes it.
            self.hang_up()

    def hang_up(self) -> None:
        self._closed.set()
        for link in self._links:
            link.close()

    async def _read(self, job: Callable[[Tx], T]) -> T:
        async with self._reading:
            link = self._idle_readers.pop() if self._idle_readers else await self.connect(PgConnection)
            try:
                return await drive(partial(_read, link, job))
            finally:
                if not link.closed:
                    self._idle_readers.append(link)
                else:  # The others were most likely lost with it.
                    while self._idle_readers:
                        self._idle_readers.pop().close()


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    """Try again for a moment while the server is out of reach. The attempt must have saved nothing."""
    for seconds in RECONNECT_WAITS:
        try:
            return await attempt()
        except PostgresError as error:
            if error.cause != OUT_OF_REACH:
                raise
        await asyncio.sleep(seconds)
    return await attempt()


def _read(link: PgConnection, job: Callable[[Tx], T]) -> T:
    try:
        link.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        return job(link)
    finally:
        link.rollback()
