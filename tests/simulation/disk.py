"""The real Database with seeded delays and failures beneath it, and a report of what was committed."""

import asyncio
import sqlite3
from unittest.mock import patch

from bot.store.database import Database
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
        return self._disk.run(work, self._db) if self is self._disk._writer else work(self._db)


class Disk(Database):
    """Calls `on_commit(task, result)` for each job that reached the file, whatever its caller was told."""

    def __init__(self, path, random, counts, on_commit):
        with patch("bot.store.database.Connection", lambda connector: _Connection(connector, self)):
            super().__init__(path)
        self.random, self._counts, self._on_commit = random, counts, on_commit
        self.faults = []  # for the next transactions, where None lets one through
        self.locked_until = 0
        self.dying = False  # Nothing more is written after the last of the faults.
        self.failed_at = 0
        self._done = []
        self._transaction = None

    async def _queue(self, job, on_commit, *, long):
        task = asyncio.current_task()

        def watched(tx):
            result = job(tx)
            self._done.append((task, result))
            return result

        return await super()._queue(watched, on_commit, long=long)

    def run(self, work, db):
        """The writer calls twice: to run a batch of jobs, and then to commit it."""
        if not db.in_transaction:
            self._transaction, self._done = self._with_fault(db), []
            return work(self._transaction)
        try:
            work(self._transaction)
        except Exception:
            if not getattr(self._transaction, "committed", False):
                self._done = []
            raise
        finally:
            self._counts["commit", "shared by several jobs"] += len(self._done) > 1
            for task, result in self._done:
                self._on_commit(task, result)
        return None

    def _with_fault(self, db):
        if now() < self.locked_until or (self.dying and not self.faults):
            fault = "locked"
        else:
            fault = self.faults.pop(0) if self.faults else None
        self._counts["commit", f"failed {fault}" if fault else "ok"] += 1
        if not fault:
            return db
        self.failed_at = now()
        return Failing(db, fault, self.random.randint(2, 20))
