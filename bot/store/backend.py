"""Where the data lives, and all that differs between a SQLite file and a PostgreSQL database."""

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

    scratch: Path  # Scratch folders are named after it, and lie beside it.
    standing_by: bool
    wrote: bool  # whether the last transaction changed a row

    async def open(self, check: Callable[[], None]) -> None:
        """Return once this process may write. `check` asks for a write, to see that it still can."""

    async def close(self) -> None: ...

    async def begin(self, work: Callable[[Tx], T], *, long: bool) -> T:
        """Run it in a new transaction, which is undone if it raises. It may be run more than once."""

    async def commit(self) -> None:
        """Raises `CommitInDoubt` if a commit that failed may have gone through."""

    async def read(self, job: Callable[[Tx], T]) -> T: ...

    async def book_identify(self) -> float | None:
        """The seconds until this process may identify to Discord, or None if no other process counts."""


class Backend(Protocol):
    """It can be sent to a worker process. As text, it is a name for the host, with no password."""

    def engine(self, shards: Shards | None) -> Engine:
        """With no shards, it is for a caller who has the database `alone`."""

    def snapshot(self) -> AbstractContextManager[Tx]:
        """A consistent look that changes nothing, whether or not a bot is running."""

    def as_if_migrated(self) -> AbstractContextManager[Tx]:
        """`snapshot`, in today's schema."""

    def is_new(self) -> bool:
        """Whether no bot has used it. Refuses a database that is newer, or not ours."""

    def require_ours(self) -> None: ...

    def require_complete(self) -> None:
        """Refuses a database that is out of reach, or that another program is still restoring."""

    def damage(self, tx: Tx) -> list[str]:
        """What is wrong with the database itself."""

    def for_a_bot(self) -> AbstractContextManager[None]:
        """While a bot runs. It refuses what it can before Discord is troubled."""

    def alone(self) -> AbstractContextManager[None]:
        """Refuses a database that is in use, and keeps every bot out of it."""

    def last_import(self, tx: Tx) -> int:
        """The highest id that an import has ever had. Buttons carry it, so it is never used twice."""

    def filling(self, last_import: int) -> AbstractContextManager[Tx]:
        """One transaction in today's schema, for rows that bring their own ids."""
