"""The daily backup of a SQLite file, as work that the bot owes its host."""

import asyncio
import logging
from typing import ClassVar

from bot.bank.agenda import RETRY_SECONDS, Agenda
from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, NO_SERVER, Books
from bot.bank.stored import Work
from bot.store import backups
from bot.store.file import File
from bot.store.home import UnusableDatabase
from bot.store.schema import explained
from bot.store.trouble import StorageTrouble

log = logging.getLogger(__name__)

HOUR_SECONDS = 60 * 60


class TakeBackup(Work, frozen=True):
    kind: ClassVar[str] = "daily backup"


class DailyBackup:
    def __init__(self, bank: Bank, agenda: Agenda, keep: int) -> None:
        self._bank = bank
        self._keep = keep if isinstance(bank.database.home, File) else 0
        agenda.handle(TakeBackup, self._take)

    async def begin(self, *, new_database: bool) -> None:
        """At each start, since the host may have turned backups on, or removed today's."""
        due_at = self._tomorrow() if new_database else 0
        while self._keep:
            try:
                await self._bank.write(NO_SERVER, Books.owe, TakeBackup(), due_at)
            except StorageTrouble:
                await asyncio.sleep(RETRY_SECONDS)
            else:
                return

    async def _take(self, server: int, work: TakeBackup) -> int | None:
        home = self._bank.database.home
        if not self._keep or not isinstance(home, File):
            return None
        path, now, tomorrow = home.path, self._bank.clock(), self._tomorrow()
        try:
            with explained(path, "back up"):
                if copy := await asyncio.to_thread(backups.save_daily, path, now, self._keep):
                    log.info("Saved the daily backup as %s.", copy)
        except UnusableDatabase as error:
            log.error("There is no backup today, and it is tried again in an hour. %s", error)
            return int(now) + HOUR_SECONDS
        return tomorrow

    def _tomorrow(self) -> int:
        """At 01:00 UTC."""
        return (int(self._bank.clock()) // DAY_SECONDS + 1) * DAY_SECONDS + HOUR_SECONDS
