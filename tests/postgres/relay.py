"""A stretch of network before the tests' own PostgreSQL, which can be slow or lose its connections.

`python -m tests.postgres.relay PORT SECONDS` prints its own port, and adds that much to each round trip.
"""

import asyncio
import sys
import time
from contextlib import suppress

SYNC, FLUSH = b"S\0\0\0\4", b"H\0\0\0\4"  # A client in pipeline mode sends one of these before it waits.


class Relay:
    def __init__(self, to_port, round_trip_seconds=0):
        self._to_port, self._delay = to_port, round_trip_seconds
        self._open, self._lost = set(), set()
        self.round_trips = 0

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for writer in self._open:
            writer.transport.abort()

    def lose_what_is_open(self):
        """Nothing more gets through those connections, and neither end is told."""
        self._lost |= self._open

    async def _serve(self, reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._to_port)
        self._open |= {writer, to_server}
        await asyncio.gather(self._carry(reader, to_server, self._delay), self._carry(from_server, writer, 0))

    async def _carry(self, reader, writer, delay):
        """Packets that follow each other are delayed together, as on a real network."""
        under_way = asyncio.Queue()

        async def deliver():
            while packet := await under_way.get():
                due, data = packet
                if (seconds := due - time.monotonic()) > 0:  # The loop's own timers are a millisecond coarse.
                    await asyncio.to_thread(time.sleep, seconds)
                if writer not in self._lost:
                    writer.write(data)

        delivering = asyncio.create_task(deliver())
        with suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                self.round_trips += data.count(SYNC) + data.count(FLUSH)
                under_way.put_nowait((time.monotonic() + delay, data))
        under_way.put_nowait(None)
        await delivering
        if writer not in self._lost:
            writer.close()


async def main(port, seconds):
    async with Relay(int(port), float(seconds)) as relay:
        print(relay.port, flush=True)
        await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
