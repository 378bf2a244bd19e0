"""Discord's vocabulary: ids, times, flags, replies and errors."""

import itertools
import time
from datetime import UTC, datetime

import msgspec
from aiohttp import web

API = "/api/v10"
DISCORD_EPOCH_MS = 1_420_070_400_000

# Interaction types.
COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
# Message flags.
EPHEMERAL, LOADING, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 15
# Component types.
ROW, BUTTON, SELECT, TEXT_INPUT, TEXT_DISPLAY, CONTAINER, LABEL = 1, 2, 3, 4, 10, 17, 18
MEDIA_GALLERY = 12
# Permissions.
MANAGE_SERVER, VIEW_CHANNEL, SEND_MESSAGES, SEND_IN_THREADS = 1 << 5, 1 << 10, 1 << 11, 1 << 38
EMBED_LINKS, ATTACH_FILES, READ_HISTORY, USE_COMMANDS = 1 << 14, 1 << 15, 1 << 16, 1 << 31
CONNECT, MANAGE_ROLES, MANAGE_THREADS = 1 << 20, 1 << 28, 1 << 34
CREATE_PUBLIC_THREADS, CREATE_PRIVATE_THREADS = 1 << 35, 1 << 36
EVERYONE = VIEW_CHANNEL | SEND_MESSAGES | SEND_IN_THREADS | EMBED_LINKS | ATTACH_FILES | READ_HISTORY
EVERYONE |= USE_COMMANDS | CONNECT | CREATE_PUBLIC_THREADS

_serial = itertools.count()


def snowflake(at=None):
    """A new id, made now or at a time in Unix seconds."""
    milliseconds = round((time.time() if at is None else at) * 1000)
    return (milliseconds - DISCORD_EPOCH_MS) << 22 | next(_serial) % (1 << 22)


def time_of(snowflake):
    return ((snowflake >> 22) + DISCORD_EPOCH_MS) / 1000


def timestamp():
    return datetime.now(UTC).isoformat()


def user_payload(user_id, name):
    return {"id": str(user_id), "username": name, "global_name": None, "discriminator": "0", "avatar": None}


def prebuilt(payload):
    """Encode once a part that many payloads carry."""
    return msgspec.Raw(msgspec.json.encode(payload))


def json_response(payload, status=200):
    # web.json_response would add a charset, and discord.py then leaves the body unparsed.
    return web.Response(body=msgspec.json.encode(payload), status=status, content_type="application/json")


class ApiError(Exception):
    """A refused request. It is a `violation` when the bot could have known better."""

    def __init__(self, status, code, message, *, violation=False):
        super().__init__(message)
        self.status, self.code, self.violation = status, code, violation

    def response(self):
        return json_response({"message": str(self), "code": self.code}, self.status)


class TooManyRequests(ApiError):
    def __init__(self, retry_after, *, is_global, headers=(), violation=False):
        super().__init__(429, 0, "You are being rate limited.", violation=violation)
        self.retry_after, self.is_global, self.headers = retry_after, is_global, headers

    def response(self):
        body = {"message": str(self), "retry_after": self.retry_after, "global": self.is_global}
        response = json_response(body, 429)
        # Without Via, discord.py takes a 429 for a Cloudflare ban and does not retry.
        response.headers["Via"] = "1.1 loopback"
        response.headers["X-RateLimit-Scope"] = "global" if self.is_global else "user"
        response.headers.update(self.headers)
        return response


def invalid(reason):
    return ApiError(400, 50035, f"Invalid Form Body: {reason}", violation=True)


def no_access():
    return ApiError(403, 50001, "Missing Access")


def unknown_message():
    return ApiError(404, 10008, "Unknown Message")
