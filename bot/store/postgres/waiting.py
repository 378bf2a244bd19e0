"""Letting a plain function wait for a socket without blocking the event loop.

`drive` runs it in a greenlet, which `wait` suspends. In a thread or a command, `wait` blocks.
"""

import asyncio
import selectors
from collections.abc import Callable
from typing import TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")


class _Driven(greenlet):
    pass


async def drive(work: Callable[[], T]) -> T:
    driven = _Driven(work)
    driven.gr_context = getcurrent().gr_context
    step = driven.switch()
    while not driven.dead:
        try:
            await _until_ready(*step)
        except BaseException as error:
            step = driven.throw(error)
        else:
            step = driven.switch()
    result: T = step
    return result


def wait(socket: int, *, to_write: bool, most_seconds: float | None) -> None:
    """Until it can be read, or else written if that is wanted. The limit is for a wait that blocks."""
    current = getcurrent()
    if isinstance(current, _Driven) and current.parent:
        current.parent.switch(socket, to_write)
        return
    with selectors.DefaultSelector() as selector:
        selector.register(socket, selectors.EVENT_READ | (selectors.EVENT_WRITE if to_write else 0))
        if not selector.select(most_seconds):
            raise TimeoutError("the server does not answer")


async def _until_ready(socket: int, to_write: bool) -> None:
    loop = asyncio.get_running_loop()
    ready = loop.create_future()

    def wake() -> None:
        if not ready.done():
            ready.set_result(None)

    loop.add_reader(socket, wake)
    if to_write:
        loop.add_writer(socket, wake)
    try:
        await ready
    finally:
        loop.remove_reader(socket)
        if to_write:
            loop.remove_writer(socket)
