"""Erasing a server some time after the bot was removed from it.

This destroys data, so in any doubt the data is kept. Only `RemovedServers.on_removal` starts the wait. When
the time is up, the same bot must be connected, must still not be in that server, and nobody may have played
there since.
"""

import logging
from contextlib import suppress
from typing import ClassVar

from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import SettingsChanged
from bot.bank.scheduler import run_in_steps
from bot.bank.stored import Job
from bot.features import Core
from bot.store.errors import StorageError
from bot.store.queries import personal, removals
from bot.store.queries.removals import Removal

log = logging.getLogger(__name__)

WAIT_DAYS = 30
LOOK_AGAIN_SECONDS = 600


class EraseServer(Job, frozen=True):
    """Erase all of a server's data, including its other jobs."""

    kind: ClassVar[str] = "erase server"
    server: int


class RemovedServers:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._bank = core.bank
        self._erase = core.options.erase_removed_servers

    async def on_removal(self, bot: int, server: int) -> None:
        if not self._erase:
            log.info("Removed from server %d. Its data is kept, as the host has chosen.", server)
            return
        try:
            await self._bank.write(server, _start_waiting, bot)
        except StorageError:
            log.warning("Removed from server %d. That could not be saved, so its data is kept.", server)
        else:
            log.warning(
                "Removed from server %d. Its data is erased in %d days, unless the bot is invited back.",
                server,
                WAIT_DAYS,
            )

    async def on_join(self, server: int) -> None:
        with suppress(StorageError):  # Membership is checked again before erasing.
            await self._call_off(server, "the bot is back in it")

    async def _call_off(self, server: int, reason: str) -> None:
        if await self._bank.write(server, _stop_waiting):
            log.info("Server %d will not be erased: %s.", server, reason)

    async def erase_when_sure(self, _: int, job: EraseServer) -> int | None:
        server = job.server
        removal = await self._bank.read(server, lambda books: removals.load(books.tx, server))
        if removal is None:
            return None
        if not removal.erasing:
            if self._bank.clock() < removal.due_at:
                return removal.due_at
            if not self._erase:
                await self._call_off(server, "the host has turned that off")
                return None
            is_in = self._core.discord.is_in(removal.bot, server)
            if is_in is None:
                return int(self._bank.clock()) + LOOK_AGAIN_SECONDS
            if is_in:
                await self._call_off(server, "the bot is back in it")
                return None
            if await self._bank.read_long(server, _used_since, removal):
                await self._call_off(server, "people still play there")
                return None
            if not await self._bank.write(server, _begin_if_still, removal):
                return None
            log.warning("Erasing server %d, which removed the bot over %d days ago.", server, WAIT_DAYS)
        again_at = await run_in_steps(self._bank, server, erase_some)
        if again_at is None:
            log.info("Server %d is erased.", server)
        return again_at


def begin_erasing(books: Books) -> None:
    """After this commit the server refuses every action, and its erasure survives a restart."""
    _schedule(books, Removal(bot=0, due_at=books.now, erasing=1))


def erase_some(books: Books) -> bool:
    """Erase a batch of the server's data. Returns True if there is more."""
    removal = removals.load(books.tx, books.server)
    if removal is None or not removal.erasing:
        return False
    if personal.erase_some_of_server(books.tx, books.server):
        return True
    _end(books)
    books.emit(SettingsChanged(books.server))
    return False


def _start_waiting(books: Books, bot: int) -> None:
    if not books.being_erased:
        _schedule(books, Removal(bot, books.now + WAIT_DAYS * DAY_SECONDS))


def _stop_waiting(books: Books) -> bool:
    removal = removals.load(books.tx, books.server)
    if removal is None or removal.erasing:
        return False
    _end(books)
    return True


def _used_since(books: Books, removal: Removal) -> bool:
    """Commands can be reinstalled without the bot. The first day is ignored, as open hands settle in it."""
    return removals.last_used_at(books.tx, books.server) > removal.due_at - (WAIT_DAYS - 1) * DAY_SECONDS


def _begin_if_still(books: Books, removal: Removal) -> bool:
    """The bot may have been invited back, and even removed again, since `removal` was read."""
    if removals.load(books.tx, books.server) != removal:
        return False
    removals.save(books.tx, books.server, removal._replace(erasing=1))
    return True


def _schedule(books: Books, removal: Removal) -> None:
    removals.save(books.tx, books.server, removal)
    books.schedule(EraseServer(books.server), removal.due_at)


def _end(books: Books) -> None:
    removals.end(books.tx, books.server)
    books.unschedule(EraseServer(books.server))
