"""The challenge when the process is killed in an attempt, and at midnight."""

import time

from tests.databases import query, tamper
from tests.features.challenge.helpers import labels, puzzles_in
from tests.process.house import anything_of, told
from tests.process.test_community import kill_once


async def test_kills_lose_no_answer_and_pay_and_post_once(house):
    database = house.bot.database
    await house.start()
    news = house.guild.channel("news")
    await told(house.admin.slash(house.channel, "casino community", announcements=news))
    page = (await told(house.ana.slash(house.channel, "challenge"))).message
    *pressed, last_move, _ = labels(puzzles_in(database))
    for label in pressed:
        await told(house.ana.click(page, label))
    its_id = page.custom_id(last_move)
    unanswered = house.ana.click(page, last_move)
    await kill_once(house, house.faults.hold("POST", anything_of(unanswered)))

    await house.start()
    await told(house.ana.click(page, custom_id=its_id))  # a second tap
    await told(house.ana.click(page, "Next"))
    assert "100 of 100" in page.text
    await house.bot.kill()
    now = int(time.time())
    tamper(
        database,
        f"UPDATE periods SET ends_at = {now} WHERE span = 'day';"
        f"UPDATE owed SET due_at = {now} WHERE kind = 'freeze periods'",
    )
    posting = house.faults.hold("POST", f"/channels/{news.id}/messages", after=True)
    house.bot.spawn()
    await kill_once(house, posting)
    news.nonces.clear()

    await house.start()
    await house.until(lambda: query(database, "SELECT done FROM announcements") == [(1,)])
    (post,) = news.messages.values()
    assert "**100** ana" in post.text and house.entries(house.ana, "challenge") == [400]
    house.audit()
