"""SimCord in real time.

SimCord is made for tests. Its clock stands still between timers, it takes one operation at a time, each
operation waits out every timer that is due within five seconds, and it gives up on work that takes longer.
A visitor's tap must wait for none of that. This overrides private methods of SimCord's.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import discord
import simcord
from simcord._settlement import _run_due_virtual_callbacks

TICK_SECONDS = 0.02
PATIENCE_SECONDS = 600
# A stall is made up in steps, so that the bot can still answer within Discord's three seconds.
LONGEST_STEP = timedelta(seconds=0.1)
LONGEST_STALL = timedelta(minutes=1)  # After a longer one, such as a laptop's sleep, the clock jumps.


def move_clock(env: simcord.Env, to: datetime) -> None:
    """Move the clock forward, never back, and wait for nothing."""
    env.backend.advance_clock(max((to - env.now()).total_seconds(), 0))


class _RealTimeEnv(simcord.Env):
    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = datetime.now(UTC)
            move_clock(self, now if now - self.now() > LONGEST_STALL else min(now, self.now() + LONGEST_STEP))
            deadline = asyncio.get_running_loop().time() + TICK_SECONDS
            _run_due_virtual_callbacks(self._settlement_state(), deadline)

    def _schedule_timer(self, *_: Any, **__: Any) -> None:
        """`keep_time` runs the timers, so no operation waits for one."""

    def _begin_operation(self, label: str) -> None:
        """Operations may overlap, as they do on Discord."""

    async def _settle_internal(self, *, dispatch: str | None = None, **_: Any) -> None:
        """Ignore the caller's time limit, which at the start is always five seconds."""
        await super()._settle_internal(timeout=PATIENCE_SECONDS, idle=TICK_SECONDS, dispatch=dispatch)


@asynccontextmanager
async def run_in_real_time(bot: discord.Client) -> AsyncIterator[simcord.Env]:
    """Use it in the place of `simcord.run`."""
    env = _RealTimeEnv(bot, settle_timeout=PATIENCE_SECONDS)
    move_clock(env, datetime.now(UTC))
    keeping_time = asyncio.create_task(env.keep_time())
    try:
        await env.start()
        with env.time_context():
            try:
                yield env
            finally:
                await env.shutdown()
    finally:
        keeping_time.cancel()
