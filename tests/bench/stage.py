"""A bot on the loopback Discord, with players who keep its tables busy."""

import asyncio
import gc
import math
import random
import re
import shutil
import tempfile
import time
from collections import deque
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from unittest.mock import patch

from bot.engine.cards import VALUE, total
from tests.bench.seed import SERVER
from tests.loopback.process import BotProcess
from tests.loopback.server import Loopback

REAL, FLOOR, USUAL = "bot.cli:main", "tests.bench.floor:main", "tests.bench.usual:main"
DURABLE = "tests.bench.durable:main"


def with_id(snowflake):
    """Guilds and members made inside take this id, to match a seeded database."""
    return patch("tests.loopback.world.snowflake", return_value=snowflake)


@contextmanager
def no_collections():
    """The harness's own garbage collector would pause for longer than the answers that it times."""
    gc.collect()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Player:
    """Alone at a table, playing by the usual rules of thumb, which leave the chart now and then."""

    def __init__(self, guild, number):
        self.member, self.channel = guild.member(f"Player {number}"), guild.channel()
        self.table = None

    async def sit(self):
        self.table = (await (await self.member.slash(self.channel, "blackjack", bet="1")).settled()).message
        if "Deal" in self.table.buttons:
            await self.click("Deal")

    async def click(self, label=None):
        answer = await self.member.click(self.table, label or self._choose()).settled()
        if answer.missed or not self._was_played(answer):
            raise RuntimeError(f"A click was not played: {answer!r}")
        return answer

    def _was_played(self, answer):
        return not answer.private

    def _choose(self):
        buttons = self.table.buttons
        for label in ("Same bet", "No insurance"):
            if label in buttons:
                return label
        upcard, *hand = re.findall(r"card_(\w\w):", self.table.text) or ["Ts", "Ts", "Ts"]
        (points, soft), is_weak = total(tuple(hand)), 2 <= VALUE[upcard] <= 6
        if "Double" in buttons and (is_weak or points == 11):
            return "Double"
        return "Hit" if points < (18 if soft else 12 if is_weak else 17) else "Stand"


class SoloPlayer(Player):
    """At a private table, in a channel that others may share."""

    def __init__(self, guild, number, channel):
        super().__init__(guild, number)
        self.channel = channel

    async def sit(self):
        self.table = (await (await self.member.slash(self.channel, "solo", bet="1")).settled()).message

    def _was_played(self, answer):
        return answer.message is self.table


class Stage:
    def __init__(self, discord, bot, guild):
        self.discord, self.bot, self.guild = discord, bot, guild
        self.players = []

    async def seat(self, tables, kind=Player):
        """Add tables until there are this many."""
        while len(self.players) < tables:
            numbers = range(len(self.players), min(len(self.players) + 100, tables))
            newcomers = [kind(self.guild, number) for number in numbers]
            await asyncio.gather(*(player.sit() for player in newcomers))
            self.players += newcomers

    def take_rate_limit_hits(self):
        """Count the 429s as a figure, so that `open_stage` does not take them for a failure."""
        violations, before = self.discord.violations, len(self.discord.violations)
        violations[:] = [each for each in violations if each.status != 429]
        return before - len(violations)

    async def rush(self, clicks, at_once=200):
        """Go round the tables as fast as answers come. Gives (clicks a second, CPU seconds a click)."""
        waiting, left = deque(self.players), iter(range(clicks))

        async def keep_clicking():
            for _ in left:
                player = waiting.popleft()
                await player.click()
                waiting.append(player)

        with no_collections():
            cpu, start = self.bot.cpu_seconds, time.monotonic()
            await asyncio.gather(*(keep_clicking() for _ in range(at_once)))
            return clicks / (time.monotonic() - start), (self.bot.cpu_seconds - cpu) / clicks

    async def stream(self, rate, seconds=math.inf, until=lambda: False):
        """Click at random moments whether or not earlier clicks are answered. Gives each one's seconds."""
        waiting, times, rng = deque(self.players), [], random.Random(1)

        async def click(player):
            times.append((await player.click()).settled_seconds)
            waiting.append(player)

        with no_collections():
            async with asyncio.TaskGroup() as clicks:
                due = start = time.monotonic()
                while (due := due + rng.expovariate(rate)) < start + seconds and not until():
                    await asyncio.sleep(due - time.monotonic())
                    while not waiting:  # Every table is waiting for an answer, which the times will show.
                        await asyncio.sleep(0.001)
                    clicks.create_task(click(waiting.popleft()))
        return times


@asynccontextmanager
async def open_stage(entry_point=REAL, *, table=None, database=None, tables=200, env=None):
    """`table` is the baselines' message; `database` is a seeded file, which is copied."""
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        env = {"BLACKJACK_DATABASE": Path(folder, "bench.db"), "BLACKJACK_BACKUPS": 0} | (env or {})
        if "BLACKJACK_DATABASE_URL" in env:
            del env["BLACKJACK_DATABASE"]
        if database:
            shutil.copy(database, env["BLACKJACK_DATABASE"])
        if table:
            env["BENCH_TABLE"] = Path(folder, "table.json")
            env["BENCH_TABLE"].write_bytes(table)
        async with Loopback(record=False) as discord, BotProcess(discord, entry_point, env=env) as bot:
            with with_id(SERVER):
                guild = discord.guild()
            await bot.start()
            if entry_point == REAL:
                await discord.until(
                    lambda: "pictures are ready" in bot.output and "Dealing" in bot.output, 60
                )
            stage = Stage(discord, bot, guild)
            await stage.seat(tables)
            yield stage
            if discord.violations or discord.missed:
                raise RuntimeError(f"{discord.missed} missed deadlines; violations: {discord.violations[:3]}")
