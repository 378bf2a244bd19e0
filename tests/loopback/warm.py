"""A bot that starts without paying for its imports, for suites and soaks that start it hundreds of times.

A parent imports the bot once and forks at each start. The child is a process of its own that has run none
of the program yet: it goes through the launcher, reads the settings, takes the lock and logs in.
"""

import gc
import importlib
import json
import os
import select
import subprocess
import sys
import threading

from tests.loopback import launch
from tests.loopback.process import ROOT, BotProcess
from tests.waiting import PATIENCE_SECONDS

_idle_parents = []  # Each ends when this process does.


class Child:
    """As much of `subprocess.Popen` as `BotProcess` uses."""

    def __init__(self, parent, request):
        parent.stdin.write(json.dumps(request).encode() + b"\n")
        self._parent, self._exit_code = parent, None
        self.pid = self._report(PATIENCE_SECONDS)

    def poll(self):
        return self.wait(0)

    def wait(self, seconds):
        if self._exit_code is None and (code := self._report(seconds)) is not None:
            self._exit_code = code
            _idle_parents.append(self._parent)
        return self._exit_code

    def send_signal(self, number):
        os.kill(self.pid, number)

    def _report(self, seconds):
        reports = self._parent.stdout
        return int(reports.readline()) if select.select([reports], [], [], seconds)[0] else None


class WarmBotProcess(BotProcess):
    def _launch(self, arguments, terminal):
        if terminal:
            return super()._launch(arguments, terminal)
        parent = _idle_parents.pop() if _idle_parents else _new_parent()
        return Child(parent, [arguments, str(self.directory), self._environment(), str(self._output)])


def _new_parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    return subprocess.Popen([sys.executable, "-m", __name__], cwd=ROOT, env=environment, **pipes)


def _fork_on_request():
    """For each line on standard input, print a child's id and then its exit code."""
    for module in ("bot.cli", "bot.cli.run", "bot.cli.doctor"):
        importlib.import_module(module)
    languages = importlib.import_module("bot.text.languages")
    for code in languages.codes():
        languages.language_for(code)
    gc.freeze()  # Or each child would copy every page by collecting garbage in it.
    threading.Thread(target=launch.die_with, args=(os.getppid(),), daemon=True).start()
    while request := sys.stdin.readline():
        if not (child := os.fork()):
            _become(*json.loads(request))
        os.write(1, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


def _become(arguments, directory, environment, output):
    os.setsid()
    os.write(1, b"%d\n" % os.getpid())  # Only now, when it has a group that can be signalled.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(output, os.O_WRONLY | os.O_APPEND), 1)
    os.dup2(1, 2)
    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    launch.main()


if __name__ == "__main__":
    _fork_on_request()
