"""What Discord's errors mean."""

import aiohttp
import discord

# discord.py lets network errors through as they are.
NETWORK_ERRORS = (aiohttp.ClientError, ConnectionError, TimeoutError)
DISCORD_ERRORS = (discord.HTTPException, *NETWORK_ERRORS)

UNKNOWN_CHANNEL, UNKNOWN_MEMBER, UNKNOWN_MESSAGE = 10003, 10007, 10008
UNKNOWN_ROLE, UNKNOWN_USER = 10011, 10013
THREAD_ARCHIVED = 50083
ALREADY_ACKNOWLEDGED, MISSING_PERMISSION, INVALID_PAYLOAD = 40060, 50013, 50035


def code_of(error: BaseException | None) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


def is_final(error: Exception) -> bool:
    """Whether a retry would fail too: no permission, no channel, a locked thread."""
    return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429


def may_have_landed(error: Exception) -> bool:
    return code_of(error) == ALREADY_ACKNOWLEDGED or not is_final(error)
