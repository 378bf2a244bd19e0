"""The bot's one source of time, which is Discord's.

A machine's own clock can be weeks out, as after a Raspberry Pi's boot, and trusting it would end seasons and
erase servers. Discord sends the time with every response, and the bot logs in before any job runs. Between
responses the time is counted on the monotonic clock, which nothing sets.
"""

import logging
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime

import aiohttp
import discord

log = logging.getLogger(__name__)

TOLERANCE_SECONDS = 5  # A `Date` has whole seconds, and takes a moment to arrive.


def time_of(snowflake: int) -> float:
    """When Discord made this id, in Unix seconds. discord.py's way, through a `datetime`, is much slower."""
    return ((snowflake >> 22) + discord.utils.DISCORD_EPOCH) / 1000


class DiscordClock:
    """Call it for the time in Unix seconds. Until Discord first answers, it gives the machine's."""

    def __init__(self) -> None:
        self.on_corrected: Callable[[], None] = lambda: None
        self._offset: float | None = None  # from the monotonic clock
        self._last_date = ""

    def __call__(self) -> float:
        if self._offset is None:
            return discord.utils.utcnow().timestamp()
        return time.monotonic() + self._offset

    def response_watcher(self) -> aiohttp.TraceConfig:
        """A trace that reads each response's `Date`, for discord.py's `http_trace`."""
        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(self._on_response)
        return trace

    def check_against(self, interaction: discord.Interaction) -> None:
        sent_at = time_of(interaction.id)
        error = self() - sent_at
        # An interaction that seems old may only have been delivered late, so prefer a response's `Date`.
        if error < -TOLERANCE_SECONDS or (error > TOLERANCE_SECONDS and not self._last_date):
            self._correct(sent_at)

    async def _on_response(self, _: object, __: object, ended: aiohttp.TraceRequestEndParams) -> None:
        date = ended.response.headers.get("Date")
        if not date or date == self._last_date:
            return
        self._last_date, sent_at = date, parsedate_to_datetime(date).timestamp()
        if abs(self() - sent_at) > TOLERANCE_SECONDS:
            self._correct(sent_at)
        elif self._offset is None:
            self._offset = self() - time.monotonic()

    def _correct(self, now: float) -> None:
        log.warning("The clock was %+d seconds from Discord's, which the bot goes by.", self() - now)
        self._offset = now - time.monotonic()
        self.on_corrected()
