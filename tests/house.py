"""A dealer on a real Database, threads and all, for tests that break one thing at a time."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial
from unittest.mock import patch

from bot.bank.books import Books
from bot.core import build_core
from bot.dealer import betting, dealing, playing
from bot.dealer.kinds import main_table
from bot.dealer.playing import Seen
from bot.dealer.view import TableChanged
from bot.features.imports.importer import Importer
from bot.place import Place, Player
from bot.store.database import Database
from tests.databases import backend_of
from tests.databases import faults as books_faults
from tests.shoes import fixed

SERVER = 1
HERE, THERE = main_table(Place(SERVER, 10)), main_table(Place(SERVER, 20))
ANA, BEN = Player(101, "Ana"), Player(102, "Ben")
# A player's 11 against the dealer's 17. Standing loses, and a hit makes 21 and wins.
# The next round is no natural, whether or not the ten was drawn.
CARDS = "5s 9d 6h 8c Th 7s 7d 7h 7c"


class House:
    def __init__(self, path, cards):
        self.path = path
        self.database = Database(backend_of(path))
        self.core = core = build_core(self.database, self.clock, fixed(cards))
        self.bank, self.dealer, self.table_admin, self.tasks = (
            core.bank,
            core.dealer,
            core.table_admin,
            core.tasks,
        )
        self.scheduler = core.scheduler  # A test that wants jobs done starts it.
        self.importer = core.service(Importer)
        self.announced = {}
        self.bank.listeners.after(
            TableChanged, lambda event: self.announced.update({event.view.ref: event.view})
        )
        self._bets = 0

    def clock(self):
        return 1_800_000_000 + asyncio.get_running_loop().time()

    async def bet(self, ref, player, amount="100"):
        self._bets += 1
        return await self.dealer.act(ref, betting.bet, player, amount, self._bets)

    async def deal(self, ref, player, amount="100"):
        view = await self.bet(ref, player, amount)
        return await self.dealer.act(ref, dealing.deal_early, player, view.number)

    async def move(self, view, player, move):
        seen = Seen(view.number, view.turn, view.revision)
        return await self.dealer.act(view.ref, playing.move, player.id, move, seen)

    async def chips(self, player):
        """(balance, staked), in whole chips."""
        held = [await self.bank.read(SERVER, read, player.id) for read in (Books.balance, Books.staked)]
        return held[0] / 100, held[1] / 100

    async def sql(self, statement, *values):
        """On the writer's own connection."""
        return await self.database.write(lambda tx: tx.execute(statement, values).fetchall())

    async def idle(self):
        """Wait for the background work, short of what sleeps until a later try."""
        for _ in range(100):
            await self.database.read(lambda tx: None)
            for _ in range(10):  # An answer takes a few turns of the loop to lead to the next job.
                await asyncio.sleep(0)
                if writing := self.database._writing:
                    await writing
                    break
                if self.scheduler._polling:
                    break
            else:
                return
        raise AssertionError("The database is never left alone.")

    async def wait(self, seconds):
        """Move the loop's clock on a second at a time, so that each timer's work is done before the next."""
        loop = asyncio.get_running_loop()
        for _ in range(seconds):
            loop.time = partial(float, loop.time() + 1)
            await asyncio.sleep(0)
            await asyncio.sleep(0)
            if any(tasks._running for tasks in (self.dealer.tasks, self.scheduler._tasks, self.tasks)):
                await self.idle()


@asynccontextmanager
async def open_house(path, cards=CARDS):
    """The loop's clock stands still, except in `House.wait`."""
    loop = asyncio.get_running_loop()
    loop.time = partial(float, loop.time())
    house = House(path, cards)
    await house.database.open()
    try:
        # By a clock that stands still, the writer's short pauses would never end.
        with patch("bot.store.database.GIVE_WAY_SECONDS", 0):
            yield house
    finally:
        del loop.time  # Stopping waits a moment for tasks, by the clock.
        await house.core.close()
    assert books_faults(path) == []
