"""The grader, beside tables that play on."""

import asyncio

from bot.engine.round import Move
from bot.features.records.grader import Grader
from bot.features.records.stats import stats
from tests.house import ANA, BEN, HERE, SERVER, THERE, open_house


class HeldWorker:
    def __init__(self):
        self.asked, self.free = asyncio.Event(), asyncio.Event()

    async def run_for(self, requester, compute, *args):
        self.asked.set()
        await self.free.wait()
        return compute(*args)


async def test_catching_up_covers_a_round_that_ended_while_others_were_being_graded(database):
    async with open_house(database) as house:
        grader = house.core.service(Grader)
        grader._worker = worker = HeldWorker()
        await house.move(await house.deal(THERE, BEN), BEN, Move.STAND)
        earlier = asyncio.create_task(grader.catch_up(SERVER))
        await worker.asked.wait()
        await house.move(await house.deal(HERE, ANA), ANA, Move.STAND)
        worker.free.set()

        await grader.catch_up(SERVER)

        assert (await house.bank.read(SERVER, stats, ANA.id)).totals.mistakes == 1
        await earlier
