"""The job that takes a backup each day."""

import asyncio
import logging
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import ClassVar

from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, NO_SERVER, Books
from bot.bank.scheduler import RETRY_SECONDS
from bot.bank.stored import Job
from bot.place import Requester
from bot.runtime.worker_process import WorkerProcess
from bot.runtime.workers import Worker
from bot.store.backend import Backend, UnusableDatabase
from bot.store.errors import StorageError
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.backups import BackupPlan, folder, save_daily
from bot.store.sqlite.schema import explained
from bot.store.transfer import save_backup

log = logging.getLogger(__name__)

HOUR_SECONDS = 60 * 60


class TakeBackup(Job, frozen=True):
    kind: ClassVar[str] = "daily backup"


class DailyBackup:
    def __init__(self, bank: Bank, plan: BackupPlan, *, own_process: bool = False) -> None:
        self._bank, self._plan = bank, plan
        self._is_file = isinstance(bank.database.backend, Sqlite)
        # PostgreSQL is copied row by row in Python, which in a thread would slow clicks.
        self._own_process = own_process and not self._is_file
        self._is_new = self._is_file and not plan.database.exists()

    async def schedule(self) -> None:
        """Called at each start, since the host may have turned backups on or removed today's."""
        due_at = self._tomorrow() if self._is_new else 0
        while self._plan.days and self._bank.database.shards.leads:
            try:
                await self._bank.write(NO_SERVER, Books.schedule, TakeBackup(), due_at)
            except StorageError:
                await asyncio.sleep(RETRY_SECONDS)
            else:
                return

    async def take(self, server: int, job: TakeBackup) -> int | None:
        if not self._plan.days:
            return None
        now, tomorrow = self._bank.clock(), self._tomorrow()
        try:
            with closing(Worker(WorkerProcess() if self._own_process else None)) as worker:
                if copy := await worker.run_for(
                    Requester(), _save, self._bank.database.backend, self._plan, now
                ):
                    log.info("Saved the daily backup as %s.", copy)
        except UnusableDatabase as error:
            log.error("There is no backup today, and it is tried again in an hour. %s", error)
            return int(now) + HOUR_SECONDS
        return tomorrow

    def _tomorrow(self) -> int:
        """The next day's 01:00 UTC."""
        return (int(self._bank.clock()) // DAY_SECONDS + 1) * DAY_SECONDS + HOUR_SECONDS


def _save(backend: Backend, plan: BackupPlan, now: float) -> Path | None:
    with explained(folder(plan.database), "write a backup to"):
        return save_daily(plan, now, partial(save_backup, backend))
