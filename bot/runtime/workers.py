"""Background tasks, and workers that compute away from the event loop."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from bot.place import Requester
from bot.runtime.fair_queue import COMPUTATIONS, FILES, FairQueue

T = TypeVar("T")
Args = TypeVarTuple("Args")
log = logging.getLogger(__name__)

# A terminal and systemd send these to worker processes too, but only the main process should act on them.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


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
    """Runs one computation at a time, in a thread or in a process of its own.

    A thread shares the GIL with the event loop, which slows clicks. A process does not, but it imports the
    main module again, so only a program that guards its entry point may ask for one.
    """

    def __init__(self, *, own_process: bool = False) -> None:
        self._own_process = own_process
        self._executor: Executor | None = None
        self._queue = FairQueue(COMPUTATIONS)
        self._closed = False

    async def run_for(self, requester: Requester, compute: Callable[[*Args], T], *args: *Args) -> T:
        """Queue the computation and return its result. Raises a `Refusal` if the queue is full."""
        async with self._queue.take(requester):
            try:
                return await self._submit(compute, *args)
            except BrokenExecutor:
                log.warning("A worker process died, so a new one takes over.")
                return await self._submit(compute, *args)

    def close(self) -> None:
        """Cancel queued and future computations. `end_processes` ends one that has started."""
        self._closed = True
        self._drop_executor()

    def _drop_executor(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._executor = None

    async def _submit(self, compute: Callable[[*Args], T], *args: *Args) -> T:
        if self._closed:
            raise asyncio.CancelledError
        executor = self._executor = self._executor or self._new_executor()
        try:
            with _stop_signals_blocked():
                result = asyncio.get_running_loop().run_in_executor(executor, compute, *args)
            return await result
        except BrokenExecutor:
            if self._executor is executor:
                self._drop_executor()
            raise

    def _new_executor(self) -> Executor:
        if self._own_process:
            return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _init_process)
        return ThreadPoolExecutor(1)


class TwoLaneWorker(Worker):
    """A worker that moves a server to a second lane while it keeps asking for long computations.

    A new rule set's house edge takes most of a second. With only a fair queue, every job of another server
    would wait for one of those, and a command can need several jobs.
    """

    LONG_SECONDS = 0.2  # of CPU
    MOST_LONG_JOBS = 3  # One change of rules takes three: the house edge, the chart, the first grades.
    REMEMBERED_SECONDS = 60

    def __init__(self, *, own_process: bool = False) -> None:
        super().__init__(own_process=own_process)
        self._second_lane = Worker(own_process=own_process)
        self._long_jobs: deque[tuple[float, int]] = deque()  # when and for which server, oldest first

    async def run_for(self, requester: Requester, compute: Callable[[*Args], T], *args: *Args) -> T:
        now = asyncio.get_running_loop().time
        while self._long_jobs and self._long_jobs[0][0] < now() - self.REMEMBERED_SECONDS:
            self._long_jobs.popleft()
        job = partial(_timed, partial(compute, *args))
        if sum(server == requester.server for _, server in self._long_jobs) > self.MOST_LONG_JOBS:
            result, seconds = await self._second_lane.run_for(requester, job)
        else:
            result, seconds = await super().run_for(requester, job)
        if seconds >= self.LONG_SECONDS:
            self._long_jobs.append((now(), requester.server))
        return result

    def close(self) -> None:
        super().close()
        self._second_lane.close()


class Workers:
    """Separate workers, so that a player never waits behind a long computation."""

    def __init__(self, *, own_processes: bool) -> None:
        self.quick = Worker(own_process=own_processes)  # a hint, a bankroll chart
        self.slow = TwoLaneWorker(own_process=own_processes)  # a house edge, a strategy chart, grades
        self.bulk = Worker(own_process=own_processes)  # an import, an export, a download
        self.files = FairQueue(FILES, at_once=3)  # Held during a bulk job, to limit the files in memory.

    def close(self) -> None:
        for worker in (self.quick, self.slow, self.bulk):
            worker.close()


def _timed(compute: Callable[[], T]) -> tuple[T, float]:
    start = time.thread_time()
    return compute(), time.thread_time() - start


def end_processes() -> None:
    """Kill the worker processes. Otherwise exiting would wait for their computations."""
    for process in multiprocessing.active_children():
        process.kill()


@contextmanager
def _stop_signals_blocked() -> Iterator[None]:
    """Block the stop signals. A process started inside inherits the block, so it is safe as it imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _init_process() -> None:
    """Lower a new worker process's priority, ignore Ctrl-C, and exit when the bot does."""
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
