"""Posts and roles when the process is killed between Discord's doing a thing and the bot's hearing of it."""

import re
import time

import discord
import pytest

from tests.databases import query, tamper
from tests.features.community.helpers import end_the_week
from tests.process.house import WINNER, anything_of, told
from tests.process.witness import tables_in


async def kill_once(house, fault):
    await fault.struck()
    await house.bot.kill()
    fault.remove()


@pytest.mark.parametrize("got_through", [True, False])
async def test_a_podium_is_posted_once(house, got_through):
    await house.start()
    news, crown = house.guild.channel("news"), house.guild.role()
    await told(house.admin.slash(house.channel, "casino community", announcements=news, champion_role=crown))
    await told(house.ana.click(await house.deal(WINNER), "Stand"))
    await house.stop()
    end_the_week(house.bot.database, time.time())
    path = f"/channels/{news.id}/messages"
    cut = (
        house.faults.hold("POST", path, after=True)
        if got_through
        else house.faults.reset("POST", path, times=99)
    )

    house.bot.spawn()
    await kill_once(house, cut)
    news.nonces.clear()  # Discord remembers one for only a few minutes.
    await house.start()

    await house.until(lambda: query(house.bot.database, "SELECT done FROM announcements") == [(1,)])
    (post,) = news.messages.values()
    assert "**ana** is the champion" in post.text
    await house.until(lambda: crown.holders == {house.ana})


async def test_a_role_that_landed_as_the_bot_died_is_paid_for_once_and_kept(house):
    await house.start()
    role = house.guild.role()
    await told(house.admin.slash(house.channel, "casino sell", role=role, price="300"))
    page = (await told(house.ana.slash(house.channel, "shop"))).message
    await told(house.ana.select(page, str(role.id)))
    landed = house.faults.hold("PUT", "*/roles/*", after=True)

    house.ana.click(page, "Buy")
    await kill_once(house, landed)
    tamper(house.bot.database, "UPDATE owed SET due_at = 0 WHERE kind = 'settle role'")  # A minute passes.
    await house.start()

    await house.until(lambda: not query(house.bot.database, "SELECT 1 FROM orders"))
    assert role.holders == {house.ana}
    assert (house.entries(house.ana, "shop"), house.entries(house.ana, "shop refund")) == ([300], [])
    house.audit()


@pytest.mark.parametrize("options", [{}, {"bet": "10"}], ids=["empty", "seated"])
async def test_a_copy_of_a_table_that_was_posted_as_the_bot_died_leaves_one_table(house, options):
    await house.start()
    await told(house.ana.slash(house.channel, "blackjack", **options))
    await house.until(lambda: query(house.bot.database, "SELECT 1 FROM tables WHERE message != 0"))

    second = house.ben.slash(house.channel, "blackjack", **options)
    await kill_once(house, house.faults.hold("POST", anything_of(second), after=True))
    assert len(tables_in(house.channel)) == 2
    await house.start()

    await house.until(lambda: len(tables_in(house.channel)) == 1)
    assert discord.Permissions(int(re.search(r"permissions=(\d+)", house.bot.output)[1])).read_message_history
