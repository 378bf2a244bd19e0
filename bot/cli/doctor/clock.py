"""How far this machine's clock is from the `Date` of Discord's responses."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import aiohttp
from babel.dates import format_timedelta

from bot.cli.doctor.findings import Finding, warning, well
from bot.ui.clock import TOLERANCE_SECONDS


class ClockCheck:
    def __init__(self) -> None:
        self._seconds_ahead: list[float] = []
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_end.append(self._compare)

    async def _compare(self, _session: object, _context: object, end: aiohttp.TraceRequestEndParams) -> None:
        with suppress(KeyError, ValueError):  # A proxy's error page may have no date.
            date = parsedate_to_datetime(end.response.headers["Date"])
            self._seconds_ahead.append(time.time() - date.timestamp())

    def findings(self) -> list[Finding]:
        if not self._seconds_ahead:
            return []
        ahead = min(self._seconds_ahead)  # from the response that was delayed least
        if abs(ahead) <= TOLERANCE_SECONDS:
            return [well("Clock", f"this machine's is within {TOLERANCE_SECONDS} seconds of Discord's.")]
        text = (
            f"this machine's is {format_timedelta(round(abs(ahead)), threshold=2, locale='en')} "
            f"{'ahead of' if ahead > 0 else 'behind'} Discord's. The bot goes by Discord's time, so play is "
            "not affected. To fix the clock, turn on automatic time in the system's settings "
            "(on Linux: `sudo timedatectl set-ntp true`)."
        )
        return [warning("Clock", text)]
