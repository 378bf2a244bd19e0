"""The memory of all the bot's processes for one small server, beside bare discord.py in the same run."""

import asyncio

from bot.runtime.worker_process import IDLE_SECONDS
from tests.bench.stage import FLOOR, open_stage
from tests.hosting.day import spend_a_day


async def footprint():
    # One after the other, since processes that run together share the pages of their libraries.
    async with open_stage(FLOOR, tables=1) as stage:
        bare = stage.bot.pss_bytes
    async with open_stage(tables=0) as stage:
        at_start = peak = stage.bot.pss_bytes
        day = asyncio.create_task(spend_a_day(stage.guild))
        while not day.done():
            peak = max(peak, stage.bot.pss_bytes)
            await asyncio.sleep(0.02)
        await day
        await stage.discord.until(lambda: not stage.bot.workers, 2 * IDLE_SECONDS)
        at_rest = stage.bot.pss_bytes
    return {
        "bare_mb": bare / 1e6,
        "start_mb": at_start / 1e6,
        "peak_mb": peak / 1e6,
        "rest_mb": at_rest / 1e6,
        "peak_to_bare": peak / bare,
        "rest_to_bare": max(at_start, at_rest) / bare,
    }
