"""The one writer, and the readers beside it.

A job is a plain function of a transaction. `write` queues it, and the writer runs everything that is
waiting in one transaction with one disk sync, each job under its own savepoint: a job that raises is
undone alone. Its caller hears the result only after the commit. The writer is a task that starts when
there is work and ends when there is none.

Jobs run on the event loop, and only the commit, which waits for the disk, on aiosqlite's thread. A
click's statements take microseconds, while a thread would have to win back the interpreter's lock from
the busy loop after each of them. Jobs that take longer say so, and run on the thread.
"""

import asyncio
import logging
import os
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bot.store.connection import LOCK_WAIT_SECONDS, Connection, Tx, connect
from bot.store.schema import UnusableDatabase, open_for_writing, snapshot
from bot.store.trouble import (
    FAILING,
    RESTARTING,
    SURELY_UNSAVED,
    CommitInDoubt,
    StorageTrouble,
    cause_of,
    refusing_on_trouble,
)
from bot.voice import english

T = TypeVar("T")
OnCommit = Callable[[], None] | None
log = logging.getLogger(__name__)

# Larger batches save few syncs, and keep the first job in them waiting for the last.
LARGEST_BATCH = 64
# Between the jobs of a long task, while players are waiting for the writer too.
GIVE_WAY_SECONDS = 0.03


class _Job(NamedTuple):
    work: Callable[[Tx], Any]
    long: bool
    done: asyncio.Future[Any]
    on_commit: OnCommit

    def finish(self, outcome: object, *, saved: bool) -> None:
        if saved and self.on_commit:
            # It runs after the callers of earlier jobs have heard, and before this job's own.
            self.done.get_loop().call_soon(self.on_commit)
        if self.done.cancelled():
            return
        if isinstance(outcome, Exception):
            self.done.set_exception(outcome)
        else:
            self.done.set_result(outcome)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._writer = Connection(partial(open_for_writing, path))
        self._reader = Connection(partial(connect, path, "ro"))
        self._waiting: list[_Job] = []
        self._short_jobs = 0  # queued since the last long one
        self._giving_way_until = 0.0
        self._writing: asyncio.Task[None] | None = None
        self._open = False
        self.trouble: str | None = None  # why the last commit failed, until one succeeds

    async def open(self) -> None:
        # SQLite would open it read-only without a word, and keep to that after the cause is gone.
        if os.access(self.path, os.R_OK) and not os.access(self.path, os.W_OK):
            raise UnusableDatabase(f"{self.path} is read-only. Let this user write to it, and start again.")
        await self._writer.open()
        await self._reader.open()
        self._open = True

    async def close(self) -> None:
        """Commit what is waiting, and refuse anything later."""
        self._open = False
        if self._writing:
            await asyncio.shield(self._writing)
        await self._reader.close()
        await self._writer.close()

    async def write(self, job: Callable[[Tx], T], on_commit: OnCommit = None) -> T:
        """`on_commit` is called if the job was saved or may have been, even if its caller has gone."""
        self._short_jobs += 1
        return await self._queue(job, on_commit, long=False)

    async def write_long(self, job: Callable[[Tx], T], on_commit: OnCommit = None) -> T:
        """`write`, for a job of a millisecond or more."""
        return await self._queue(job, on_commit, long=True)

    async def give_way(self) -> None:
        """Before a long job: pause, with every other long task, if clicks have been using the writer."""
        now = asyncio.get_running_loop().time()
        if self._short_jobs > 1:
            self._short_jobs = 0
            self._giving_way_until = now + GIVE_WAY_SECONDS
        if now < self._giving_way_until:
            await asyncio.sleep(self._giving_way_until - now)

    async def _queue(self, job: Callable[[Tx], T], on_commit: OnCommit, *, long: bool) -> T:
        self._require_open()
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(job, long, done, on_commit))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_waiting())
        return await done

    async def read(self, job: Callable[[Tx], T]) -> T:
        """Run a short job on a snapshot that has every commit so far."""
        self._require_open()
        with refusing_on_trouble():
            return await self._reader.run(partial(_read, job))

    async def read_long(self, job: Callable[[Tx], T]) -> T:
        """Like `read`, on a connection of its own, so that nothing queues behind it."""

        def run() -> T:
            with snapshot(self.path) as tx:
                return _call(job, tx)

        self._require_open()
        with refusing_on_trouble():
            return await asyncio.to_thread(run)

    def _require_open(self) -> None:
        if not self._open:
            raise StorageTrouble(RESTARTING)

    async def _write_waiting(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
                await self._commit(batch)
                await asyncio.sleep(0)  # These are answered before the next batch takes the loop.
        finally:
            self._writing = None

    async def _commit(self, jobs: list[_Job]) -> None:
        try:
            outcomes = await self._run(jobs)
            await self._writer.run(_commit)
        except Exception as error:
            cause, in_doubt = cause_of(error) or FAILING, isinstance(error, CommitInDoubt)
            if english(cause) != self.trouble:
                log.error("Refusing actions until %s can be written again: %r", self.path, error)
            self.trouble = english(cause)
            for index, job in enumerate(jobs):
                maybe_saved = in_doubt and not isinstance(outcomes[index], Exception)
                job.finish(StorageTrouble(cause, in_doubt=in_doubt), saved=maybe_saved)
            return
        if self.trouble:
            log.info("The database can be written again.")
            self.trouble = None
        for job, outcome in zip(jobs, outcomes, strict=True):
            job.finish(outcome, saved=not isinstance(outcome, Exception))

    async def _run(self, jobs: list[_Job]) -> list[Any]:
        if not any(job.long for job in jobs):
            try:
                return self._writer.run_here(partial(_run_jobs, jobs))
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
        return await self._writer.run(partial(_run_patiently, jobs))


def _run_patiently(jobs: list[_Job], db: sqlite3.Connection) -> list[Any]:
    """Wait a moment for another program's lock, as only the thread may."""
    db.executescript(f"PRAGMA busy_timeout={LOCK_WAIT_SECONDS * 1000:.0f}")
    try:
        return _run_jobs(jobs, db)
    finally:
        db.execute("PRAGMA busy_timeout=0").fetchall()


def _run_jobs(jobs: list[_Job], db: sqlite3.Connection) -> list[Any]:
    """Each job's result or exception. Raises, with all of them undone, if the storage itself fails."""
    outcomes = []
    db.execute("BEGIN IMMEDIATE")
    try:
        for job in jobs:
            db.execute("SAVEPOINT job")
            try:
                outcomes.append(_call(job.work, db))
            except Exception as error:
                if cause_of(error):
                    raise
                db.execute("ROLLBACK TO job")
                outcomes.append(error)
            db.execute("RELEASE job")
    except BaseException:
        db.rollback()
        raise
    return outcomes


def _commit(db: sqlite3.Connection) -> None:
    try:
        db.execute("COMMIT")
    except sqlite3.Error as error:
        db.rollback()
        if error.sqlite_errorcode in SURELY_UNSAVED:
            raise
        raise CommitInDoubt(error) from error


def _read(job: Callable[[Tx], T], db: sqlite3.Connection) -> T:
    db.execute("BEGIN")
    try:
        return _call(job, db)
    finally:
        db.rollback()


def _call(job: Callable[[Tx], T], tx: Tx) -> T:
    try:
        return job(tx)
    except StopIteration as error:
        # A future cannot carry this one, which would leave every caller in the batch waiting for ever.
        raise RuntimeError("A job raised StopIteration.") from error
