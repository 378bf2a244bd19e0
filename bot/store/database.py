"""Running reads and writes, with group commit.

A job is a plain function of a transaction. `write` queues it, and the writer runs everything that is
waiting in one transaction with one disk sync, each job under its own savepoint: a job that raises is
rolled back alone. Its caller gets the result only after the commit. The writer is a task that starts when
there is work and ends when there is none.

A batch can be retried, and can run in a thread, so a job must change nothing outside its transaction.
"""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bot.store.backend import Backend
from bot.store.errors import (
    FAILING,
    OUT_OF_REACH,
    READ_ONLY,
    RESTARTING,
    CommitInDoubt,
    LostOwnership,
    StorageError,
    as_storage_error,
    cause_of,
    is_in_doubt,
)
from bot.store.shards import EVERY_SHARD, Shards
from bot.store.tx import Tx
from bot.text.localizer import english

T = TypeVar("T")
OnCommit = Callable[[], None] | None
log = logging.getLogger(__name__)

# Larger batches save few syncs, and keep the first job in them waiting for the last.
LARGEST_BATCH = 64
# The pause between the jobs of a long task, while clicks need the writer too.
GIVE_WAY_SECONDS = 0.03


class _Job(NamedTuple):
    work: Callable[[Tx], Any]
    long: bool
    done: asyncio.Future[Any]
    on_commit: OnCommit

    def finish(self, outcome: object, *, saved: bool) -> None:
        if saved and self.on_commit:
            # It runs after the callers of earlier jobs have resumed, and before this job's caller does.
            self.done.get_loop().call_soon(self.on_commit)
        if self.done.cancelled():
            return
        if isinstance(outcome, Exception):
            self.done.set_exception(outcome)
        else:
            self.done.set_result(outcome)


class Database:
    def __init__(self, backend: Backend, shards: Shards | None = EVERY_SHARD) -> None:
        """Pass no shards only while holding `backend.alone()`."""
        self.backend, self.shards = backend, shards or EVERY_SHARD
        self.engine = backend.engine(shards)
        self._waiting: list[_Job] = []
        self._short_jobs = 0  # queued since the last long one
        self._giving_way_until = 0.0
        self._writing: asyncio.Task[None] | None = None
        self._open = False
        self.failure: str | None = None  # why the last commit failed, until something is written
        self.on_displaced: Callable[[], None] = lambda: None  # after a takeover or a restore

    async def open(self) -> None:
        """A standby waits here."""
        await self.engine.open(self._check)
        self._open = True

    async def close(self) -> None:
        """Commit what is waiting, and refuse anything later."""
        self._open = False
        if self._writing:
            await asyncio.shield(self._writing)
        await self.engine.close()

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
        with as_storage_error():
            return await self.engine.read(partial(_call, job))

    async def read_long(self, job: Callable[[Tx], T]) -> T:
        """Like `read`, on a connection of its own, so that nothing queues behind it."""

        def run() -> T:
            with self.backend.snapshot() as tx:
                return _call(job, tx)

        self._require_open()
        with as_storage_error():
            return await asyncio.to_thread(run)

    def _check(self) -> None:
        if self._open and self._writing is None:
            self._writing = asyncio.create_task(self._write_waiting())

    def _require_open(self) -> None:
        if not self._open:
            raise StorageError(RESTARTING)

    async def _write_waiting(self) -> None:
        try:
            while True:
                batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
                await self._commit(batch)
                await asyncio.sleep(0)  # Let these callers resume before the next batch blocks the loop.
                if not self._waiting:
                    return
        finally:
            self._writing = None

    async def _commit(self, jobs: list[_Job]) -> None:
        try:
            outcomes = await self.engine.begin(partial(_run_jobs, jobs), long=any(job.long for job in jobs))
            await self.engine.commit()
        except Exception as error:
            cause = cause_of(error) or FAILING
            if isinstance(error, LostOwnership):
                self._open = False
                self.on_displaced()
            elif cause != RESTARTING and english(cause) != self.failure:
                log.error("Refusing actions until %s can be written again: %r", self.backend, error)
            self.failure = english(cause)
            for index, job in enumerate(jobs):
                maybe_saved = isinstance(error, CommitInDoubt) and not isinstance(outcomes[index], Exception)
                job.finish(StorageError(cause, in_doubt=is_in_doubt(error)), saved=maybe_saved)
            return
        if self.failure and self._shows_recovery(outcomes):
            log.info("The database can be written again.")
            self.failure = None
        for job, outcome in zip(jobs, outcomes, strict=True):
            job.finish(outcome, saved=not isinstance(outcome, Exception))

    def _shows_recovery(self, outcomes: list[Any]) -> bool:
        """An empty commit succeeds on a full disk too, so it proves only that the connection works."""
        if self.failure in (english(OUT_OF_REACH), english(READ_ONLY)):
            return True
        return self.engine.wrote and not any(isinstance(outcome, Exception) for outcome in outcomes)


def _run_jobs(jobs: list[_Job], tx: Tx) -> list[Any]:
    """Each job's result or exception. Raises if the storage itself fails."""
    outcomes = []
    for job in jobs:
        tx.execute("SAVEPOINT job")
        try:
            outcomes.append(_call(job.work, tx))
        except Exception as error:
            if cause_of(error):
                raise
            tx.execute("ROLLBACK TO job")
            outcomes.append(error)
        tx.execute("RELEASE job")
    return outcomes


def _call(job: Callable[[Tx], T], tx: Tx) -> T:
    try:
        return job(tx)
    except StopIteration as error:
        # A future cannot carry this one, which would leave every caller in the batch waiting for ever.
        raise RuntimeError("A job raised StopIteration.") from error
