"""An event loop that skips ahead to its next timer, so that days of play take seconds."""

import asyncio
import selectors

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
