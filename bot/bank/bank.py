"""The way into a server's books from async code."""

from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.bank.books import Books
from bot.bank.events import Event, Listeners
from bot.place import Asker
from bot.store.connection import Tx
from bot.store.database import Database, OnCommit
from bot.turns import LONG_READS, Turns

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
        self._long_reads = Turns(LONG_READS, at_once=2)

    async def write(self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._write(self.database.write, server, lambda books: operation(books, *args, **kwargs))

    async def write_long(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        write = self.database.write_long
        return await self._write(write, server, lambda books: operation(books, *args, **kwargs))

    async def read(self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        now = self.clock()
        return await self.database.read(lambda tx: operation(Books(tx, server, now), *args, **kwargs))

    async def read_long(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`read`, for what grows with the server. Each takes a thread, so servers take turns at a few."""
        async with self._long_reads.take(Asker(server)):
            now = self.clock()
            return await self.database.read_long(
                lambda tx: operation(Books(tx, server, now), *args, **kwargs)
            )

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
            self.listeners.tell_during(books)
            events[:] = books.events
            return result

        return write(job, lambda: self.listeners.tell_after(events))
