"""The websocket side: one session for each shard, which outlives its connection so that it can resume."""

import asyncio
import contextlib
import time
from collections import Counter, deque

import msgspec
from aiohttp import WSMsgType, web

from tests.loopback.wire import snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
REPLAYABLE_EVENTS = 5000


class Connection:
    """A socket behind a queue, so that sending never waits and frames keep their order."""

    def __init__(self, socket, transport):
        self.socket, self.transport = socket, transport
        self.frames = asyncio.Queue()

    def send(self, op, data=None):
        self.frames.put_nowait(msgspec.json.encode({"op": op, "d": data}))

    async def write_frames(self):
        with contextlib.suppress(ConnectionError):
            while not self.socket.closed:
                await self.socket.send_frame(await self.frames.get(), WSMsgType.TEXT)


class Session:
    def __init__(self, connection):
        self.id = f"{snowflake():x}"
        self.connection = connection
        self.sequence = 0
        self.sent = deque(maxlen=REPLAYABLE_EVENTS)

    def dispatch(self, event, data):
        self.sequence += 1
        frame = msgspec.json.encode({"op": DISPATCH, "t": event, "s": self.sequence, "d": data})
        self.sent.append(frame)
        if self.connection:
            self.connection.frames.put_nowait(frame)


class Gateway:
    def __init__(self, discord, shards):
        self.shards = shards
        self.ready_at = {}  # By shard: time.monotonic() at its latest READY.
        self.counts = Counter()  # Of "identify" and "resume".
        self.sockets_opened = 0
        self.silent = False  # Set it, and a bot that hangs up gets no answer.
        self._discord = discord
        self._sessions = {}
        self._duplicates = []  # (shard, session): Discord lets a shard be connected twice, and tells both.
        self.identified = []  # (time.monotonic(), shard)
        self._connections = set()

    def shard_of(self, guild_id):
        return (guild_id >> 22) % self.shards

    def dispatch(self, guild_id, event, data):
        """Send any event to the guild's shard. As on Discord, it is lost if the shard has no session."""
        if session := self._sessions.get(self.shard_of(guild_id)):
            session.dispatch(event, data)
        for shard, session in self._duplicates:
            if shard == self.shard_of(guild_id):
                session.dispatch(event, data)

    def drop(self, shard=None, *, resumable=True):
        """Cut one shard's connection, or all. If it cannot resume, what it missed is lost."""
        for number, session in list(self._sessions.items()):
            if shard not in (None, number):
                continue
            if session.connection:
                session.connection.transport.abort()
                session.connection = None
            if not resumable:
                del self._sessions[number]

    def close(self):
        for connection in self._connections:
            connection.transport.abort()

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False, autoclose=False)
        await socket.prepare(request)
        connection = Connection(socket, request.transport)
        self._connections.add(connection)
        self.sockets_opened += 1
        writer = asyncio.create_task(connection.write_frames())
        connection.send(HELLO, {"heartbeat_interval": 41_250})
        try:
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(connection, msgspec.json.decode(frame.data))
            while self.silent and not connection.transport.is_closing():
                await asyncio.sleep(0.1)
        finally:
            writer.cancel()
            self._connections.discard(connection)
            for session in self._sessions.values():
                if session.connection is connection:
                    session.connection = None
            self._duplicates = [each for each in self._duplicates if each[1].connection is not connection]
        return socket

    async def _receive(self, connection, payload):
        op, data = payload["op"], payload["d"]
        if op == HEARTBEAT:
            connection.send(HEARTBEAT_ACK)
        elif op in (IDENTIFY, RESUME) and data["token"] != self._discord.token:
            await connection.socket.close(code=4004, message=b"Authentication failed")
        elif op == IDENTIFY:
            shard, shards = data.get("shard", (0, 1))
            if shards == self.shards:
                self._identify(connection, shard)
            else:
                await connection.socket.close(code=4010, message=b"Invalid shard")
        elif op == RESUME:
            self._resume(connection, data["session_id"], data["seq"])

    def _identify(self, connection, shard):
        discord = self._discord
        if (older := self._sessions.get(shard)) and older.connection:
            self._duplicates.append((shard, older))
        self.identified.append((time.monotonic(), shard))
        session = self._sessions[shard] = Session(connection)
        guilds = [guild for guild in discord.guilds.values() if guild.shard == shard and guild.has_bot]
        ready = {
            "v": 10,
            "user": discord.user,
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": discord.gateway_url,
            "shard": [shard, self.shards],
            "application": {"id": str(discord.application_id), "flags": 0},
        }
        session.dispatch("READY", ready)
        self.ready_at[shard] = time.monotonic()
        self.counts["identify"] += 1
        for guild in guilds:
            guild.announce()

    def _resume(self, connection, session_id, sequence):
        session = next((each for each in self._sessions.values() if each.id == session_id), None)
        if session is None or (missed := session.sequence - sequence) > len(session.sent):
            connection.send(INVALID_SESSION, False)
            return
        session.connection = connection
        for frame in list(session.sent)[len(session.sent) - missed :]:
            connection.frames.put_nowait(frame)
        session.dispatch("RESUMED", {})
        self.counts["resume"] += 1
