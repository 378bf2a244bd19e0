"""Heavy work takes turns between servers and between members, and its queues have an end."""

import asyncio

import pytest

from bot.place import Requester
from bot.runtime.fair_queue import FairQueue, QueueLimits
from bot.text.refusal import Refusal
from bot.ui.limits import RequestPacer

ANA, BEN, CAT = Requester(1, 11), Requester(1, 12), Requester(1, 13)
ELSEWHERE, FAR_AWAY = Requester(2, 21), Requester(3, 31)


class Counter:
    """Jobs that queue while it is shut, and are served one by one once it opens."""

    def __init__(self, turns):
        self.turns, self.served, self.jobs, self.opened = turns, [], [], asyncio.Event()

    async def job(self, requester):
        async with self.turns.take(requester):
            self.served.append(requester)
            await self.opened.wait()
            await asyncio.sleep(0)

    async def queue(self, *askers):
        self.jobs += [asyncio.create_task(self.job(requester)) for requester in askers]
        await asyncio.sleep(0)

    async def serve_all(self):
        self.opened.set()
        await asyncio.gather(*self.jobs, return_exceptions=True)
        return self.served


async def test_a_server_waits_for_one_job_of_a_busy_neighbour():
    counter = Counter(FairQueue(QueueLimits(9, 9, 99)))
    await counter.queue(ANA, BEN, CAT, ANA, ELSEWHERE, FAR_AWAY, ELSEWHERE)

    served = await counter.serve_all()

    assert [requester.server for requester in served] == [1, 2, 3, 1, 2, 1, 1]


async def test_a_member_waits_for_one_job_of_a_busy_member():
    counter = Counter(FairQueue(QueueLimits(9, 9, 99)))
    await counter.queue(ANA, ANA, ANA, BEN, BEN)

    assert await counter.serve_all() == [ANA, BEN, ANA, BEN, ANA]


async def test_one_server_cannot_take_every_place():
    counter = Counter(FairQueue(QueueLimits(9, 9, 99), at_once=2))
    await counter.queue(ANA, BEN, CAT, ELSEWHERE, FAR_AWAY)

    assert counter.served == [ANA, ELSEWHERE]
    assert len(await counter.serve_all()) == 5


@pytest.mark.parametrize(
    ("waiting", "refused", "cause"),
    [
        ([ANA, ANA], ANA, "your earlier requests"),
        ([ANA, ANA, BEN], CAT, "from this server"),
        ([ANA, ANA, BEN, ELSEWHERE], FAR_AWAY, "too many requests"),
    ],
)
async def test_a_full_queue_refuses_at_once_and_has_room_again_later(waiting, refused, cause):
    counter = Counter(FairQueue(QueueLimits(for_member=2, for_server=3, in_all=4)))
    await counter.queue(*waiting)

    with pytest.raises(Refusal, match=cause):
        await counter.job(refused)

    await counter.serve_all()
    await counter.job(refused)
    assert sorted(counter.served) == sorted([*waiting, refused])


async def test_jobs_that_are_cancelled_give_up_their_places():
    counter = Counter(FairQueue(QueueLimits(for_member=2, for_server=2, in_all=2)))
    await counter.queue(ANA, ANA)
    for job in counter.jobs:
        job.cancel()
    await asyncio.wait(counter.jobs)

    await counter.queue(ANA, ANA)

    assert await counter.serve_all() == [ANA] * 3


async def test_an_edit_does_not_wait_for_all_the_tables_of_a_busy_neighbour(monkeypatch):
    monkeypatch.setattr(RequestPacer, "BURST", 0)
    pacer, sent = RequestPacer(), []

    async def edit(server):
        await pacer.wait(server)
        sent.append(server)

    await asyncio.gather(*map(edit, [1] * 10 + [2]))

    assert sent.index(2) <= 1
