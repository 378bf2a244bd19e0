"""The real process on a machine whose clock is wrong. Discord's is right."""

import time

from tests.databases import query
from tests.process.house import WINNER, told

DAY = 24 * 3600


def set_clock(house, days):
    (house.bot.directory / "clock-error").write_text(str(days * DAY))


async def buy_a_role_for_30_days(house):
    role = house.guild.role()
    await told(house.admin.slash(house.channel, "casino sell", role=role, price="300", days=30))
    page = (await told(house.ana.slash(house.channel, "shop"))).message
    await told(house.ana.select(page, str(role.id)))
    await told(house.ana.click(page, "Buy"))
    return role


async def test_a_start_35_days_ahead_does_nothing_early_and_writes_no_wrong_date(house):
    database, gone = house.bot.database, house.guild
    await house.start()
    await told(house.ana.slash(house.channel, "daily"))
    gone.remove_bot()
    await house.until(lambda: query(database, "SELECT 1 FROM removals"))
    house.move_to_a_new_server()
    await told(house.admin.slash(house.channel, "casino community", seasons="monthly"))
    role = await buy_a_role_for_30_days(house)
    await house.stop()

    set_clock(house, 35)
    await house.start()
    await told(house.ana.click(await house.deal(WINNER), "Stand"), house.ben.slash(house.channel, "daily"))
    await house.until(lambda: not query(database, "SELECT 1 FROM owed WHERE due_at <= ?", int(time.time())))
    await house.stop()

    assert "from Discord's" in house.bot.output
    assert query(database, "SELECT season FROM servers WHERE server = ?", house.guild.id) == [(1,)]
    assert role.holders == {house.ana} and query(database, "SELECT erasing FROM removals") == [(0,)]
    for column, table, days_ahead in (
        ("at", "ledger", 0),
        ("starts_at", "periods", 0),
        ("daily_until", "members", 1),
    ):
        assert (
            query(database, f"SELECT max({column}) FROM {table}")[0][0] <= time.time() + days_ahead * DAY + 5
        )
    assert (
        query(database, "SELECT due_at FROM owed WHERE kind = 'daily backup'")[0][0] < time.time() + 2 * DAY
    )


async def test_a_role_bought_a_year_behind_keeps_its_days_whatever_the_clock_does_next(house):
    set_clock(house, -365)
    await house.start()
    before = time.time()
    role = await buy_a_role_for_30_days(house)

    set_clock(house, 35)
    await told(house.admin.slash(house.channel, "casino community", seasons="monthly"))

    ((until,),) = query(house.bot.database, "SELECT until FROM granted_roles")
    assert before - 5 <= until - 30 * DAY <= time.time() + 5 and role.holders == {house.ana}
    assert query(house.bot.database, "SELECT max(at) FROM changes")[0][0] <= time.time() + 5
