"""Creating, joining, repeating and cancelling."""

import pytest

from bot.features.tournaments.plan import MOST_ENTRANTS, Format
from tests.club import options, refused, said
from tests.features.community.helpers import DAY, at, be_down_until, moments, new_role, wait_until
from tests.features.tournaments.helpers import Event, balances, pings, public, tens


async def test_a_format_is_enough(club_with):
    async with club_with() as club:
        now = club.env.now().timestamp()
        tables, race = await Event.create(club), await Event.create(club, format="race")
        assert "Buy-in 100 chips" in tables.text
        assert "10 hands with a stack of 1,000, betting 10 to 500." in tables.text
        assert moments(tables.text)[0] == now + 600
        assert moments(race.text)[1:] == [now + 3600, now + 3600 + DAY]
        assert "stack of 50,000, betting 500 to 25,000" in (await Event.create(club, stack=50_000)).text


async def test_what_cannot_be_played_is_refused_with_the_cause(club_with):
    async with club_with() as club:
        for wishes, cause in [
            ({"min_bet": 2000}, "above the stack (1,000)"),
            ({"min_bet": 50, "max_bet": 20}, "would be above max_bet"),
            ({"window": "1h"}, "Only a race"),
            ({"format": "race", "window": "9m"}, "10 minutes to 7 days"),
            ({"format": "race", "window": "friday"}, "not a length of time"),
            ({"format": "race", "window": "2d", "repeat": "daily"}, "a day at most"),
            ({"starts_in": "8:30"}, "`08:30` or `20:30`"),
        ]:
            assert cause in refused(
                await club.slash(club.boss, "tournament create", **{"format": "tables"} | wishes)
            )
        assert not public(club.channel)
        for _ in range(10):
            await Event.create(club)
        assert "10 open tournaments" in refused(
            await club.slash(club.boss, "tournament create", format="race")
        )
        assert "Give the tournament's `number`" in refused(await club.slash(club.boss, "tournament cancel"))


async def test_staff_run_tournaments_and_only_a_cashier_adds_a_prize(club_with):
    async with club_with() as club:
        staff = await new_role(club, "Staff")
        await club.admin("community", staff_role=staff)
        host = club.guild.add_member(club.env.create_user("Host"), roles=[staff])
        for command, wishes in (("create", {"format": "race"}), ("start", {}), ("cancel", {})):
            assert "Manage Server" in refused(await club.slash(club.ana, f"tournament {command}", **wishes))
        assert "may change balances" in refused(
            await club.slash(host, "tournament create", format="race", prize=5)
        )
        assert "Tournament 1" in said(await club.slash(host, "tournament create", format="race"))
        assert "two entrants" in refused(await club.slash(host, "tournament start"))
        assert "is cancelled" in refused(await club.slash(host, "tournament cancel"))
        assert "cancel tournament 1" in said(await club.admin("log"))


async def test_joining_takes_the_buy_in_once_and_withdrawing_gives_it_back(club_with, monkeypatch):
    monkeypatch.setitem(MOST_ENTRANTS, Format.TABLES, 2)
    async with club_with() as club:
        ana, ben, cho = club.players[:3]
        event = await Event.create(club, ana, buy_in=1000)
        assert "already" in refused(await event.press(ana, "Join"))
        assert "still withdraw from a tournament" in refused(await club.bet(ana))
        assert "In tournaments' pools: 1,000" in said(await club.admin("house"))
        await club.grant(ben, 999)
        assert "The buy-in is 1,000 chips, and you have 999" in refused(await event.press(ben, "Join"))
        await club.admin("ban", member=cho)
        assert "banned" in refused(await event.press(cho, "Join"))
        await event.press(club.players[3], "Join")
        assert "full" in refused(await event.press(club.players[4], "Join"))
        await event.press(ana, "Withdraw")
        assert "not in tournament 1" in refused(await event.press(ana, "Withdraw"))
        assert await balances(club, ana, ben, cho) == [1000, 999, 1000]
        assert "+1,000 · buy-in refund, tournament 1" in said(await club.admin("ledger", member=ana))


