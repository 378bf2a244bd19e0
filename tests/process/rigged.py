"""`blackjack-dealer` as the launcher's entry point, with the few things that no setting can change.

Its waits for guilds and between tries at an edit are shorter. Files in the working directory rig
it, the first of them even while it runs:

- `cards`: put on top of each new shoe. Without it, shuffles are real.
- `migration.sql`: one more migration after the real ones.
- `worker-threads`: workers are threads, which saves a process's imports.
- `busy-workers`: the house edge takes ten minutes, and `computing` appears once it has begun.
- `slow-backups`: the same for a backup.
- `brief-workers`: an idle worker process ends at once. Without it, one stays for ten minutes.
- `greeting`: the bot greets a server that it joins. Without it, a test's channel starts empty.
- `impatient`: short waits for, and between, the tries at syncing commands and uploading cards, and for
  a PostgreSQL that is out of reach.
- `always-late`: an answer that is not ready at once is deferred.
- `leaky-bug`: `/history` fails with an error that quotes the file's text.
- `real-times`: on PostgreSQL, the real waits for a silent owner and between identifies.
- `silent-seconds`: otherwise, how long an owner may be silent. Without it, a slow machine loses no lock.
- `slow-identifies`: three seconds between them.
- `clock-error`: the seconds by which the machine's clock is ahead. It is read even while the bot runs.
- `planted-bugs`: the names of some of those in `planted.py`.
"""

import asyncio
import os
import time
from datetime import UTC, datetime
from pathlib import Path

import discord

from bot import app, cli
from bot.app import BlackjackBot
from bot.cli import run
from bot.engine.shoe import fair_shuffle
from bot.features.records import stats
from bot.runtime import worker_process
from bot.runtime.workers import Worker
from bot.store.sqlite import backups, schema
from bot.ui import cards, commands, discord_internals, reply, retrying
from bot.ui.screens import screen
from bot.ui.translation import CommandTranslator
from cogs.admin import greeting
from cogs.coach import rules as coach
from tests.process import planted
from tests.shoes import fixed
from tests.waiting import PATIENCE_SECONDS

ENTRY_POINT = f"{__name__}:main"


def shuffle(secret, salt, decks):
    cards = Path("cards")
    return (fixed(cards.read_text()) if cards.exists() else fair_shuffle)(secret, salt, decks)


def compute_for_long(*_):
    Path("computing").touch()
    time.sleep(600)


class HastyBot(BlackjackBot):
    def __init__(self, settings, *, processes):
        super().__init__(settings, shuffle, processes=processes and not Path("worker-threads").exists())

    async def setup_hook(self):
        self._connection.guild_ready_timeout = 0.05  # discord.py waits two seconds for more guilds.
        await super().setup_hook()


def hurry_postgres():
    from bot.store.postgres import engine, locks, pool

    pool.TICK_SECONDS, engine.STANDBY_RETRY_SECONDS, engine.IDENTIFY_SECONDS = 0.05, 0.05, 0.3
    locks.SILENT_SECONDS = float(given.read_text()) if (given := Path("silent-seconds")).exists() else 600
    pool.LONGEST_SILENCE_SECONDS = locks.SILENT_SECONDS
    engine.LONGEST_CUT_OFF_SECONDS, run.RETRY_SECONDS = 0.2 if Path("impatient").exists() else 600, 0.05
    if Path("slow-identifies").exists():
        engine.IDENTIFY_SECONDS = 3
    cards.LOOK_AGAIN_SECONDS = 0.1


def misset_the_clock(error):
    real_time = time.time
    time.time = lambda: real_time() + float(error.read_text() or 0)
    discord.utils.utcnow = lambda: datetime.fromtimestamp(time.time(), UTC)


def main():
    if (error := Path("clock-error")).exists():
        misset_the_clock(error)
    run.BlackjackBot = HastyBot
    app.CommandTranslator = lambda _: CommandTranslator(Worker())  # This saves starting a process.
    worker_process.NICENESS = 0  # At its usual priority, a worker on a busy machine gets almost no time.
    screen.RETRY_SECONDS = [seconds / 20 for seconds in screen.RETRY_SECONDS]
    if Path("impatient").exists():
        retrying.RETRY_SECONDS, commands.LONGEST_SYNC_WAIT_SECONDS = (0.01, 0.02), 0.5
        discord_internals.REQUEST_SECONDS = 1
    if Path("always-late").exists():
        reply.DEFER_AFTER_SECONDS = 0
    if (extra := Path("migration.sql")).exists():
        scripts = [*schema.migrations(), *extra.read_text().split("-- next")]
        schema.migrations = lambda: scripts
    worker_process.IDLE_SECONDS = 0 if Path("brief-workers").exists() else 600
    if not Path("greeting").exists():
        greeting.greet = lambda *_: asyncio.sleep(0)
    if Path("busy-workers").exists():
        coach.house_edge = compute_for_long
    if (leak := Path("leaky-bug")).exists():
        stats.past_rounds = lambda *_: {}[leak.read_text()]
    if (bugs := Path("planted-bugs")).exists():
        for name in bugs.read_text().split():
            (planted.BUGS | planted.OWNERS_BUGS)[name]()
    if "BLACKJACK_DATABASE_URL" in os.environ and not Path("real-times").exists():
        hurry_postgres()
    # Long enough that a slow machine still stops in good order, so that tests can tell when it did not.
    run.LONGEST_STOP_SECONDS = PATIENCE_SECONDS / 2
    if Path("slow-backups").exists():
        backups.save, run.LONGEST_STOP_SECONDS = compute_for_long, 0.2
    cli.main()
