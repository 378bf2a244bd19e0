"""A bot that restarts without paying for its imports again, for runs of hundreds of restarts.

A parent imports the entry point once and forks at each start. The child is a process of its own that has
run none of the program yet: it reads the settings, takes the lock, opens the database and logs in.
"""

import os
import pkgutil
import select
import subprocess
import sys

from tests.loopback.process import BotProcess


def fork_on_request():
    """The parent. For each line on standard input, it prints a child's id and then its exit code."""
    entry_point = pkgutil.resolve_name(sys.argv.pop(1))
    while os.read(0, 1):
        if not (child := os.fork()):
            os.setsid()
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(2, 1)
            return entry_point()
        os.write(1, b"%d\n" % child)
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    return 0


class Child:
    """As much of `subprocess.Popen` as `BotProcess` uses."""

    def __init__(self, parent):
        parent.stdin.write(b"\n")
        self._reports, self._exit_code = parent.stdout, None
        self.pid = self._report(120)

    def poll(self):
        return self.wait(0)

    def wait(self, seconds):
        if self._exit_code is None:
            self._exit_code = self._report(seconds)
        return self._exit_code

    def send_signal(self, number):
        os.kill(self.pid, number)

    def _report(self, seconds):
        return int(self._reports.readline()) if select.select([self._reports], [], [], seconds)[0] else None


class WarmBotProcess(BotProcess):
    """Its arguments and environment are those of its first start."""

    _parent = None

    async def __aexit__(self, *exception):
        try:
            await super().__aexit__(*exception)
        finally:
            if self._parent:
                with self._parent:
                    self._parent.kill()

    def _launch(self, arguments, **options):
        if self._parent is None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
            self._parent = super()._launch([f"{__name__}:fork_on_request", *arguments], **options | pipes)
        return Child(self._parent)
