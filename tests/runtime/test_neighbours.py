"""However much one server asks of something shared, another waits for little of it."""

import asyncio
import threading
from types import SimpleNamespace

import pytest

from bot.dealer.dealer import TABLES_PER_BATCH
from bot.dealer.kinds import main_table
from bot.place import Place, Requester
from bot.runtime.fair_queue import LOOK_UPS
from bot.runtime.workers import Workers
from bot.store.sqlite.schema import snapshot
from bot.ui.presence import Presence
from tests.house import open_house

BUSY, QUIET = 1, 2


# PostgreSQL serves two reads at once, in an order that the network decides.
@pytest.mark.parametrize("way", [pytest.param("read", marks=pytest.mark.sqlite), "write_long"])
async def test_the_reader_and_long_writes_go_by_turns(database, way):
    served = []
    async with open_house(database) as house:
        ask = getattr(house.bank, way)
        servers = [BUSY] * 30 + [QUIET]
        await asyncio.gather(*(ask(server, lambda books: served.append(books.server)) for server in servers))

    assert served.index(QUIET) == 1


async def test_a_change_to_many_tables_lets_another_servers_action_in(database):
    served = []

    def note(step):
        served.append(step.books.server)

    async with open_house(database) as house:
        tables = [main_table(Place(BUSY, channel)) for channel in range(100, 200)]
        sweeps = [asyncio.create_task(house.dealer.update_all(tables, note)) for _ in range(3)]
        for _ in range(10):
            await asyncio.sleep(0)
        before = len(served)
        await house.dealer.ask(main_table(Place(QUIET, 99)), note)
        await asyncio.gather(*sweeps)

    assert served.index(QUIET) - before <= TABLES_PER_BATCH
    assert served.count(BUSY) == 300


async def test_leafing_through_a_leaderboard_leaves_the_bots_requests_to_others():
    asked, waiting = [], []

    async def wait(server):
        waiting.append(None)
        assert len(waiting) <= 2
        await asyncio.sleep(0)
        waiting.pop()

    def guild(server):
        async def fetch_member(user):
            asked.append(server)
            return SimpleNamespace(id=user, bot=True)

        return SimpleNamespace(id=server, fetch_member=fetch_member)

    presence = Presence(lambda: 0, SimpleNamespace(wait=wait))
    pages = [range(first, first + 10) for first in range(0, 300, 10)]

    found = await asyncio.gather(
        *(presence.look_up(guild(BUSY), page) for page in pages), presence.look_up(guild(QUIET), [1])
    )

    assert asked.index(QUIET) <= 1
    assert asked.count(BUSY) <= 10 * LOOK_UPS.for_server
    assert found[len(pages) - 1] == {}
    assert list(await presence.look_up(guild(BUSY), pages[-1])) == list(pages[-1])


async def test_a_servers_long_computations_hold_up_no_other_server():
    workers, finish = Workers(own_processes=False), threading.Event()
    busy = [
        asyncio.create_task(workers.slow.run_for(Requester(BUSY, user), finish.wait)) for user in range(8)
    ]
    try:
        await asyncio.sleep(0)
        assert await workers.slow.run_for(Requester(QUIET), abs, -1) == 1
        assert not any(job.done() for job in busy)
    finally:
        finish.set()
        await asyncio.gather(*busy)
        workers.close()


@pytest.mark.sqlite
async def test_the_write_ahead_log_shrinks_after_a_long_reader(database):
    log = database.with_name(f"{database.name}-wal")
    async with open_house(database) as house:
        await house.sql("CREATE TABLE ballast (data BLOB)")
        with snapshot(database) as reader:
            reader.execute("SELECT * FROM ballast").fetchall()
            for _ in range(3):
                await house.sql("INSERT INTO ballast VALUES (zeroblob(15000000))")
            assert log.stat().st_size > 45_000_000

        await house.sql("INSERT INTO ballast VALUES (1)")
        await house.sql("INSERT INTO ballast VALUES (2)")

        assert log.stat().st_size <= 34_000_000