@pytest.mark.parametrize("format", ["tables", "race"])
async def test_too_few_entrants_or_a_cancellation_give_everything_back(club_with, format):
    async with club_with(shuffle=tens) as club:
        ana, ben = club.ana, club.ben
        alone = await Event.create(club, ana, format=format, starts_in="1m", prize=500)
        await club.wait(65)
        assert "fewer than two entrants. Every buy-in went back." in alone.text

        event = await Event.under_way(club, ana, ben, format=format, prize=500)
        if format == "race":
            await ana.click(own_table := await event.own_table(ana), label="Max 500")
        else:
            await event.tap(ana, "Max 500")
            await event.tap(ben, "Min 10")
        await club.slash(club.boss, "tournament cancel")
        assert "It was cancelled" in event.text
        assert pings(club) == [[ana.id], [ana.id, ben.id], [ana.id, ben.id]]
        assert "was called off" in public(club.channel)[-1].content
        table = own_table if format == "race" else public(event.threads[0])[0]
        assert said(table) == "Tournament 2 was called off, and every buy-in went back."
        assert await balances(club, ana, ben) == [1000, 1000]
        assert "pools" not in said(await club.admin("house"))
        assert "was called off" in refused(await club.slash(club.boss, "tournament cancel", number=2))


async def test_a_weekly_tournament_keeps_its_time_of_day_until_it_is_cancelled(club_with):
    zone = "America/New_York"
    async with club_with() as club:
        await club.admin("community", time_zone=zone)
        await wait_until(club, at("03-03 12:00", zone))
        first = await Event.create(club, starts_in="friday 20:00", repeat="weekly", buy_in=7)
        assert moments(first.text)[0] == at("03-06 20:00", zone)
        assert "20:00 by the server's clock" in first.text
        await wait_until(club, at("03-06 20:01", zone))
        second = Event(club, 2)
        assert moments(second.text)[0] == at("03-13 20:00", zone) == at("03-06 20:00", zone) + 7 * DAY - 3600
        assert "Buy-in 7 chips" in second.text

        await be_down_until(club, at("03-28 12:00", zone))
        assert moments(Event(club, 3).text)[0] == at("04-03 20:00", zone)
        assert "no longer repeats" in refused(await club.slash(club.boss, "tournament cancel"))
        await wait_until(club, at("04-04 12:00", zone))
        assert len(public(club.channel)) == 3


async def test_one_date_can_be_skipped_and_a_cancellation_says_what_comes_next(club_with):
    async with club_with() as club:
        start = moments((await Event.create(club, repeat="daily")).text)[0]
        skipped = refused(await club.slash(club.boss, "tournament cancel", keep_repeating=True))
        assert moments(skipped) == [start + DAY] == moments(Event(club, 2).text)[:1]
        for who in (club.ana, club.ben):
            await Event(club, 2).press(who, "Join")
        await club.slash(club.boss, "tournament start")
        for number in (3, 2):
            assert "no longer repeats" in refused(
                await club.slash(club.boss, "tournament cancel", number=number)
            )


async def test_the_message_follows_the_settings(club_with):
    async with club_with() as club:
        event = await Event.create(club)
        await club.wait(15)
        await club.admin("community", time_zone="Asia/Tokyo")
        await club.admin("economy", currency="gems")
        assert "Buy-in 100 gems" in event.text
        assert "(Asia/Tokyo)" in event.text


async def test_the_list_shows_what_is_coming_and_what_has_finished(club_with, monkeypatch):
    async with club_with(shuffle=tens) as club:
        assert "No tournament is open" in refused(await club.slash(club.ana, "tournament list"))
        played = await Event.under_way(club, club.ana, club.ben, hands=1)
        await played.hand(club.ana, club.ben, ana=10)
        await Event.create(club, format="race")
        with monkeypatch.context() as patch:  # The list must not load every entrant.
            patch.delattr("bot.store.queries.tournaments.entrants")
            listed = (await club.slash(club.cho, "tournament list")).response
        assert "Tournament 2 · starts" in said(listed)
        assert "### Finished\nTournament 1 · won by Ben" in said(listed)
        assert options(listed) == ["2", "1"]
        await club.cho.click((await club.cho.select(listed, ["2"])).response, label="Join")
        await club.wait(15)
        assert "Entered (1): Cho" in Event(club, 2).text
        assert "you are in" in said(await club.slash(club.cho, "tournament list"))
        assert "you are in" not in said(await club.slash(club.ana, "tournament list"))
