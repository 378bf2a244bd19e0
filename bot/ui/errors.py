"""What Discord's errors mean."""

import aiohttp
import discord

# discord.py lets network errors through as they are.
NETWORK_TROUBLE = (aiohttp.ClientError, ConnectionError, TimeoutError)
DISCORD_TROUBLE = (discord.HTTPException, *NETWORK_TROUBLE)

UNKNOWN_CHANNEL, UNKNOWN_MEMBER, UNKNOWN_MESSAGE = 10003, 10007, 10008
UNKNOWN_ROLE, UNKNOWN_USER = 10011, 10013
THREAD_ARCHIVED = 50083
ALREADY_ACKNOWLEDGED, MISSING_PERMISSION, INVALID_PAYLOAD = 40060, 50013, 50035


def code_of(trouble: BaseException | None) -> int | None:
    return trouble.code if isinstance(trouble, discord.HTTPException) else None


def is_final(trouble: Exception) -> bool:
    """Whether the same request would be refused again: no permission, no channel, a locked thread."""
    return isinstance(trouble, discord.HTTPException) and trouble.status < 500 and trouble.status != 429


def may_have_landed(trouble: Exception) -> bool:
    return code_of(trouble) == ALREADY_ACKNOWLEDGED or not is_final(trouble)
