"""One process to a database. Discord would let two copies of the bot connect, and both would deal."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.store.backend import UnusableDatabase
from bot.store.sqlite.schema import explained


@contextmanager
def exclusive_lock(database: Path) -> Iterator[None]:
    """The operating system releases the lock when the process ends, even in a crash."""
    lock = FileLock(f"{database.resolve()}.lock")
    with explained(database):
        database.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise UnusableDatabase(
                f"Another blackjack-dealer is already using {database}. Stop it first."
            ) from None
    try:
        yield
    finally:
        lock.release()
