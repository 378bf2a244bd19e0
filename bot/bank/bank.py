"""The way into a server's books from async code."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from bot.bank.books import Books
from bot.store.connection import Tx
from bot.store.database import Database

P = ParamSpec("P")
T = TypeVar("T")

Clock = Callable[[], float]  # Unix seconds
Operation = Callable[Concatenate[Books, P], T]


class Bank:
    """Runs an operation on the books as one transaction: `await bank.write(server, claim_daily, ana)`."""

    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def write(self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._database.write(self._job(server, operation, *args, **kwargs))

    async def write_long(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._database.write_long(self._job(server, operation, *args, **kwargs))

    async def read(self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._database.read(self._job(server, operation, *args, **kwargs))

    async def read_long(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._database.read_long(self._job(server, operation, *args, **kwargs))

    def _job(
        self, server: int, operation: Operation[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[Tx], T]:
        now = self._clock()
        return lambda tx: operation(Books(tx, server, now), *args, **kwargs)
