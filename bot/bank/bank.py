"""Async access to a server's books."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

from bot.bank.books import Books
from bot.bank.events import Event
from bot.bank.listeners import Listeners
from bot.place import Requester
from bot.runtime.fair_queue import LONG_READS, STEPS, FairQueue
from bot.runtime.workers import Worker
from bot.store.backend import Backend
from bot.store.database import Database, OnCommit
from bot.store.errors import as_storage_error
from bot.store.tx import Tx

P = ParamSpec("P")
T = TypeVar("T")

Clock = Callable[[], float]  # Unix seconds
Operation = Callable[Concatenate[Books, P], T]


class Bank:
    """Runs an operation on the books as one transaction: `await bank.write(server, claim_daily, ana)`."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self.database = database
        self.clock = clock
        self.listeners = Listeners()
        self._long_reads = FairQueue(LONG_READS, at_once=2)
        # The database has one reader and one writer. Allow two reads at once, so that the next is already
        # queued.
        self._reads, self._long_writes = FairQueue(STEPS, at_once=2), FairQueue(STEPS)

    async def write(self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._write(self.database.write, server, lambda books: operation(books, *args, **kwargs))

    async def write_long(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`write`, one at a time, so that a click waits for at most one long write."""
        write = self.database.write_long
        # Wait before queueing: the tests' simulated clock stands still while a task waits for a lock.
        await self.database.give_way()
        async with self._long_writes.take(Requester(server)):
            return await self._write(write, server, lambda books: operation(books, *args, **kwargs))

    async def read(self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        async with self._reads.take(Requester(server)):
            now = self.clock()
            return await self.database.read(lambda tx: operation(Books(tx, server, now), *args, **kwargs))

    async def read_long(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`read`, for queries that grow with the server. Each takes a thread, so few run at once."""
        async with self._long_reads.take(Requester(server)):
            now = self.clock()
            return await self.database.read_long(
                lambda tx: operation(Books(tx, server, now), *args, **kwargs)
            )

    async def read_in(
        self,
        worker: Worker,
        requester: Requester,
        operation: Operation[P, T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """`read` in a worker, for operations with enough Python in them to slow the event loop."""
        job = partial(
            _read_in_worker, self.database.backend, requester.server, self.clock(), operation, *args, **kwargs
        )
        return await worker.run_for(requester, job)

    def _write(
        self,
        write: Callable[[Callable[[Tx], T], OnCommit], Awaitable[T]],
        server: int,
        operation: Callable[[Books], T],
    ) -> Awaitable[T]:
        now = self.clock()
        events: list[Event] = []

        def job(tx: Tx) -> T:
            books = Books(tx, server, now)
            result = operation(books)
            self.listeners.notify_during(books)
            events[:] = books.events
            return result

        return write(job, lambda: self.listeners.notify_after(events))


def _read_in_worker(
    backend: Backend, server: int, now: float, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    with as_storage_error(), backend.snapshot() as tx:
        return operation(Books(tx, server, now), *args, **kwargs)
