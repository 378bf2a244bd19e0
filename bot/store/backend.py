"""The interface that the SQLite and PostgreSQL backends implement."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol, TypeVar

from bot.store.shards import Shards
from bot.store.tx import Tx

T = TypeVar("T")


class UnusableDatabase(Exception):
    """The database cannot be used. The text is one line for the host."""


class Engine(Protocol):
    """The connections of a running bot."""

    scratch: Path  # Temporary folders are made beside this path, and named after it.
    standing_by: bool
    wrote: bool  # whether the last transaction changed a row

    async def open(self, check: Callable[[], None]) -> None:
        """Return once this process may write. `check` starts an empty transaction, as a heartbeat."""

    async def close(self) -> None: ...

    async def begin(self, work: Callable[[Tx], T], *, long: bool) -> T:
        """Run it in a new transaction, which rolls back if it raises. It may be run more than once."""

    async def commit(self) -> None:
        """Raises `CommitInDoubt` if a commit that failed may have gone through."""

    async def read(self, job: Callable[[Tx], T]) -> T: ...

    async def book_identify(self) -> float | None:
        """Reserve a turn to identify to Discord. Returns the seconds to wait, or None on SQLite."""


class Backend(Protocol):
    """It can be pickled for a worker process. `str` gives a name for messages, with no password."""

    def engine(self, shards: Shards | None) -> Engine:
        """Pass no shards only while holding `alone`."""

    def snapshot(self) -> AbstractContextManager[Tx]:
        """A read-only transaction, whether or not a bot is running."""

    def as_if_migrated(self) -> AbstractContextManager[Tx]:
        """`snapshot`, in today's schema."""

    def is_new(self) -> bool:
        """Whether no bot has used it. Refuses a database that is newer, or not ours."""

    def require_ours(self) -> None: ...

    def require_complete(self) -> None:
        """Refuses a database that is out of reach, or that another program is still restoring."""

    def damage(self, tx: Tx) -> list[str]:
        """Corruption, and missing tables or indexes."""

    def for_a_bot(self) -> AbstractContextManager[None]:
        """Held while a bot runs. It refuses an unusable database before the bot logs in to Discord."""

    def alone(self) -> AbstractContextManager[None]:
        """An exclusive lock. Refuses a database that is in use."""

    def last_import(self, tx: Tx) -> int:
        """The highest id that an import has ever had. Buttons carry it, so it is never used twice."""

    def filling(self, last_import: int) -> AbstractContextManager[Tx]:
        """One transaction in today's schema, for copying in rows that already have ids."""
