"""An event loop that skips ahead to its next timer, so that days of play take seconds."""

import asyncio
import selectors
from datetime import UTC, datetime
from email.utils import formatdate
from types import SimpleNamespace

from bot.ui.clock import DiscordClock

# A Thursday near the end of a month, so that a short run crosses into a new week and month.
EPOCH = 1_801_137_600.0


class _Skip(selectors.SelectSelector):
    elapsed = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "Every task is waiting, and no timer is left to wake one."
        # Work takes time too, and rounding must not leave the clock just short of a timer.
        self.elapsed += timeout + 1e-6
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    machine_error = 0  # seconds

    def __init__(self):
        self._skip = _Skip()
        super().__init__(self._skip)

    def time(self):
        return self._skip.elapsed

    def run_in_executor(self, executor, func, *args):
        """Run it here, since a thread would finish at a moment that no seed decides."""
        done = self.create_future()
        try:
            done.set_result(func(*args))
        except Exception as error:
            done.set_exception(error)
        return done


def now():
    return EPOCH + asyncio.get_running_loop().time()


def set_machine_clock(error_seconds):
    asyncio.get_running_loop().machine_error = error_seconds


def machine_time():
    return datetime.fromtimestamp(now() + asyncio.get_running_loop().machine_error, UTC)


async def log_in():
    """The bot's real clock, after a response from Discord. Its `Date` has whole seconds, so wait for one."""
    await asyncio.sleep(1 - now() % 1)
    clock, response = DiscordClock(), SimpleNamespace(headers={"Date": formatdate(round(now()), usegmt=True)})
    await clock._note_response(None, None, SimpleNamespace(response=response))
    return clock
