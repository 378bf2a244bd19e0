"""The REST routes. Each takes the server and a `Call`, and returns a payload, or None for a 204.

A function's name is the kind under which its requests are counted and logged.
"""

import base64
import re
from typing import NamedTuple

from tests.loopback.channels import PRIVATE_THREAD, PUBLIC_THREAD, TEXT, Thread
from tests.loopback.commands import check_commands
from tests.loopback.messages import Message
from tests.loopback.wire import (
    ATTACH_FILES,
    CREATE_PRIVATE_THREADS,
    CREATE_PUBLIC_THREADS,
    READ_HISTORY,
    ApiError,
    invalid,
    no_access,
    snowflake,
    unknown_message,
)


class Call(NamedTuple):
    ids: dict  # From the path.
    body: object
    uploads: list
    query: dict


def get_user(discord, call):
    return discord.user


def get_guilds(discord, call):
    after, limit = int(call.query.get("after", 0)), int(call.query.get("limit", 200))
    joined = [guild for _, guild in sorted(discord.guilds.items()) if guild.has_bot and guild.id > after]
    return [
        {"id": str(guild.id), "name": guild.name, "icon": None, "features": []} for guild in joined[:limit]
    ]


def get_application(discord, call):
    contexts = {
        str(context): {"oauth2_install_params": link} if link else {}
        for context, link in discord.install_settings.items()
    }
    return {
        "id": str(discord.application_id),
        "name": "Dealer",
        "description": "",
        "icon": None,
        "bot_public": discord.public_bot,
        "bot_require_code_grant": discord.requires_code_grant,
        "integration_types_config": contexts,
        "install_params": discord.install_settings.get(0),
        "owner": discord.owner,
        "verify_key": "",
        "flags": 0,
        "interactions_endpoint_url": discord.interactions_endpoint_url,
    }


def get_gateway(discord, call):
    starts = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
    return {"url": discord.gateway_url, "shards": discord.gateway.shards, "session_start_limit": starts}


def get_commands(discord, call):
    whole = call.query.get("with_localizations") == "true"
    return [_as_listed(command, whole) for command in discord.commands]


def _as_listed(part, with_translations):
    """Discord leaves defaults out, writes permissions as text, and adds fields that nobody sent."""
    listed = {key: value for key, value in part.items() if value is not False and value != []}
    if listed.get("default_member_permissions") is not None:
        listed["default_member_permissions"] = str(listed["default_member_permissions"])
    for key in listed.keys() & {"options", "choices"}:
        listed[key] = [_as_listed(each, with_translations) for each in listed[key]]
    if with_translations:
        return {"name_localizations": None} | listed
    listed = {key: value for key, value in listed.items() if not key.endswith("_localizations")}
    return listed | {"name_localized": part["name"]}


def put_commands(discord, call):
    check_commands(discord, call.body)
    known_ids = {command["name"]: command["id"] for command in discord.commands}
    discord.commands = [
        command
        | {
            "id": known_ids.get(command["name"], str(snowflake())),
            "application_id": str(discord.application_id),
            "version": str(snowflake()),
        }
        for command in call.body
    ]
    return discord.commands


def get_emojis(discord, call):
    return {"items": list(discord.emojis.values())}


def create_emoji(discord, call):
    name = call.body["name"]
    if name in discord.emojis or not re.fullmatch(r"\w{2,32}", name, re.ASCII):
        raise invalid(f"the emoji name {name!r} is taken or malformed")
    if len(base64.b64decode(call.body["image"].partition(",")[2])) > 256 * 1024:
        raise invalid("the emoji is over 256 KiB")
    discord.emojis[name] = {"id": str(snowflake()), "name": name, "require_colons": True}
    return discord.emojis[name]


def get_member(discord, call):
    member = _member(discord, call)
    return member.membership | {"user": member.user}


def add_role(discord, call):
    _member(discord, call).wear(_role(discord, call))


def remove_role(discord, call):
    _member(discord, call).shed(_role(discord, call))


def _role(discord, call):
    guild = discord.guilds[int(call.ids["guild"])]
    role = guild.roles.get(int(call.ids["role"]))
    if role is None:
        raise ApiError(404, 10011, "Unknown Role")
    if role is guild.managers:
        raise ApiError(403, 50013, "Missing Permissions", violation=True)
    return role


def _member(discord, call):
    guild = discord.guilds.get(int(call.ids["guild"]))
    unknown = ApiError(404, 10004, "Unknown Guild")
    if guild is None:
        raise unknown
    guild.require(without_bot=unknown)
    member = guild.members.get(int(call.ids["user"]))
    if member is None or not member.present:
        raise ApiError(404, 10007, "Unknown Member")
    return member


def get_channel(discord, call):
    channel = _channel(discord, call)
    if not channel.visible:
        raise no_access()
    return channel.payload_for_bot if isinstance(channel, Thread) else channel.payload


