"""Ending a command that runs until Ctrl-C or SIGTERM."""

import asyncio
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from bot.runtime.worker_process import STOP_SIGNALS


async def until_signalled(work: Coroutine[Any, Any, None], on_stop: Callable[[], None] | None = None) -> None:
    """Run `work` to its end, or until a signal cancels it. `on_stop` is called just before that."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(*_: object) -> None:
        with suppress(RuntimeError):  # A second Ctrl-C can come after the loop has closed.
            loop.call_soon_threadsafe(stop.set)

    # Install a handler for SIGINT too, since a script's background job starts with it ignored.
    for number in STOP_SIGNALS:
        signal.signal(number, on_signal)

    working, stopping = asyncio.create_task(work), asyncio.create_task(stop.wait())
    await asyncio.wait((working, stopping), return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    if working.done():
        working.result()
        return
    if on_stop:
        on_stop()
    working.cancel()
    await asyncio.gather(working, return_exceptions=True)
