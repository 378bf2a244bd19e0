"""Work that no click waits for: background tasks, and computing away from the event loop."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Args = TypeVarTuple("Args")
log = logging.getLogger(__name__)


class Tasks:
    """Keeps background tasks alive, and logs what they raise."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(self._logged(work))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        task.add_done_callback(lambda _: work.close())  # in case it was cancelled before it began

    async def stop(self, grace_seconds: float = 0) -> None:
        if self._running and grace_seconds:
            await asyncio.wait(self._running, timeout=grace_seconds)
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

    A thread shares the interpreter's lock with the event loop, which slows clicks. A process does not,
    but it imports the main module again, so only a program that is ready for that may ask for one.
    """

    def __init__(self, *, own_process: bool = False) -> None:
        self._own_process = own_process
        self._executor: Executor | None = None

    async def run(self, compute: Callable[[*Args], T], *args: *Args) -> T:
        try:
            return await self._submit(compute, *args)
        except BrokenExecutor:
            log.warning("A worker process died, so a new one takes over.")
            return await self._submit(compute, *args)

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
            self._executor = None

    async def _submit(self, compute: Callable[[*Args], T], *args: *Args) -> T:
        executor = self._executor = self._executor or self._new_executor()
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, compute, *args)
        except BrokenExecutor:
            if self._executor is executor:
                self.close()
            raise

    def _new_executor(self) -> Executor:
        if self._own_process:
            return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
        return ThreadPoolExecutor(1)


def _settle_in() -> None:
    """In a new worker process: give way to the bot, leave Ctrl-C to it, and never outlive it."""
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=exit_with_parent, daemon=True).start()
