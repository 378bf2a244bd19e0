"""The real Database with seeded delays and failures beneath it, and a report of what was committed."""

import asyncio
import sqlite3
from functools import partial
from unittest.mock import patch

from bot.store.database import Database
from bot.store.errors import FULL, LOCKED, CommitInDoubt, PostgresError
from bot.store.postgres.engine import PostgresEngine
from tests.databases import backend_of
from tests.simulation.clock import now

FAULTS = ("in a job", "at the commit", "after the commit")


def sqlite_error(code):
    error = sqlite3.OperationalError("a simulated failure")
    error.sqlite_errorcode = code
    return error


class Failing:
    """A connection for one transaction, which fails at the chosen point."""

    def __init__(self, db, fault, statements=0):
        self._db, self._fault, self._statements = db, fault, statements
        self.committed = False

    def __getattr__(self, name):
        return getattr(self._db, name)

    def execute(self, sql, *values):
        if sql.startswith("PRAGMA"):
            return self._db.execute(sql)
        self._statements -= 1
        if self._fault == "locked":
            raise sqlite_error(sqlite3.SQLITE_BUSY)
        if sql == "COMMIT" and self._fault == "after the commit":
            self._db.execute(sql)
            self.committed = True
            raise sqlite_error(sqlite3.SQLITE_IOERR_FSYNC)
        if sql == "COMMIT" or (self._fault == "in a job" and self._statements == 0):
            raise sqlite_error(sqlite3.SQLITE_FULL)
        return self._db.execute(sql, *values)


class _Connection:
    """Stands in for aiosqlite's thread. Work takes some virtual time, in which other jobs queue up."""

    def __init__(self, connector, disk):
        self._connector, self._disk, self._db = connector, disk, None
        self._queued = 0

    async def open(self):
        self._db = self._connector()
        await asyncio.sleep(0)

    async def close(self):
        while self._queued:  # The thread closes its connection after the work that is ahead in its queue.
            await asyncio.sleep(0.001)
        self._db.close()

    async def run(self, work):
        self._queued += 1
        try:
            await asyncio.sleep(self._disk.random.uniform(0, 0.004))
            return self.run_here(work)
        finally:
            self._queued -= 1

    def run_here(self, work):
        return self._disk.run(work, self._db) if self is self._disk.engine._writer else work(self._db)


class _Postgres(PostgresEngine):
    """The real one, whose connection is really lost at the chosen point."""

    def __init__(self, disk, address, shards):
        super().__init__(address, shards)
        self._disk = disk
        # Its thread would write at moments that no seed decides.
        self._pool.keep_ticking = lambda _: asyncio.sleep(0)

    async def begin(self, work, *, long):
        disk = self._disk
        self._fault, cuts = disk.next_fault(), disk.random.choice([1, 1, 2, 0])

        def attempt(db):
            nonlocal cuts
            disk.done = []
            if self._fault == "locked":
                raise PostgresError("a simulated failure", LOCKED)
            outcomes = work(db)
            if self._fault == "in a job":
                if not cuts:
                    raise PostgresError("a simulated failure", FULL)
                # The engine connects again, and runs the same jobs once more.
                cuts, self._fault = cuts - 1, self._fault if cuts > 1 else None
                self._writer.cut()
                db.execute("SELECT 1")
            return outcomes

        return await super().begin(attempt, long=long)

    async def commit(self):
        await asyncio.sleep(self._disk.random.uniform(0, 0.004))
        if self._fault == "at the commit":
            self._writer.cut()
        await super().commit()
        self._disk.tell_of_commit()
        if self._fault == "after the commit":
            self._writer.cut()
            raise CommitInDoubt from PostgresError("a simulated failure")

    async def read(self, job):
        await asyncio.sleep(self._disk.random.uniform(0, 0.004))
        return await super().read(job)


class Disk(Database):
    """Calls `on_commit(task, result)` for each job that reached the file, whatever its caller was told."""

    def __init__(self, database, random, counts, on_commit):
        with (
            patch("bot.store.sqlite.backend.Connection", lambda connector: _Connection(connector, self)),
            patch("bot.store.postgres.backend.PostgresEngine", partial(_Postgres, self)),
        ):
            super().__init__(backend_of(database))
        self.random, self._counts, self._on_commit = random, counts, on_commit
        self.faults = []  # for the next transactions, where None lets one through
        self.locked_until = 0
        self.dying = False  # Nothing more is written after the last of the faults.
        self.failed_at = 0
        self.done = []
        self._transaction = None

    async def _queue(self, job, on_commit, *, long):
        task = asyncio.current_task()

        def watched(tx):
            result = job(tx)
            self.done.append((task, result))
            return result

        return await super()._queue(watched, on_commit, long=long)

    def run(self, work, db):
        """The writer calls twice: to run a batch of jobs, and then to commit it."""
        if not db.in_transaction:
            self._transaction, self.done = self._with_fault(db), []
            return work(self._transaction)
        try:
            work(self._transaction)
        except Exception:
            if not getattr(self._transaction, "committed", False):
                self.done = []
            raise
        finally:
            self.tell_of_commit()
        return None

    def tell_of_commit(self):
        self._counts["commit", "shared by several jobs"] += len(self.done) > 1
        for task, result in self.done:
            self._on_commit(task, result)

    def _with_fault(self, db):
        fault = self.next_fault()
        return Failing(db, fault, self.random.randint(2, 20)) if fault else db

    def next_fault(self):
        if now() < self.locked_until or (self.dying and not self.faults):
            fault = "locked"
        else:
            fault = self.faults.pop(0) if self.faults else None
        self._counts["commit", f"failed {fault}" if fault else "ok"] += 1
        if fault:
            self.failed_at = now()
        return fault
