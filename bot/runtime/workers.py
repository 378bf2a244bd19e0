"""Background tasks, and workers that compute away from the event loop."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from bot.place import Requester
from bot.runtime.fair_queue import COMPUTATIONS, FILES, FairQueue
from bot.runtime.worker_process import WorkerDied, WorkerProcess
from bot.text.refusal import Refusal

T = TypeVar("T")
Args = TypeVarTuple("Args")
log = logging.getLogger(__name__)


class Tasks:
    """Keeps background tasks alive, and logs what they raise."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()
        self._stopped = False

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        if self._stopped:
            work.close()
            return
        task = asyncio.create_task(self._logged(work))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        task.add_done_callback(lambda _: work.close())  # in case the task is cancelled before it starts

    async def stop(self, grace_seconds: float = 0) -> None:
        if self._running and grace_seconds:
            await asyncio.wait(self._running, timeout=grace_seconds)
        self._stopped = True
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    @staticmethod
    async def _logged(work: Coroutine[Any, Any, object]) -> None:
        try:
            await work
        except Exception:
            log.exception("A background task failed.")


class Worker:
    """A fair queue of computations, which run in the given process or else in threads of this one.

    A thread here shares the GIL with the event loop, which slows clicks. For a process, the function, its
    arguments and its result are pickled, so keep the function in a module that does not import discord.py.
    """

    def __init__(self, process: WorkerProcess | None = None, *, at_once: int = 1) -> None:
        self._process = process
        self._threads = ThreadPoolExecutor(at_once)
        self._queue = FairQueue(COMPUTATIONS, at_once=at_once)
        self._closed = False

    async def run_for(self, requester: Requester, compute: Callable[[*Args], T], *args: *Args) -> T:
        """Queue the computation and return its result. Raises a `Refusal` if the queue or memory is full."""
        async with self._queue.take(requester):
            try:
                return await self._run_with_retry(partial(compute, *args))
            except (MemoryError, WorkerDied) as error:
                if isinstance(error, WorkerDied) and not error.was_killed:
                    raise
        log.warning("A job was refused, because it needs more memory than this host has free.")
        raise Refusal("That needs more memory than the bot's host has free, so nothing was changed.")

    def close(self) -> None:
        """Cancel queued and future computations, and end the process."""
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._process:
            self._process.close()

    async def _run_with_retry(self, job: Callable[[], T]) -> T:
        try:
            return await self._run(job)
        except WorkerDied:
            if not self._closed:
                log.warning("A worker process died, so a new one takes over.")
            return await self._run(job)

    async def _run(self, job: Callable[[], T]) -> T:
        if self._closed:
            raise asyncio.CancelledError
        call = partial(self._process.call, job) if self._process else job
        return await asyncio.get_running_loop().run_in_executor(self._threads, call)


class Workers:
    """Separate queues, so that a player never waits behind a long computation.

    The first three share one process, and so its memory and caches. Their jobs run there side by side.
    """

    def __init__(self, *, own_processes: bool) -> None:
        shared = WorkerProcess() if own_processes else None
        self.quick = Worker(shared)  # a hint, a bankroll chart
        # A server runs one job at a time, so one that keeps changing its rules leaves room for the others.
        self.slow = Worker(shared, at_once=3)  # a house edge, a strategy chart, grades
        self.bulk = Worker(shared)  # an export, a download
        # For a job that is rare, or may not fit in memory: an import, drawing the cards.
        self.isolated = Worker(WorkerProcess(single_use=True) if own_processes else None)
        self.files = FairQueue(FILES, at_once=3)  # Held during a job with a file, to limit those in memory.

    def close(self) -> None:
        for worker in (self.quick, self.slow, self.bulk, self.isolated):
            worker.close()
