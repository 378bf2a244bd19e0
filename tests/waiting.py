"""Tests wait for a state, never for a length of time."""

import asyncio

# The one limit on a wait in real time. Only a test that is failing waits this long.
PATIENCE_SECONDS = 120


async def until(condition):
    """Return the condition's first true value."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value
