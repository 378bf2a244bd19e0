"""SimCord's clock, which starts on the first day of 2026 and stands still between timers."""

from datetime import datetime

import simcord


def move_clock(env: simcord.Env, to: datetime) -> None:
    """Move the clock forward, never back. The bot's timers fire by themselves, in real time.

    `env.advance_time` would wait for any timer that is due within five seconds, and refuse clicks meanwhile.
    """
    env.backend.advance_clock(max((to - env.now()).total_seconds(), 0))
