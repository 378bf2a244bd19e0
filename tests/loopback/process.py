"""A bot as its own process, connected to a loopback Discord. POSIX only, for its signals."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.waiting import PATIENCE_SECONDS

ROOT = Path(__file__).resolve().parents[2]


def as_variable(database):
    return {"BLACKJACK_DATABASE" if isinstance(database, Path) else "BLACKJACK_DATABASE_URL": database}


class BotProcess:
    """Use it with `async with`. After a stop, `start()` runs it again on the same directory and database.

    `env` adds to the environment or overrides it, and a value of None removes a variable.
    """

    python = sys.executable

    def __init__(self, discord, entry_point="bot.cli:main", argv=("run",), *, env=None):
        self.discord, self.entry_point, self.argv = discord, entry_point, argv
        self.env = dict(env or {})
        self.started_at = self.ready_at = None  # Both are time.monotonic().
        self._process = self._group = None

    async def __aenter__(self):
        self._temporary = tempfile.TemporaryDirectory(prefix="blackjack-")
        self.directory = Path(self._temporary.name)
        # A file, because a pipe that nobody reads would fill and stall the bot.
        self._output = self.directory / "output.log"
        self._output.touch()
        return self

    async def __aexit__(self, exception_type, exception, traceback):
        try:
            self._reap()
            if exception is not None:
                exception.add_note(f"The bot's output ended:\n{self.output[-4000:]}")
        finally:
            self._temporary.cleanup()

    @property
    def database(self):
        """A path, or a PostgreSQL URL."""
        path = Path(self.env.get("BLACKJACK_DATABASE") or self.directory / "blackjack.db")
        return self.env.get("BLACKJACK_DATABASE_URL") or path

    @property
    def output(self):
        """Standard output and error together, from every start so far."""
        return self._output.read_text(errors="replace")

    @property
    def exit_code(self):
        """None while it runs, and minus the signal's number if one ended it."""
        return self._process.poll()

    @property
    def cpu_seconds(self):
        """Used since this start, by the running bot and its worker processes."""
        bot = psutil.Process(self._process.pid)
        seconds = 0
        for process in (bot, *bot.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                used = process.cpu_times()
                seconds += used.user + used.system + used.children_user + used.children_system
        return seconds

    @property
    def own_cpu_seconds(self):
        """Of the main process alone."""
        used = psutil.Process(self._process.pid).cpu_times()
        return used.user + used.system

    @property
    def rss_bytes(self):
        """Of the main process alone."""
        return psutil.Process(self._process.pid).memory_info().rss

    @property
    def pss_bytes(self):
        """The proportional set size of the bot and its workers: a shared page counts once. Linux only."""
        total = 0
        for process in (psutil.Process(self._process.pid), *self.workers):
            with contextlib.suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total

    @property
    def workers(self):
        """The running bot's own child processes."""
        return psutil.Process(self._process.pid).children(recursive=True)

    @property
    def listening_on(self):
        connections = psutil.Process(self._process.pid).net_connections()
        return [tuple(each.laddr) for each in connections if each.status == psutil.CONN_LISTEN]

    def spawn(self, terminal=None):
        """Start it without waiting: for a run that should fail, or be killed on its way up.

        Given a `terminal`, the descriptor of a pty, it reads and writes there.
        """
        if self._process and self.exit_code is None:
            raise RuntimeError("The bot is already running.")
        self._reap()
        self.started_at, self.ready_at = time.monotonic(), None
        self._process = self._launch([str(self.discord.port), self.entry_point, *self.argv], terminal)
        self._group = self._process.pid

    async def start(self, seconds=PATIENCE_SECONDS):
        """Start it, wait until every shard has been sent READY, and return when the last one was."""
        self.spawn()
        gateway = self.discord.gateway

        def every_shard_is_ready():
            if self.exit_code is not None:
                raise RuntimeError(f"The bot exited with {self.exit_code} before it was ready.")
            return sum(at > self.started_at for at in gateway.ready_at.values()) == gateway.shards

        await self.discord.until(every_shard_is_ready, seconds)
        self.ready_at = max(gateway.ready_at.values())
        return self.ready_at

    async def wait(self, seconds=PATIENCE_SECONDS):
        """Wait for it to exit, and return its exit code."""
        await self.discord.until(lambda: self.exit_code is not None, seconds)
        self._reap()
        return self.exit_code

    async def signal_and_watch(self, signal_number, *, whole_group=False, seconds=PATIENCE_SECONDS):
        """Return its exit code once its workers have gone too, by themselves.

        A terminal and systemd signal the whole group.
        """
        if whole_group:
            os.killpg(self._group, signal_number)
        else:
            self._process.send_signal(signal_number)
        await self.discord.until(lambda: self.exit_code is not None, seconds)
        await self.discord.until(lambda: not any(map(self._is_ours, psutil.pids())), seconds)
        return await self.wait()

    def signal(self, signal_number):
        self._process.send_signal(signal_number)

    async def kill(self):
        return await self._stop(signal.SIGKILL, PATIENCE_SECONDS)

    async def terminate(self, seconds=PATIENCE_SECONDS):
        return await self._stop(signal.SIGTERM, seconds)

    async def interrupt(self, seconds=PATIENCE_SECONDS):
        return await self._stop(signal.SIGINT, seconds)

    async def _stop(self, signal_number, seconds):
        self._process.send_signal(signal_number)
        return await self.wait(seconds)

    def _launch(self, arguments, terminal):
        with self._output.open("ab") as output:
            return subprocess.Popen(
                [self.python, "-m", "tests.loopback.launch", *arguments],
                cwd=self.directory,
                env=self._environment(),
                stdin=terminal or subprocess.DEVNULL,
                stdout=terminal or output,
                stderr=terminal or output,
                start_new_session=True,
            )

    def _is_ours(self, pid):
        try:
            return os.getpgid(pid) == self._group and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except (OSError, psutil.NoSuchProcess):
            return False

    def _reap(self):
        """End the bot's process group, so that no worker outlives it. Once, as ids are reused."""
        if self._group is not None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._group, signal.SIGKILL)
            self._group = None
            self._process.wait(PATIENCE_SECONDS)

    def _environment(self):
        # The developer's own settings, above all a real token or database, must not reach a test.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(("BLACKJACK_", "DISCORD_"))
        }
        ours = {
            "DISCORD_TOKEN": self.discord.token,
            **as_variable(self.database),
            "PYTHONPATH": ROOT,
            "PYTHONUNBUFFERED": 1,
        }
        return {
            name: str(value) for name, value in (inherited | ours | self.env).items() if value is not None
        }
