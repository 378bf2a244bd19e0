"""The only module that uses discord.py's private parts, which is why pyproject.toml pins its version."""

import asyncio
from base64 import b64encode
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any

import aiohttp
import discord
from discord.gateway import ReconnectWebSocket
from discord.http import Route
from discord.shard import Shard
from discord.webhook.async_ import async_context
from msgspec import Struct

from bot.ui.layout import Json

REQUEST_SECONDS = 30

_UPDATE = discord.InteractionResponseType.message_update
_PRIVATE = discord.MessageFlags(ephemeral=True).value
_FIXED = {
    "flags": discord.MessageFlags(components_v2=True).value,
    "allowed_mentions": discord.AllowedMentions.none().to_dict(),
}


class Clicked(Struct, frozen=True):
    """The message whose button or menu led to an interaction."""

    id: int
    is_public: bool
    container_id: int


class Rendered(discord.ui.LayoutView):
    """A rendered panel, in the form that discord.py sends. It reports itself finished, so it is not kept."""

    timeout = None

    def __init__(self, container: Json) -> None:
        # Skip the base class's set-up, which is only for callbacks and costs a system call.
        self._container = container

    def to_components(self) -> list[Json]:
        return [self._container]

    def has_components_v2(self) -> bool:
        return True

    def is_dispatchable(self) -> bool:
        return False

    def is_finished(self) -> bool:
        return True


async def registered_commands(client: discord.Client) -> list[Any]:
    """The commands as Discord's own JSON, since discord.py's objects leave out some fields."""
    commands: list[Any] = await _ask_application(
        client, "GET", "commands", params={"with_localizations": "true"}
    )
    return commands


async def application_emojis(client: discord.Client) -> dict[str, str]:
    """Each emoji's markup, by name."""
    listed = await _ask_application(client, "GET", "emojis")
    return {emoji["name"]: str(discord.PartialEmoji.from_dict(emoji)) for emoji in listed["items"]}


async def create_application_emoji(client: discord.Client, name: str, png: bytes) -> str:
    image = f"data:image/png;base64,{b64encode(png).decode()}"
    emoji = await _ask_application(client, "POST", "emojis", json={"name": name, "image": image})
    return str(discord.PartialEmoji.from_dict(emoji))


async def _ask_application(client: discord.Client, method: str, what: str, **body: Any) -> Any:
    """Make a request with a short timeout, where discord.py's own methods wait five minutes.

    Cancelling one of those instead is not safe: during a global rate limit, it blocks every later request.
    """
    route = Route(method, f"/applications/{{application_id}}/{what}", application_id=client.application_id)
    return await client.http.request(route, timeout=aiohttp.ClientTimeout(REQUEST_SECONDS), **body)


def let_discord_count_shards(client: discord.AutoShardedClient) -> None:
    client.shard_count = None  # type: ignore[assignment]


def wait_before_reidentifying(
    client: discord.AutoShardedClient,
    wait: Callable[[int], Awaitable[None]],
    start: Callable[[Coroutine[Any, Any, None]], None],
) -> None:
    """Make a shard that has lost its session wait for its turn before it opens a socket.

    It waits in a task of its own, since discord.py's one loop also resumes the other shards.
    """
    one_at_a_time = asyncio.Lock()

    async def connect_in_turn(shard: Shard, request: ReconnectWebSocket | None) -> None:
        async with one_at_a_time:
            await wait(shard.id)
            await (Shard.reidentify(shard, request) if request else Shard.reconnect(shard))

    async def reconnect(shard: Shard, request: ReconnectWebSocket | None = None) -> None:
        if request and request.resume:
            await Shard.reidentify(shard, request)
        else:
            client.dispatch("shard_disconnect", shard.id)
            start(connect_in_turn(shard, request))

    for info in client.shards.values():
        shard: Any = info._parent
        shard.reconnect = shard.reidentify = partial(reconnect, shard)


def skim_clicked_messages(client: discord.Client, record_newest: Callable[[int, int], None]) -> None:
    """Patch the parser of interactions, for two things that discord.py has no public way to do.

    It drops the id of the channel's newest message, without which a table cannot follow the chat. And it
    parses the whole clicked message, about 5% of a click's CPU. That becomes `Reply.clicked` instead.
    """
    parsers = client._connection.parsers
    parse = parsers["INTERACTION_CREATE"]

    def skim(interaction: dict[str, Any]) -> None:
        channel = interaction.get("channel")
        if channel and (newest := channel.get("last_message_id")):
            record_newest(int(channel["id"]), int(newest))
        if message := interaction.get("message"):
            container, *_ = message.get("components") or [{}]
            clicked = Clicked(
                int(message["id"]), not message.get("flags", 0) & _PRIVATE, container.get("id", 0)
            )
            interaction = interaction | {"data": interaction["data"] | {"clicked": clicked}}
            del interaction["message"]
        parse(interaction)

    parsers["INTERACTION_CREATE"] = skim


async def update_message(
    interaction: discord.Interaction, panel: Rendered, *, drop_files: bool = False
) -> None:
    """`response.edit_message`, without asking Discord to send the whole message back to be parsed.

    It also avoids creating `interaction.response`, which would form a reference cycle. A table keeps its
    interaction for long enough that only a full garbage collection would free that.
    """
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    data: Json = {"components": panel.to_components(), **_FIXED}
    if drop_files:
        data["attachments"] = []
    payload = {"type": _UPDATE.value, "data": data}
    http = interaction.client.http
    await async_context.get().request(
        route, interaction._session, payload=payload, proxy=http.proxy, proxy_auth=http.proxy_auth
    )
