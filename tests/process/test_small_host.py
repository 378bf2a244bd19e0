"""What keeps the bot small: which process loads what, and workers that end."""

import sys

import psutil
import pytest

from tests.hosting.day import balances_file, done, spend_a_day
from tests.loopback.process import BotProcess


def libraries_of(process):
    return " ".join(each.path for each in process.memory_maps())


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the memory maps of processes.")
async def test_numpy_and_pillow_stay_in_the_one_worker_and_discord_stays_out_of_it(house):
    """Import them with `from bot.lazy import np`, and give a worker no function from `cogs`."""
    del house.discord.emojis["card_As"]
    async with BotProcess(house.discord, house.bot.entry_point) as bot:
        await bot.start()
        await house.until(lambda: "pictures are ready" in bot.output and not bot.workers)
        await spend_a_day(house.guild, clicks=4, players=1)

        (worker,) = bot.workers
        in_main, in_worker = libraries_of(psutil.Process(worker.ppid())), libraries_of(worker)
        for library in ("/numpy/", "/PIL/"):
            assert library in in_worker and library not in in_main
        assert "/pydantic_core/" not in in_main
        assert "/multidict/" in in_main and "/multidict/" not in in_worker  # discord.py's aiohttp loads it.


@pytest.mark.worker_processes
async def test_a_worker_ends_when_idle_and_another_takes_the_next_job(house):
    (house.bot.directory / "brief-workers").touch()
    await house.start()
    for command, options in (("export", {}), ("import", {"file": balances_file(3)}), ("export", {})):
        await done(house.admin.slash(house.channel, f"casino {command}", **options))
        await house.until(lambda: not house.bot.workers)
    assert "died" not in house.bot.output
