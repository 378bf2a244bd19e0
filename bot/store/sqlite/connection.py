"""Opening SQLite files."""

import asyncio
import os
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar, cast
from urllib.parse import quote

import aiosqlite

from bot.store.tx import NoSuchRow, Values

T = TypeVar("T")

# Short, so that a locked database is reported within Discord's three seconds.
LOCK_WAIT_SECONDS = 1.0


class SqliteTx(sqlite3.Connection):
    has_other_writers = False

    def change_one(self, sql: str, values: Values, /) -> None:
        if not self.execute(sql, values).rowcount:
            raise NoSuchRow(sql)


def connect(path: Path, mode: Literal["ro", "rw", "rwc"]) -> SqliteTx:
    # Not `as_uri`, which makes a host of the server in a Windows network path, and SQLite refuses a host.
    return sqlite3.connect(
        f"file:{quote(os.fsencode(path.resolve()), safe='')}?mode={mode}",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        isolation_level=None,
        cached_statements=256,
        check_same_thread=False,
        factory=SqliteTx,
    )


class Connection(aiosqlite.Connection):
    """An aiosqlite connection that runs whole functions, to save a thread switch for each statement."""

    def __init__(self, connector: Callable[[], SqliteTx]) -> None:
        super().__init__(connector, iter_chunk_size=64)
        # A program that never closes its bot must still be able to exit. Commits are atomic either way.
        self._thread.daemon = True

    async def open(self) -> None:
        try:
            await self
        except Exception:
            # The thread tells the loop that it has stopped, and prints a traceback if the loop is gone.
            await asyncio.to_thread(self._thread.join)
            raise

    async def run(self, work: Callable[[SqliteTx], T]) -> T:
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result

    def run_here(self, work: Callable[[SqliteTx], T]) -> T:
        """Run it on the caller's thread. The connection's thread must be idle."""
        return work(cast(SqliteTx, self._conn))
