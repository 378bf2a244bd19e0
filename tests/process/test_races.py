"""Actions that reach the bot at the same moment, and responses that reach Discord in the wrong order."""

import pytest

from tests.loopback.messages import Message
from tests.process.house import ELEVEN, WINNER, anything_of, told

pytestmark = pytest.mark.asyncio(loop_scope="module")

PACES = pytest.mark.parametrize("pace", ["in order", "together"])
# Two seats of eleven against seventeen, then small cards.
ELEVENS = "5s 5d 9d 6h 6c 8c 2s 3s 4s 2d 3d 4d 2h 3h"


@PACES
@pytest.mark.parametrize(("move", "doubles"), [("Hit", []), ("Double", [100])])
async def test_a_double_tap_draws_one_card(running, pace, move, doubles):
    ana = running.ana
    table = await running.deal(ELEVENS, ana, running.ben, pace=pace)

    await told(ana.click(table, move), ana.click(table, move))

    assert (await running.shows_the_newest()).cards["ana"] == ["5s", "6h", "2s"]
    assert running.entries(ana, "double") == doubles
    assert not running.violations


async def test_two_seats_that_hit_together_both_get_a_card(running):
    table = await running.deal(ELEVENS, running.ana, running.ben, pace="together")

    await told(running.ana.click(table, "Hit"), running.ben.click(table, "Hit"))

    shown = await running.shows_the_newest()
    assert len(shown.cards["ana"]) == len(shown.cards["ben"]) == 3


@PACES
@pytest.mark.parametrize("seats", [1, 2])
async def test_same_bet_twice_is_staked_once(running, pace, seats):
    ana, players = running.ana, [running.ana, running.ben][:seats]
    # Alone, the second round is a natural, so it is over before the second tap is looked at.
    table = await running.deal(ELEVENS if seats == 2 else f"{WINNER} As 9c Kd 7c", *players, pace=pace)
    for player in players:
        await told(player.click(table, "Stand"))

    await told(ana.click(table, "Same bet"), ana.click(table, "Same bet"))

    assert running.entries(ana, "bet") == [100, 100]
    assert (await running.shows_the_newest()).round == (2 if seats == 1 else 1)


async def test_all_in_from_two_channels_takes_one_bet(running):
    channels = running.channel, running.guild.channel()

    answers = await told(*(running.ana.slash(channel, "blackjack", bet="all") for channel in channels))

    assert running.entries(running.ana, "bet") == [1000]
    await running.until(lambda: sum(answer.private or bool(answer.followups) for answer in answers) == 1)


async def test_two_dailies_pay_once(running):
    answers = await told(*(running.ana.slash(running.channel, "daily") for _ in range(2)))

    assert running.entries(running.ana, "daily") == [200]
    assert sum("Your daily is" in answer.text for answer in answers) == 1


async def test_a_response_that_is_overtaken_does_not_stay_on_show(running):
    table = await running.deal(ELEVENS, running.ana, running.ben, pace="together")
    first = running.ana.click(table, "Hit")
    held = running.faults.hold("POST", anything_of(first))
    await held.struck()
    await told(running.ben.click(table, "Hit"))

    held.remove()
    await told(first)

    assert (await running.shows_the_newest()).cards["ben"] == ["5d", "6c", "3s"]


async def test_an_edit_that_is_overtaken_by_a_click_does_not_stay_on_show(running):
    table = await running.deal(ELEVENS, running.ana, running.ben, pace="together")
    held = running.faults.hold("PATCH", "*")
    running.faults.fail("POST", anything_of(running.ana.click(table, "Hit")), 404, 10062)
    await held.struck()
    await told(running.ben.click(table, "Hit"))

    versions = len(table.history)
    held.remove()
    await running.until(lambda: len(table.history) > versions)

    assert len((await running.shows_the_newest()).cards["ben"]) == 3


@pytest.mark.parametrize("held_until", ["never", "it is applied", "it is confirmed"])
async def test_two_commands_at_once_leave_one_table(running, held_until):
    first = running.ana.slash(running.channel, "blackjack", bet="10")
    if held_until != "never":
        held = running.faults.hold("POST", anything_of(first), after=held_until == "it is confirmed")
        await held.struck()
    await told(running.ben.slash(running.channel, "blackjack", bet="20"))
    running.faults.clear()
    await told(first)

    await running.shows_the_newest()
    assert "bets 10" in running.channel.table.text and "bets 20" in running.channel.table.text


async def test_a_click_on_a_copy_that_the_bot_never_heard_of_brings_it_up_to_date(running):
    """Such a copy is left by a bot that is killed between posting it and saving its id."""
    table = await running.deal(ELEVEN)
    copy = Message(running.channel, table.flags, {})
    copy.write({"components": table.components}, [])
    await told(running.ana.click(table, "Hit"))

    await told(running.ana.click(copy, "Hit"))

    assert (await running.shows_the_newest()).cards["ana"] == ["5s", "6h", "2s"]


async def test_a_flood_is_refused_and_everyone_else_is_answered(running):
    table = await running.deal(ELEVEN)
    flood = [running.ben.click(table, "Hit") for _ in range(300)]
    move = running.ana.click(table, "Hit")
    flood += [running.ben.slash(running.channel, "balance") for _ in range(300)]
    others = [running.guild.member(f"m{n}").slash(running.channel, "daily") for n in range(10)]

    await told(move, *others, *flood)

    assert move.public and all("Your daily is" in answer.text for answer in others)
    assert all(answer.private for answer in flood)
    assert any("too fast" in answer.text for answer in flood)
    assert not running.violations
