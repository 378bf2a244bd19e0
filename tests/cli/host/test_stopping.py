"""SIGTERM and Ctrl-C, sent to the whole process group as systemd and a terminal send them."""

import asyncio
import random
import shutil
import signal

import pytest

from tests.process.crowd import gather_parties
from tests.process.house import ELEVEN, anything_of, told
from tests.process.sample import NEWEST_SAMPLE
from tests.process.witness import Ledger, Witness, picture

BOTH = pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
CUT_SHORT = "without waiting any longer"


async def stops_cleanly(house, how, *, in_order=True):
    assert await house.bot.signal_and_watch(how, whole_group=True) == 0
    output = house.bot.output
    assert not [word for word in ("Traceback", "ERROR", "Warning", "worker process died") if word in output]
    assert (CUT_SHORT not in output) == in_order


@pytest.mark.worker_processes
@BOTH
async def test_in_the_middle_of_play(house, how):
    await house.start()
    parties = await gather_parties([house.guild], 8, random.Random(1))
    house.faults.delay("*", "*", (0, 0.02), probability=0.5)
    playing = [asyncio.create_task(party.play(1000)) for party in parties]
    await house.until(lambda: sum(party.actions for party in parties) > 120)

    try:
        await stops_cleanly(house, how)
    finally:
        for task in playing:
            task.cancel()

    house.audit()
    for party in parties:
        Ledger(house.bot.database).catch_up().confirm(Witness().read(party.channel))


@BOTH
@pytest.mark.parametrize("step", ["/users/@me", "*/commands", "/gateway/bot"])
async def test_during_login(house, how, step):
    held = house.faults.hold("GET", step)
    house.bot.spawn()
    await held.struck()

    await stops_cleanly(house, how)


@pytest.mark.worker_processes
@BOTH
@pytest.mark.parametrize("stage", ["starting", "computing"])
async def test_while_a_worker_is_busy(house, how, stage):
    (house.bot.directory / "busy-workers").touch()
    await house.start()

    house.ana.slash(house.channel, "rules")
    if stage == "computing":
        await house.until((house.bot.directory / "computing").exists)
    else:
        # Ctrl-C is at its worst in the midst of imports.
        await house.until(lambda: any(each.memory_info().rss > 20e6 for each in house.bot.workers))

    await stops_cleanly(house, how)


async def test_while_discord_hangs_and_the_hand_then_resumes(house):
    await house.start()
    table = await house.deal(ELEVEN)
    house.discord.gateway.silent = True
    await house.faults.hold("POST", anything_of(house.ana.click(table, "Hit"))).struck()

    await stops_cleanly(house, signal.SIGTERM)

    house.discord.gateway.silent = False
    await house.start()
    assert (await house.shows_the_newest()).cards["ana"] == ["5s", "6h", "2s"]
    assert picture((await told(house.ana.click(table, "Stand"))).shown).results


async def test_a_backup_that_takes_too_long_is_not_waited_for(house):
    shutil.copyfile(NEWEST_SAMPLE, house.bot.database)
    (house.bot.directory / "slow-backups").touch()
    await house.start()
    await house.until((house.bot.directory / "computing").exists)

    await stops_cleanly(house, signal.SIGTERM, in_order=False)

    house.audit()


@pytest.mark.worker_processes
async def test_a_killed_bot_takes_its_worker_with_it(house):
    (house.bot.directory / "busy-workers").touch()
    await house.start()
    house.ana.slash(house.channel, "rules")
    await house.until((house.bot.directory / "computing").exists)

    assert await house.bot.signal_and_watch(signal.SIGKILL) == -signal.SIGKILL
