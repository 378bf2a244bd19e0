"""SimCord with a clock that the machine's speed cannot move.

SimCord rings the bot's timers in real time as well, waits out those that are due within five seconds, and
gives up on any work that takes longer than that. On a busy machine a turn can therefore time out in the
middle of a test, or a start be taken for a hang. Here the clock jumps to the timers that SimCord would have
waited out, and only `advance_time` reaches the others. This overrides private methods of SimCord's.
"""

from contextlib import contextmanager
from unittest.mock import patch

import simcord

from tests.waiting import PATIENCE_SECONDS

SOON_SECONDS = 5
POLL_SECONDS = 0.005  # SimCord's 0.05 is longer than most clicks take.


class VirtualTimeEnv(simcord.Env):
    def __init__(self, bot, **options):
        super().__init__(bot, settle_timeout=PATIENCE_SECONDS, **options)
        self._short_timers = []

    def _schedule_timer(self, record, callback, args, schedule_context):
        if record.when < self._virtual_time + SOON_SECONDS:
            self._short_timers.append(record)

    async def _settle_internal(self, *, timeout=None, idle=None, dispatch=None, _deadline=None):
        horizon = self._virtual_time + SOON_SECONDS
        await super()._settle_internal(idle=POLL_SECONDS, dispatch=dispatch)
        while not self._advancing and (due := self._next_short_timer()) < horizon:
            await self._advance_to(due, self._loop.time() + self.settle_timeout)

    def _next_short_timer(self):
        self._short_timers = [
            timer
            for timer in self._short_timers
            if timer.when > self._virtual_time and not timer.handle.cancelled()
        ]
        return min((timer.when for timer in self._short_timers), default=float("inf"))


@contextmanager
def virtual_time():
    """Within this context, `simcord.run` uses the clock above."""
    with (
        patch("simcord.env.Env", VirtualTimeEnv),
        patch("bot.store.database.GIVE_WAY_SECONDS", 0),  # These pauses go by the real clock.
        # PostgreSQL's watch calls this each real second, and SimCord would not wait for its commits.
        patch("bot.store.database.Database._check", lambda database: None),
    ):
        yield
