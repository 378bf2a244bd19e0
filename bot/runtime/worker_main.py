"""The program that a worker process runs. It imports only what its jobs need.

It reads pickled jobs from standard input, runs each in a thread, and writes the outcomes to standard output.
It exits when its input is closed, so it never outlives the bot.
"""

import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from bot.runtime import memory

SINGLE_USE = "--single-use"
# A short job gives up the GIL at each call into Pillow or NumPy, and then waits this long for a long job.
SWITCH_SECONDS = 0.0003

_sending = threading.Lock()


def send(pipe: IO[bytes], number: int, pickled: bytes) -> None:
    pickle.dump((number, pickled), pipe)
    pipe.flush()


def received(pipe: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # The other process has ended.
        while True:
            yield pickle.load(pipe)


def _outcome(pickled: bytes) -> bytes:
    """The pickle of (result, error)."""
    try:
        job = pickle.loads(pickled)
        if SINGLE_USE in sys.argv:
            memory.limit_to_free_memory()
        return pickle.dumps((job(), None))
    except MemoryError:
        pass  # Leaving this block frees the job's memory.
    except BaseException as error:
        error.add_note(f"In the worker process:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))
    return pickle.dumps((None, MemoryError()))


def _answer(outcomes: IO[bytes], number: int, pickled: bytes) -> None:
    try:
        outcome = _outcome(pickled)
        with _sending, suppress(OSError):
            send(outcomes, number, outcome)
    except BaseException:  # The bot would wait for this outcome for ever.
        traceback.print_exc()
        os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setswitchinterval(SWITCH_SECONDS)
    memory.be_killed_first()
    # Move the pipes aside. A stray print would corrupt one, and on Windows a thread that is reading
    # standard input blocks another from loading NumPy.
    jobs, outcomes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for number, pickled in received(jobs):
        threading.Thread(target=_answer, args=(outcomes, number, pickled)).start()
    os._exit(0)


if __name__ == "__main__":
    main()
