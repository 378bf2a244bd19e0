"""A click's CPU beside the latest release's, and the first start on a database of the first release's."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import harmonic_mean

from tests.bench.measures import LARGE, warm_up
from tests.bench.seed import CACHE
from tests.bench.stage import open_stage
from tests.loopback.process import BotProcess
from tests.loopback.server import Loopback
from tests.upgrade import first_release

LATEST = "6335a46"  # 0.1.0
TURNS, CLICKS_A_TURN = 20, 1000
PATIENCE_SECONDS = 1800


def folder_of(commit):
    folder = CACHE / commit
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            unpacked = Path(scratch, "unpacked")
            unpacked.mkdir()
            first_release.unpack(unpacked, commit)
            unpacked.rename(folder)
    return folder


def _environment(commit):
    return {"PYTHONPATH": first_release.python_path(folder_of(commit))}


def _printed_by(commit, code):
    """It runs in an empty folder, as the bots do, so that PYTHONPATH decides what is imported."""
    with tempfile.TemporaryDirectory() as folder:
        command, environment = [sys.executable, "-c", code], os.environ | _environment(commit)
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def seeded_by_the_first_release():
    script = str(folder_of(first_release.COMMIT) / "tests" / "bench" / "seed.py")
    code = f"import runpy; print(runpy.run_path({script!r})['seeded']{LARGE})"
    return Path(_printed_by(first_release.COMMIT, code))


async def click_cpu():
    """Both run in today's venv, against the same loopback code, so only the bot's own code differs."""
    imported = Path(_printed_by(LATEST, "import bot; print(bot.__file__)"))
    if not imported.is_relative_to(folder_of(LATEST)):
        raise RuntimeError(f"The baseline would run {imported}, which is not the release.")

    async with open_stage(env=_environment(LATEST)) as released, open_stage() as today:
        seconds, own_seconds, rates = Counter(), Counter(), {released: [], today: []}
        order = [released, today]
        for stage in order:
            await warm_up(stage)
        for _ in range(TURNS):
            for stage in order:
                before = stage.bot.own_cpu_seconds
                rate, cpu_seconds = await _take_a_turn(stage)
                own_seconds[stage] += stage.bot.own_cpu_seconds - before
                seconds[stage] += cpu_seconds
                rates[stage].append(rate)
            order.reverse()
    return {
        "release_cpu_us": seconds[released] / (TURNS * CLICKS_A_TURN) * 1e6,
        "today_cpu_us": seconds[today] / (TURNS * CLICKS_A_TURN) * 1e6,
        "cpu_to_release": seconds[today] / seconds[released],
        "cpu_without_worker_to_release": own_seconds[today] / own_seconds[released],
        "release_rate": harmonic_mean(rates[released]),
        "today_rate": harmonic_mean(rates[today]),
        "rate_to_release": harmonic_mean(rates[today]) / harmonic_mean(rates[released]),
    }


async def _take_a_turn(stage):
    """(clicks a second, CPU seconds). The CPU includes the grading, which /history waits for."""
    before, player = stage.bot.cpu_seconds, stage.players[0]
    rate, _ = await stage.rush(CLICKS_A_TURN)
    await player.member.slash(player.channel, "history").settled(60)
    return rate, stage.bot.cpu_seconds - before


async def migration():
    """From the command to "Dealing", with the default settings, and then the same with nothing to migrate."""
    original = seeded_by_the_first_release()
    async with Loopback(record=False) as discord, BotProcess(discord) as bot:
        discord.guild()
        copy_seconds = _copy(original, bot.database)
        size = _bytes_in(bot.directory)
        first_seconds, most_bytes, most_memory = await _start(bot)
        await bot.terminate(PATIENCE_SECONDS)
        growth = bot.database.stat().st_size - size
        second_seconds, _, _ = await _start(bot)
        await bot.terminate(PATIENCE_SECONDS)
        async with BotProcess(discord, argv=["audit"], env={"BLACKJACK_DATABASE": bot.database}) as audit:
            audit.spawn()
            if await audit.wait(PATIENCE_SECONDS):
                raise RuntimeError("The migrated database fails its audit.")
    return {
        "database_mb": size / 1e6,
        "plain_copy_seconds": copy_seconds,
        "first_start_seconds": first_seconds,
        "second_start_seconds": second_seconds,
        "first_to_second_start": first_seconds / second_seconds,
        "extra_disk_mb": (most_bytes - size) / 1e6,
        "extra_disk_to_database": (most_bytes - size) / size,
        "database_growth_mb": growth / 1e6,
        "first_start_memory_mb": most_memory / 1e6,
    }


def _copy(source, target):
    """The seconds that it takes to copy and sync the file, which say how fast this disk is."""
    start = time.monotonic()
    shutil.copyfile(source, target)
    with target.open("ab") as file:
        os.fsync(file.fileno())
    return time.monotonic() - start


async def _start(bot):
    """The seconds until it deals, and the most bytes of disk and of memory that it used meanwhile."""
    starts, disk, memory = bot.output.count("Dealing."), 0, 0
    bot.spawn()
    async with asyncio.timeout(PATIENCE_SECONDS):
        while bot.output.count("Dealing.") == starts:
            if bot.exit_code is not None:
                raise RuntimeError(f"The bot exited with {bot.exit_code} before it dealt.")
            disk, memory = max(disk, _bytes_in(bot.directory)), max(memory, bot.rss_bytes)
            await asyncio.sleep(0.02)
    return time.monotonic() - bot.started_at, disk, memory


def _bytes_in(folder):
    total = 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # The bot renames and deletes files meanwhile.
            total += path.stat().st_size
    return total
