"""Retrying a request to Discord until it succeeds."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import chain, repeat

from bot.text.refusal import Refusal
from bot.ui.errors import DISCORD_ERRORS

RETRY_SECONDS = (15, 60, 300)  # The last delay repeats for ever.


async def retry_forever(
    attempt: Callable[[], Awaitable[object]], on_failure: Callable[[Exception, float], None]
) -> None:
    """`on_failure` gets the error, and the seconds until the next try."""
    for wait_seconds in chain(RETRY_SECONDS, repeat(RETRY_SECONDS[-1])):
        try:
            await attempt()
        except (*DISCORD_ERRORS, Refusal) as error:  # A worker refuses a job while memory is short.
            on_failure(error, wait_seconds)
            await asyncio.sleep(wait_seconds)
        else:
            return
