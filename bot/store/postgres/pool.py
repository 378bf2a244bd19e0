"""A running bot's connections to PostgreSQL, and the threads that use them."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from bot.store.errors import OUT_OF_REACH, RESTARTING, PostgresError
from bot.store.postgres.address import Address
from bot.store.postgres.connection import PgConnection
from bot.store.tx import Tx

T = TypeVar("T")

READERS = 3
TICK_SECONDS = 1.0
LONGEST_SILENCE_SECONDS = 15  # from the server, before a connection is given up
# Between tries at a new connection. If a standby has taken over meanwhile, its answer to the click
# reaches Discord before this process's refusal.
RECONNECT_WAITS = (0, 0.2, 0.4, 0.8)

# Each query was written for an index, and is planned once, perhaps while its table is still empty.
_PLANS_TO_AVOID = ("seqscan", "bitmapscan", "hashjoin", "mergejoin", "material")
_SETTINGS = {f"enable_{plan}": "off" for plan in _PLANS_TO_AVOID} | {
    "jit": "off",
    "plan_cache_mode": "force_generic_plan",
    "default_transaction_isolation": "read committed",
    "idle_in_transaction_session_timeout": "30s",
}


class Pool:
    """It has threads of its own, so that clicks never queue behind other work in the loop's executor."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._writer_thread, self._reader_threads = ThreadPoolExecutor(1), ThreadPoolExecutor(READERS)
        self._lock = threading.Lock()  # for these two lists
        self._connections: list[PgConnection] = []
        self._idle_readers: list[PgConnection] = []
        self._closed = threading.Event()

    def connect(self) -> PgConnection:
        """It blocks, so call it in one of the threads."""
        db = PgConnection(self._address, LONGEST_SILENCE_SECONDS)
        with self._lock:
            self._connections = [db, *(each for each in self._connections if not each.closed)]
        if self._closed.is_set():
            db.close()
        db.executemany("SELECT set_config(?, ?, false)", _SETTINGS.items())
        db.flush()
        return db

    def close(self) -> None:
        self._closed.set()
        for threads in (self._writer_thread, self._reader_threads):
            threads.shutdown(wait=False)
        for db in self._connections:
            db.close()

    async def in_writer_thread(self, work: Callable[[], T]) -> T:
        return await self._run(self._writer_thread, work)

    async def in_reader_thread(self, work: Callable[[], T]) -> T:
        return await self._run(self._reader_threads, work)

    async def read(self, job: Callable[[Tx], T]) -> T:
        return await with_retries(lambda: self.in_reader_thread(lambda: self._read(job)))

    async def keep_ticking(self, on_tick: Callable[[], None]) -> None:
        """The ticks come from a thread, since a simulated Discord waits out every timer of the loop.

        They keep the bot's context, by which it knows to wait for the work that they start.
        """
        loop, context = asyncio.get_running_loop(), contextvars.copy_context()

        def tick() -> None:
            with suppress(RuntimeError):  # The loop is closed.
                while not self._closed.wait(TICK_SECONDS):
                    loop.call_soon_threadsafe(on_tick, context=context)

        threading.Thread(target=tick, daemon=True).start()
        try:
            await asyncio.sleep(1e10)
        finally:  # A bot whose tasks are cancelled releases its shards, even if nobody closes it.
            self.close()

    async def _run(self, threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
        try:
            if not self._closed.is_set():
                return await asyncio.get_running_loop().run_in_executor(threads, work)
        except PostgresError:
            if not self._closed.is_set():
                raise
        raise PostgresError("the connections are being closed", RESTARTING)

    def _read(self, job: Callable[[Tx], T]) -> T:
        with self._lock:
            idle = self._idle_readers.pop() if self._idle_readers else None
        db = idle or self.connect()
        try:
            db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            return job(db)
        finally:
            db.rollback()
            with self._lock:
                if not db.closed:
                    self._idle_readers.append(db)
                while db.closed and self._idle_readers:  # The others were most likely lost with it.
                    self._idle_readers.pop().close()


async def with_retries(attempt: Callable[[], Awaitable[T]]) -> T:
    """Retry for a moment while the server is out of reach. A failed attempt must have saved nothing."""
    for seconds in RECONNECT_WAITS:
        try:
            return await attempt()
        except PostgresError as error:
            if error.cause != OUT_OF_REACH:
                raise
        await asyncio.sleep(seconds)
    return await attempt()
