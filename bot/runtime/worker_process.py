"""A process for computations, which starts at the first job and ends when idle.

`ProcessPoolExecutor` would take a whole process for each job that runs at once, import the main module in
each, and keep one more process for good. Small hosts do not have the memory for that.
"""

import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TypeVar

from bot.runtime import worker_main

T = TypeVar("T")

IDLE_SECONDS = 30
NICENESS = 10  # Clicks come first.
# A terminal and systemd send these to worker processes too, but only the main process should act on them.
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


class WorkerDied(Exception):
    def __init__(self, exit_code: int | None) -> None:
        super().__init__(f"The worker process ended with code {exit_code}.")
        self.was_killed = exit_code == -9  # SIGKILL, as when the kernel is out of memory


class WorkerProcess:
    """With `single_use`, each job has a new process, which may take only the memory that is free."""

    def __init__(self, *, single_use: bool = False) -> None:
        self._single_use = single_use
        self._lock = threading.Lock()
        self._child: _Child | None = None
        self._jobs = 0
        self._idle_timer: threading.Timer | None = None
        self._closed = False

    def call(self, job: Callable[[], T]) -> T:
        """Block until the job is done. Calls from several threads run side by side."""
        with self._lock:
            if self._closed:
                raise WorkerDied(None)
            if self._idle_timer:
                self._idle_timer.cancel()
            if not self._child or self._child.has_ended:
                self._child = _Child([worker_main.SINGLE_USE] if self._single_use else [])
            child = self._child
            self._jobs += 1
        try:
            return child.call(job)
        finally:
            self._finish_job()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._end()

    def _finish_job(self) -> None:
        with self._lock:
            self._jobs -= 1
            if self._single_use:
                self._end()
            elif not self._jobs and not self._closed:
                self._idle_timer = threading.Timer(IDLE_SECONDS, self._end_if_idle)
                self._idle_timer.daemon = True
                self._idle_timer.start()

    def _end_if_idle(self) -> None:
        with self._lock:
            if not self._jobs:
                self._end()

    def _end(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None


class _Child:
    """One run of `worker_main`, and the jobs that are waiting for it."""

    def __init__(self, arguments: list[str]) -> None:
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),
            # Otherwise NumPy keeps a buffer for each core, and glibc a heap for each thread.
            "OPENBLAS_NUM_THREADS": "1",
            "MALLOC_ARENA_MAX": "1",
        }
        with _stop_signals_blocked():
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", worker_main.__name__, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
            )
        if sys.platform != "win32":
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + NICENESS)
        self.has_ended = False
        self._numbers = itertools.count()
        self._waiting: dict[int, Future[bytes]] = {}
        self._sending = threading.Lock()
        threading.Thread(target=self._read_outcomes, daemon=True).start()

    def call(self, job: Callable[[], T]) -> T:
        result: T
        result, error = pickle.loads(self._send(pickle.dumps(job)).result())
        if error:
            raise error
        return result

    def kill(self) -> None:
        self._process.kill()

    def _send(self, pickled: bytes) -> Future[bytes]:
        assert self._process.stdin
        outcome: Future[bytes] = Future()
        with self._sending:
            if self.has_ended:
                raise WorkerDied(self._process.returncode)
            self._waiting[number := next(self._numbers)] = outcome
            with suppress(OSError):  # It has died, which `_read_outcomes` reports.
                worker_main.send(self._process.stdin, number, pickled)
        return outcome

    def _read_outcomes(self) -> None:
        assert self._process.stdin and self._process.stdout
        with self._process.stdout as outcomes:
            for number, pickled in worker_main.received(outcomes):
                self._waiting.pop(number).set_result(pickled)
        exit_code = self._process.wait()
        with self._sending, suppress(OSError):
            self.has_ended = True
            self._process.stdin.close()
        for outcome in self._waiting.values():
            outcome.set_exception(WorkerDied(exit_code))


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
