import re

import pytest

from tests.process import planted
from tests.process.house import ELEVEN, anything_of, told
from tests.process.witness import tables_in
from tests.soak.kills import soak


async def test_hands_chips_and_tournaments_survive_a_few_kills():
    figures = await soak(kills=4, seed=1, tables=6)

    assert figures["hands resumed"] and figures["results shown, each in the ledger once"]
    assert all(figures[f"kills during {moment}"] for moment in ("a sign-up", "heats", "a final", "a race"))
    assert figures["tournaments with two stages"] and figures["tournaments ended: race"]


async def test_the_checks_of_tournaments_catch_bugs_that_the_audit_cannot_see():
    with pytest.raises(AssertionError) as caught:
        await soak(kills=0, seed=1, tables=2, bugs=planted.BUGS)

    assert set(re.findall(r"^(\w+): ", str(caught.value), re.MULTILINE)) == set(planted.BUGS)


async def test_the_old_copy_of_a_table_that_was_being_moved_is_removed(house):
    await house.start()
    old = await house.deal(ELEVEN)
    removal = house.faults.reset("DELETE", "*", probability=1)
    new = (await told(house.ana.slash(house.channel, "blackjack"))).message
    await removal.struck()
    await house.bot.kill()
    removal.remove()
    assert tables_in(house.channel) == [old, new]

    await house.start()

    await house.until(lambda: tables_in(house.channel) == [new])


async def test_a_table_that_had_just_emptied_is_shown_empty(house):
    await house.start()
    table = await house.deal(ELEVEN)
    await told(house.ana.click(table, "Stand"))
    outage = house.faults.reset("PATCH", "*", probability=1)
    lost = house.faults.reset("POST", anything_of(house.ana.click(table, "Leave")), probability=1)
    await lost.struck()
    await house.bot.kill()
    outage.remove()
    assert "Same bet" in table.buttons

    await house.start()

    await house.until(lambda: "The table is open" in table.text)


async def test_a_download_that_was_cut_off_leaves_no_copy_behind(house):
    await house.start()
    menu = (await told(house.ana.slash(house.channel, "privacy"))).message
    upload = house.faults.hold("*", anything_of(house.ana.click(menu, "Download")))
    folder = house.bot.database.parent
    await house.until(lambda: any(folder.glob("*.scratch-*/*")))
    await house.bot.kill()
    upload.remove()

    await house.start()

    assert not any(folder.glob("*.scratch-*"))
