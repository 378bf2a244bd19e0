"""Whatever Discord does to a request, chips move once and the channel ends with one table, up to date."""

import asyncio
import random
import time

import pytest

from tests.loopback.interactions import DEFERS
from tests.process.crowd import gather_parties
from tests.process.house import ELEVEN, WINNER, anything_of, told
from tests.process.witness import Ledger, Witness, picture

pytestmark = pytest.mark.asyncio(loop_scope="module")

FAULTS = {
    "429": lambda faults, *where, **when: faults.rate_limit(*where, 0.05, **when),
    "500": lambda faults, *where, **when: faults.fail(*where, 500, **when),
    "reset": lambda faults, *where, **when: faults.reset(*where, **when),
}
ASKED_AGAIN = (40060, 10015)  # "already acknowledged" and "unknown webhook"
APPLIED = pytest.mark.parametrize("applied", [False, True], ids=["before", "after"])


@APPLIED
@pytest.mark.parametrize("fault", FAULTS)
async def test_a_win_whose_response_fails_is_paid_once_and_shown(running, fault, applied):
    table = await running.deal(WINNER)

    answer = running.ana.click(table, "Stand")
    struck = FAULTS[fault](running.faults, "POST", anything_of(answer), after=applied)

    await told(answer)  # Or the player would read "This interaction failed".
    assert (await running.shows_the_newest()).results == {"ana": (100_00, 1100_00)}
    assert running.entries(running.ana, "payout") == [200]
    assert struck.hits == 1


async def test_a_win_is_shown_once_an_outage_is_over(running):
    table = await running.deal(WINNER)
    outage = running.faults.reset("*", "*", probability=1)

    running.ana.click(table, "Stand")
    await running.until(lambda: outage.hits >= 4 and running.entries(running.ana, "payout"))
    assert not picture(table).results
    outage.remove()

    assert (await running.shows_the_newest()).results == {"ana": (100_00, 1100_00)}
    assert running.entries(running.ana, "payout") == [200]


@pytest.mark.parametrize("fault", ["500", "reset"])
@pytest.mark.parametrize("first_table", [True, False])
async def test_a_command_whose_response_is_lost_leaves_one_table(running, fault, first_table):
    if not first_table:
        await running.deal(ELEVEN)

    answer = running.ana.slash(running.channel, "blackjack", bet="10")
    FAULTS[fault](running.faults, "POST", anything_of(answer), after=True)
    await told(answer)
    await running.until(lambda: len(answer.message.history) > 1)  # The bot has found it, and made sure.

    await running.shows_the_newest()
    assert running.channel.table is answer.message


async def test_a_repost_whose_response_is_lost_makes_no_second_table(running):
    table = await running.deal(f"{WINNER} {ELEVEN}")
    lost = running.faults.reset("POST", f"/channels/{running.channel.id}/messages", after=True, probability=1)
    table.delete()
    running.ana.click(table, "Stand")
    await running.until(lambda: lost.hits >= 2)

    # A new round begins between two tries, by a click on the message that has gone.
    running.ana.click(table, custom_id=running.channel.table.custom_id("Same bet"))
    await running.until(lambda: len(running.entries(running.ana, "bet")) == 2)
    lost.remove()

    assert (await running.shows_the_newest()).round == 2


async def test_an_expired_token_gives_way_to_the_channel(running, monkeypatch):
    table = await running.deal(ELEVEN)
    monkeypatch.setattr(running.discord, "token_seconds", 0)

    running.faults.fail("POST", anything_of(running.ana.click(table, "Hit")), 404, 10062)

    await running.until(lambda: len(picture(table).cards["ana"]) == 3)
    assert {request.code for request in running.violations} == {50027}


async def test_clicks_that_wait_for_a_locked_database_are_deferred_and_then_told(running):
    table = await running.deal(ELEVEN)

    with running.database_locked():
        # Each waits a second for the lock, in turn, so the last cannot be answered within three.
        *_, last = answers = [running.ana.click(table, "Hit") for _ in range(3)]
        running.faults.reset("POST", anything_of(last), after=True)  # It never learns that it has deferred.
        await told(*answers)

    assert last.kind in DEFERS
    assert all(answer.private and "locked" in answer.text for answer in answers)
    assert picture((await told(running.ana.click(table, "Hit"))).shown).cards["ana"] == ["5s", "6h", "2s"]


async def test_a_click_during_a_gateway_drop_counts_once_after_the_resume(running):
    table, gateway = await running.deal(ELEVEN), running.discord.gateway
    before = gateway.counts.copy()

    gateway.drop(running.guild.shard)
    await told(running.ana.click(table, "Hit"))

    assert gateway.counts - before == {"resume": 1}
    assert (await running.shows_the_newest()).cards["ana"] == ["5s", "6h", "2s"]


async def test_both_shards_deal(running):
    shards = set()
    for _ in range(2):
        running.move_to_a_new_server()
        await told(running.ana.click(await running.deal(WINNER), "Stand"))
        assert running.entries(running.ana, "payout") == [200]
        shards.add(running.guild.shard)
    assert shards == {0, 1}


async def test_after_a_storm_every_channel_has_one_table_on_its_newest_state(running):
    discord, faults = running.discord, running.faults
    (running.bot.directory / "cards").unlink(missing_ok=True)
    parties = await gather_parties([running.guild, discord.guild()], 8, random.Random(1))
    storm = [faults.delay("*", "*", (0, 0.05), probability=0.3, after=after) for after in (False, True)]
    storm.append(FAULTS["429"](faults, "*", "*", probability=0.05))
    for after in (False, True):
        storm.append(FAULTS["500"](faults, "*", "*", probability=0.01, after=after))
        storm.append(FAULTS["reset"](faults, "*", "*", probability=0.05, after=after))

    for gust in range(20):
        await asyncio.gather(*(party.play(10, patience_seconds=0.2) for party in parties))
        if gust == 0:
            discord.gateway.drop()
        elif gust > 1 and all(fault.hits for fault in storm):
            break
    assert all(fault.hits for fault in storm)
    faults.clear()

    def calm():
        # discord.py waits a second before it repeats a request.
        quiet = time.monotonic() - discord.requests[-1].at > 1.1
        return quiet and all(running.is_up_to_date(party.channel) for party in parties)

    await running.until(calm)
    witness = Witness()
    for party in parties:
        witness.read(party.channel)
    assert witness.results
    Ledger(running.bot.database).catch_up().confirm(witness.results)
    # Only by asking again can the bot learn whether a failed response got through.
    failed = {token_of(each) for each in discord.requests if each.status in (None, 429, 500)}
    assert not [
        each for each in running.violations if each.code not in ASKED_AGAIN or token_of(each) not in failed
    ]


def token_of(request):
    return request.path.split("/")[3] if request.path.startswith(("/interactions", "/webhooks")) else None
