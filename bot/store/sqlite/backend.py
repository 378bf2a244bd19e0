"""A SQLite file as a `Backend`.

Jobs run on the event loop, and only the commit, which waits for the disk, on aiosqlite's thread. A
click's statements take microseconds, while a thread would have to win back the GIL from
the busy loop after each of them. Jobs from `write_long` run on the thread.
"""

import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from bot.store.backend import UnusableDatabase
from bot.store.errors import NOT_SAVED_CODES, CommitInDoubt, LostOwnership
from bot.store.queries import shoes
from bot.store.shards import Shards
from bot.store.sqlite import schema
from bot.store.sqlite.connection import LOCK_WAIT_SECONDS, Connection, SqliteTx, connect
from bot.store.sqlite.lock import exclusive_lock
from bot.store.tx import Tx

T = TypeVar("T")
log = logging.getLogger(__name__)

# Each checkpoint holds up a commit, so a large database gets a long write-ahead log: 33 MB.
LONGEST_LOG_PAGES = 8000
SMALL_DATABASE_LOG_PAGES = 256
LOG_STEP_PAGES = 32
LOG_CHECK_EVERY = 16  # transactions
PAGE_BYTES = 4096


@dataclass(frozen=True)
class Sqlite:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def engine(self, shards: Shards | None) -> "SqliteEngine":
        return SqliteEngine(self.path)

    def snapshot(self) -> AbstractContextManager[Tx]:
        return schema.snapshot(self.path)

    def as_if_migrated(self) -> AbstractContextManager[Tx]:
        return schema.as_if_migrated(self.path)

    def is_new(self) -> bool:
        with schema.explained(self.path):
            return not (self.path.exists() and schema.version_of(self.path))

    def require_ours(self) -> None:
        if not schema.version_of(self.path):
            raise UnusableDatabase(f"{self.path} is empty: no bot has used it.")

    def require_complete(self) -> None:
        """SQLite restores in one transaction, so there is nothing to wait for."""

    def damage(self, tx: Tx) -> list[str]:
        return schema.damage(tx)

    @contextmanager
    def for_a_bot(self) -> Iterator[None]:
        with self.alone():
            self.is_new()
            yield

    def alone(self) -> AbstractContextManager[None]:
        return exclusive_lock(self.path)

    def last_import(self, tx: Tx) -> int:
        return int(tx.execute("SELECT total(seq) FROM sqlite_sequence WHERE name = 'imports'").fetchone()[0])

    @contextmanager
    def filling(self, last_import: int) -> Iterator[Tx]:
        with schema.explained(self.path), closing(schema.open_for_writing(self.path, back_up=False)) as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute("DELETE FROM sqlite_sequence")
            db.execute("INSERT INTO sqlite_sequence VALUES ('imports', ?)", (last_import,))
            yield db
            db.execute("COMMIT")


class SqliteEngine:
    standing_by = False
    wrote = False

    def __init__(self, path: Path) -> None:
        self.scratch = self._path = path
        self._writer = Connection(self._connect)
        self._reader = Connection(partial(connect, path, "ro"))
        self._data_version = self._schema_version = self._log_pages = 0
        self._transactions = count()

    async def open(self, check: Callable[[], None]) -> None:
        # SQLite would silently open it read-only, and stay so after the permissions are fixed.
        if os.access(self._path, os.R_OK) and not os.access(self._path, os.W_OK):
            raise UnusableDatabase(f"{self._path} is read-only. Let this user write to it, and start again.")
        await self._writer.open()
        await self._reader.open()

    async def close(self) -> None:
        await self._reader.close()
        await self._writer.close()

    async def begin(self, work: Callable[[Tx], T], *, long: bool) -> T:
        run = partial(self._run, work)
        if not long:
            try:
                return self._writer.run_here(partial(_begin, run))
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
        return await self._writer.run(partial(_begin_waiting_for_lock, run))

    async def commit(self) -> None:
        await self._writer.run(_commit)

    async def read(self, job: Callable[[Tx], T]) -> T:
        return await self._reader.run(partial(_read, job))

    async def book_identify(self) -> None:
        return None

    def _connect(self) -> SqliteTx:
        db = schema.open_for_writing(self._path)
        self._schema_version, self._data_version = _pragma(db, "schema_version"), _pragma(db, "data_version")
        return db

    def _run(self, work: Callable[[Tx], T], db: SqliteTx) -> T:
        self._require_not_restored(db)
        if next(self._transactions) % LOG_CHECK_EVERY == 0:
            self._limit_log(db)
        changes = db.total_changes
        result = work(db)
        self.wrote = db.total_changes != changes
        return result

    def _require_not_restored(self, db: SqliteTx) -> None:
        """Another program's write changes the data version, and its `.restore` the schema version too."""
        if (version := _pragma(db, "data_version")) == self._data_version:
            return
        if _pragma(db, "schema_version") != self._schema_version:
            shoes.spoil_unfinished(db)  # Their secrets may have been shown since the backup.
            db.execute("COMMIT")
            log.warning("Another program has restored or rebuilt %s.", self._path)
            raise LostOwnership
        self._data_version, db.has_other_writers = version, True

    def _limit_log(self, db: SqliteTx) -> None:
        """The write-ahead log grows no larger than the database, nor takes much of the free space."""
        free_pages = shutil.disk_usage(self._path).free // PAGE_BYTES
        pages = max(_pragma(db, "page_count"), SMALL_DATABASE_LOG_PAGES)
        pages = max(min(pages, free_pages // 4, LONGEST_LOG_PAGES) // LOG_STEP_PAGES, 1) * LOG_STEP_PAGES
        if pages != self._log_pages:
            self._log_pages = _pragma(db, f"wal_autocheckpoint={pages}")
            # A long reader makes the log grow further, and this cuts it back afterwards.
            _pragma(db, f"journal_size_limit={(pages + LOG_STEP_PAGES) * PAGE_BYTES}")


def _pragma(db: SqliteTx, pragma: str) -> int:
    return int(db.execute(f"PRAGMA {pragma}").fetchall()[0][0])


def _begin_waiting_for_lock(work: Callable[[SqliteTx], T], db: SqliteTx) -> T:
    """Wait a moment for another program's lock. It blocks, so it must run on the thread."""
    db.executescript(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000:.0f}")
    try:
        return _begin(work, db)
    finally:
        db.execute("PRAGMA busy_timeout=0").fetchall()


def _begin(work: Callable[[SqliteTx], T], db: SqliteTx) -> T:
    db.execute("BEGIN IMMEDIATE")
    try:
        return work(db)
    except BaseException:
        db.rollback()
        raise


def _commit(db: SqliteTx) -> None:
    try:
        db.execute("COMMIT")
    except sqlite3.Error as error:
        db.rollback()
        if error.sqlite_errorcode in NOT_SAVED_CODES:
            with suppress(sqlite3.Error):  # It may be the log that has filled the disk.
                _pragma(db, "wal_checkpoint(TRUNCATE)")
            raise
        raise CommitInDoubt(error) from error


def _read(job: Callable[[Tx], T], db: SqliteTx) -> T:
    db.execute("BEGIN")
    try:
        return job(db)
    finally:
        db.rollback()
