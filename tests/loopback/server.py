"""The server: it listens, takes each request past faults and limits to its route, and keeps the record."""

import asyncio
import base64
import mimetypes
import socket
import struct
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

import msgspec
from aiohttp import web

from tests.loopback.faults import Faults, Reset
from tests.loopback.gateway import Gateway
from tests.loopback.interactions import Interactions
from tests.loopback.messages import Upload
from tests.loopback.routes import ROUTES, Call
from tests.loopback.wire import API, ApiError, json_response, prebuilt, snowflake, user_payload
from tests.loopback.world import Guild
from tests.waiting import PATIENCE_SECONDS

HOST = "127.0.0.1"


@dataclass(slots=True)
class Request:
    at: float  # time.monotonic() on arrival.
    kind: str  # The name of its function in routes.py.
    method: str
    path: str
    body: object
    status: int | None = None  # None until it is answered, and for good if it was reset.
    code: int = 0
    error: str = ""


class Loopback:
    """A Discord for one bot. Use it with `async with`; plain attributes can be changed at any time."""

    def __init__(self, *, shards=1, record=True, rate_limits=None, seed=0):
        self.record = record  # Keep `requests` and each channel's `history`. Benchmarks turn it off.
        self.rate_limits = rate_limits  # A RateLimits, or None for no limits.
        self.deadline_seconds = 3
        self.edits_replace_pictures = False
        self.token_seconds = 15 * 60
        # The ids of one member's interactions are at least this far apart, however fast a test sends them.
        self.seconds_between_actions = 0

        self.counts = Counter()  # Requests by kind.
        self.requests = []
        self.violations = []  # Requests refused because the bot broke a rule. Always kept.
        self.missed = 0  # Interactions whose deadline passed.

        self.application_id = snowflake()
        encoded_id = base64.b64encode(str(self.application_id).encode()).decode().rstrip("=")
        self.token = f"{encoded_id}.Looped.{'back' * 9}"
        self.user = prebuilt(user_payload(self.application_id, "Dealer") | {"bot": True})
        self.owner = user_payload(snowflake(), "host")
        self.commands = []
        self.interactions_endpoint_url = None  # While it is set, no interaction reaches the gateway.
        self.public_bot = False
        self.requires_code_grant = False
        # The portal's Installation page: for each context that is on (0 a server, 1 a user), what its
        # install link asks for, as {"scopes": [...], "permissions": "0"}, or None for no link.
        self.install_settings = {0: None}
        self.emojis, self.guilds, self.channels, self.uploads = {}, {}, {}, {}

        self.faults = Faults(seed)
        self.gateway = Gateway(self, shards)
        self.interactions = Interactions(self)

    async def __aenter__(self):
        app = web.Application(client_max_size=32 * 2**20)
        app.router.add_get("/", self.gateway.serve)
        app.router.add_get("/attachments/{id}/{filename}", self._download)
        for method, path, route in ROUTES:
            app.router.add_route(method, API + path, partial(self._serve, route))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        # The bot opens a connection for each request in flight, so a burst needs a long backlog.
        await web.TCPSite(self._runner, HOST, 0, backlog=4096).start()
        self.port = self._runner.addresses[0][1]
        self.gateway_url = f"ws://{HOST}:{self.port}/"
        return self

    async def __aexit__(self, *exception):
        self.faults.clear()
        self.gateway.close()
        await self._runner.cleanup()

    def guild(self, name="Casino", *, bot_user=True):
        """Add a guild, before or after the bot connects. Guilds go to the shards in turn.

        Without `bot_user`, it has the commands alone, as after an install link that lacks the scope `bot`.
        """
        guild = Guild(self, name, shard=len(self.guilds) % self.gateway.shards)
        self.guilds[guild.id] = guild
        if bot_user:
            guild.invite_bot()
        return guild

    async def until(self, condition, seconds=PATIENCE_SECONDS):
        """Wait for something that no answer announces, such as a timer's edit, and return it."""
        give_up_at = time.monotonic() + seconds
        while not (result := condition()):
            if time.monotonic() > give_up_at:
                raise TimeoutError(f"Still waiting after {seconds} seconds. Violations: {self.violations}")
            await asyncio.sleep(0.005)
        return result

    def store(self, upload):
        """Put a file where the bot can download it, and return its attachment payload."""
        attachment_id = str(snowflake())
        self.uploads[attachment_id] = upload
        url = f"http://{HOST}:{self.port}/attachments/{attachment_id}/{quote(upload.filename, safe='')}"
        return {
            "id": attachment_id,
            "filename": upload.filename,
            "size": len(upload.data),
            "content_type": mimetypes.guess_type(upload.filename)[0],
            "url": url,
            "proxy_url": url,
        }

    async def _download(self, request):
        self.counts["download"] += 1
        return web.Response(body=self.uploads[request.match_info["id"]].data)

    async def _serve(self, route, request):
        try:
            # Read first: a request that has arrived is applied even if its sender dies during a delay.
            call = await _read(request)
        except ConnectionError:
            return _reset(request)
        method, path = request.method, request.path.removeprefix(API)
        entry = Request(time.monotonic(), route.__name__, method, path, call.body)
        self.counts[entry.kind] += 1
        if self.record:
            self.requests.append(entry)
        headers = {}
        try:
            await self.faults.strike(method, path, after=False)
            if "token" not in call.ids:
                headers = self._admit(request, entry.kind)
            payload = route(self, call)
            response = web.Response(status=204) if payload is None else json_response(payload)
            await self.faults.strike(method, path, after=True)
        except Reset:
            return _reset(request)
        except ApiError as error:
            response = error.response()
            entry.code, entry.error = error.code, str(error)
            if error.violation:
                self.violations.append(entry)
        response.headers.update(headers)
        entry.status = response.status
        return response

    def _admit(self, request, kind):
        if request.headers.get("Authorization") != f"Bot {self.token}":
            raise ApiError(401, 0, "401: Unauthorized")
        return self.rate_limits.admit(kind, request.match_info) if self.rate_limits else {}


async def _read(request):
    if not request.headers.get("Content-Type", "").startswith("multipart/"):
        body = await request.read()
        return Call(request.match_info, msgspec.json.decode(body) if body else None, [], request.query)
    body, uploads = {}, []
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = msgspec.json.decode(await part.read())
        else:
            uploads.append(Upload(part.filename, bytes(await part.read())))
    return Call(request.match_info, body, uploads, request.query)


def _reset(request):
    if request.transport and not request.transport.is_closing():
        # Lingering for no time makes the close a TCP reset instead of an orderly end.
        no_linger = struct.pack("ii", 1, 0)
        request.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_linger)
        request.transport.abort()
    return web.Response()  # aiohttp wants one, though it has nowhere to go.