def create_thread(discord, call):
    """One that starts from no message. It is private unless the request says otherwise."""
    channel = _channel(discord, call)
    channel.require(0)
    if channel.payload["type"] != TEXT:
        raise ApiError(400, 50024, "Cannot execute action on this channel type", violation=True)
    name, kind = call.body.get("name") or "", call.body.get("type", PRIVATE_THREAD)
    minutes = call.body.get("auto_archive_duration") or 1440
    if not 1 <= len(name) <= 100:
        raise invalid("a thread's name has 1 to 100 characters")
    if kind not in (PUBLIC_THREAD, PRIVATE_THREAD):
        raise invalid(f"a text channel has no threads of type {kind}")
    if minutes not in (60, 1440, 4320, 10080):
        raise invalid(f"a thread cannot be archived after {minutes} minutes")
    private = kind == PRIVATE_THREAD
    channel.require(CREATE_PRIVATE_THREADS if private else CREATE_PUBLIC_THREADS)
    return channel.thread(name, private=private, by_bot=True, archive_minutes=minutes).payload_for_bot


def get_thread_member(discord, call):
    """Only the bot's own membership is known."""
    thread = _channel(discord, call)
    thread.require(0)
    if not thread.has_bot or call.ids["user"] not in ("@me", str(discord.application_id)):
        raise ApiError(404, 10007, "Unknown Member")
    return thread.bot_membership


def join_thread(discord, call):
    thread = _channel(discord, call)
    thread.before_edit()
    thread.add_bot()


def create_message(discord, call):
    channel = _channel(discord, call)
    channel.before_post()
    if call.uploads:
        channel.require(ATTACH_FILES)
    nonce = call.body.get("nonce")
    if nonce is not None and len(str(nonce)) > 25:
        raise invalid("nonce over 25 characters")
    if call.body.get("enforce_nonce") and nonce in channel.nonces:
        return channel.nonces[nonce].payload
    message = Message(channel, flags=0, origin={})
    message.write(call.body, call.uploads)
    if nonce is not None:
        channel.nonces[nonce] = message
    return message.payload


def get_messages(discord, call):
    """Those that follow `after`, or else the last ones. Newest first."""
    channel, limit = _channel(discord, call), int(call.query.get("limit", 50))
    channel.require(READ_HISTORY)
    found = [each.payload for each in channel.messages.values() if each.id > int(call.query.get("after", 0))]
    return (found[:limit] if "after" in call.query else found[-limit:])[::-1]


def get_message(discord, call):
    return _message(discord, call, needs=READ_HISTORY).payload


def edit_message(discord, call):
    message = _message(discord, call)
    message.channel.before_edit()
    message.edit(call.body, call.uploads)
    return message.payload


def delete_message(discord, call):
    _message(discord, call).delete()


def callback(discord, call):
    receipt = discord.interactions.for_callback(call.ids["token"]).acknowledge(call.body, call.uploads)
    return receipt if call.query.get("with_response") in ("1", "true") else None


def followup(discord, call):
    return _webhook(discord, call).follow_up(call.body, call.uploads).payload


def get_response(discord, call):
    return _webhook(discord, call).message(call.ids["message"]).payload


def edit_response(discord, call):
    return _webhook(discord, call).edit(call.ids["message"], call.body, call.uploads).payload


def delete_response(discord, call):
    _webhook(discord, call).message(call.ids["message"]).delete()


def unknown_route(discord, call):
    raise ApiError(404, 0, "The loopback Discord has no such route", violation=True)


def _webhook(discord, call):
    return discord.interactions.for_webhook(call.ids["token"])


def _channel(discord, call):
    channel = discord.channels.get(int(call.ids["channel"]))
    if channel is None:
        raise ApiError(404, 10003, "Unknown Channel")
    channel.guild.require(without_bot=no_access())
    return channel


def _message(discord, call, needs=0):
    channel = _channel(discord, call)
    channel.require(needs)
    message = channel.messages.get(int(call.ids["message"]))
    if message is None:
        raise unknown_message()
    return message


# A route with a {token} needs no other authorisation, and no rate limit applies to it.
ROUTES = [
    ("GET", "/users/@me", get_user),
    ("GET", "/users/@me/guilds", get_guilds),
    ("GET", "/oauth2/applications/@me", get_application),
    ("GET", "/gateway/bot", get_gateway),
    ("GET", "/applications/{application}/commands", get_commands),
    ("PUT", "/applications/{application}/commands", put_commands),
    ("GET", "/applications/{application}/emojis", get_emojis),
    ("POST", "/applications/{application}/emojis", create_emoji),
    ("GET", "/guilds/{guild}/members/{user}", get_member),
    ("PUT", "/guilds/{guild}/members/{user}/roles/{role}", add_role),
    ("DELETE", "/guilds/{guild}/members/{user}/roles/{role}", remove_role),
    ("GET", "/channels/{channel}", get_channel),
    ("POST", "/channels/{channel}/threads", create_thread),
    ("GET", "/channels/{channel}/thread-members/{user}", get_thread_member),
    ("PUT", "/channels/{channel}/thread-members/@me", join_thread),
    ("GET", "/channels/{channel}/messages", get_messages),
    ("POST", "/channels/{channel}/messages", create_message),
    ("GET", "/channels/{channel}/messages/{message}", get_message),
    ("PATCH", "/channels/{channel}/messages/{message}", edit_message),
    ("DELETE", "/channels/{channel}/messages/{message}", delete_message),
    ("POST", "/interactions/{interaction}/{token}/callback", callback),
    ("POST", "/webhooks/{application}/{token}", followup),
    ("GET", "/webhooks/{application}/{token}/messages/{message}", get_response),
    ("PATCH", "/webhooks/{application}/{token}/messages/{message}", edit_response),
    ("DELETE", "/webhooks/{application}/{token}/messages/{message}", delete_response),
    ("*", "/{path:.*}", unknown_route),
]
