"""The durable job queue.

`Books.schedule` writes a row in the action's own transaction, and the row is removed only after its job has
finished. So a crash loses nothing, but can run a job twice. A job that fails is retried later.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.bank.stored import Job
from bot.runtime.logs import log_about
from bot.runtime.workers import Tasks
from bot.store.errors import StorageError
from bot.store.queries import jobs
from bot.store.queries.jobs import SavedJob
from bot.store.shards import Shards
from bot.store.tx import Tx

J = TypeVar("J", bound=Job)
log = logging.getLogger(__name__)

# Takes the server and the job. Returns None if the job is finished, or else when to run it again.
Handler = Callable[[int, J], Awaitable[int | None]]

MOST_AT_ONCE = 16  # and only one of each kind in each server
RETRY_SECONDS = 30
LONGEST_WAIT_SECONDS = 3600
STEPS_PER_RUN = 50


async def run_in_steps(bank: Bank, server: int, step: Callable[[Books], bool]) -> int | None:
    """Run part of a long job, whose `step` returns False at the end. Returns what a `Handler` does.

    After a second or two the job goes to the back of the queue, so it never holds other jobs up.
    """
    for _ in range(STEPS_PER_RUN):
        if not await bank.write_long(server, step):
            return None
    return int(bank.clock())


class Scheduler:
    def __init__(self, bank: Bank) -> None:
        self._database, self._clock = bank.database, bank.clock
        self._handlers: dict[str, tuple[type[Job], Handler[Any]]] = {}
        self._waiting_for_discord: set[str] = set()  # kinds of job
        self._running: set[tuple[int, str]] = set()  # by server and kind
        self._tasks = Tasks()
        self._timer: asyncio.TimerHandle | None = None
        self._started = False
        self._polling = False
        self._poll_again = False

    def handle(self, kind: type[J], handler: Handler[J]) -> None:
        self._handlers[kind.kind] = kind, handler

    def handle_once_connected(self, kind: type[J], handler: Handler[J]) -> None:
        """`handle`, for jobs that must wait until Discord is connected and the tables are resumed."""
        self.handle(kind, handler)
        self._waiting_for_discord.add(kind.kind)

    def on_connected(self) -> None:
        self._waiting_for_discord.clear()
        self.wake()

    def start(self) -> None:
        self._started = True
        self.wake()

    async def stop(self) -> None:
        self._started = False
        if self._timer:
            self._timer.cancel()
        await self._tasks.stop()

    def wake(self) -> None:
        """Start the jobs that are due, and set the timer for the next one."""
        self._poll_again = True
        if self._started and not self._polling:
            self._polling = True
            self._tasks.start(self._start_what_is_due())

    async def _start_what_is_due(self) -> None:
        wait_seconds: float = RETRY_SECONDS
        try:
            while self._poll_again:
                self._poll_again = False
                now, held, busy = int(self._clock()), list(self._waiting_for_discord), list(self._running)
                due, next_due_at = await self._database.read(
                    partial(_read, self._database.shards, now, held, busy)
                )
                for job in due:
                    if (job.server, job.kind) in self._running:
                        self._poll_again = True  # This server's backlog may have hidden other servers' jobs.
                    else:
                        self._running.add((job.server, job.kind))
                        self._tasks.start(self._run_job(job))
            wait_seconds = LONGEST_WAIT_SECONDS if next_due_at is None else next_due_at - self._clock()
        except StorageError:
            pass
        finally:
            self._polling = False
            self._set_timer(min(wait_seconds, LONGEST_WAIT_SECONDS))

    def _set_timer(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        if self._started:
            self._timer = asyncio.get_running_loop().call_later(seconds, self.wake)

    async def _run_job(self, job: SavedJob) -> None:
        log_about(job.server or None, None)
        try:
            await self._attempt(job)
        except StorageError:
            await asyncio.sleep(RETRY_SECONDS)  # The retry time cannot be saved either, so wait here.
        finally:
            self._running.remove((job.server, job.kind))
            self.wake()

    async def _attempt(self, job: SavedJob) -> None:
        failures = 0
        try:
            kind, handler = self._handlers[job.kind]
            again_at = await handler(job.server, kind.from_details(job.details))
        except StorageError:
            raise
        except Exception:
            failures = job.failures + 1
            wait_seconds = min(RETRY_SECONDS * 2**job.failures, LONGEST_WAIT_SECONDS)
            again_at = int(self._clock()) + wait_seconds
            log.exception("A job (%s) failed, and is tried again in %d seconds.", job.kind, wait_seconds)
        if again_at is None:
            await self._database.write(lambda tx: jobs.remove(tx, job))
        else:
            await self._database.write(lambda tx: jobs.put_off(tx, job, again_at, failures))


def _read(
    shards: Shards, now: int, held: list[str], busy: list[tuple[int, str]], tx: Tx
) -> tuple[list[SavedJob], int | None]:
    return jobs.due(tx, shards, now, MOST_AT_ONCE - len(busy), held, busy), jobs.next_due_at(tx, shards, now)
