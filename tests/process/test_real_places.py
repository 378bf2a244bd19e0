"""Where the real Discord differs from a kinder simulator."""

import time

import pytest

from tests.process.house import told
from tests.process.witness import picture

pytestmark = pytest.mark.asyncio(loop_scope="module")

LOW_CARDS = "2s 2h 9d 3s 3h 8c 2d 2c 4d"


async def test_together_a_second_tap_counts_once_though_it_came_with_the_new_message(running):
    table, now = await running.deal(LOW_CARDS, running.ana, running.ben, pace="together"), time.time()
    await told(running.ana.click(table, "Hit", at=now))

    assert "double tap" in (await told(running.ana.click(table, "Hit", at=now + 0.39))).text

    later = await told(running.ana.click(table, "Hit", at=now + 0.41))
    assert picture(later.shown).cards["ana"] == ["2s", "3s", "2d", "2c"]


@pytest.mark.parametrize("cause", ["private thread", "Connect"])
async def test_a_place_that_the_dealer_cannot_reach_takes_no_bet(running, cause):
    is_voice = cause == "Connect"
    place = running.guild.voice_channel(connect=False) if is_voice else running.channel.thread(private=True)

    answer = await told(running.ana.slash(place, "blackjack", bet="100"))

    assert answer.private and cause in answer.text and not running.entries(running.ana, "bet")
    if not is_voice:
        place.add_bot()
        assert (await told(running.ana.slash(place, "blackjack", bet="100"))).public
