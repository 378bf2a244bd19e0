"""The `race` format."""

import json
import re

from tests.club import buttons, refused, said
from tests.features.community.helpers import DAY
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.tournaments.helpers import Event, balances, pings, tens


async def test_a_race_is_played_alone_and_stays_sealed_until_the_close(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = club.players[:3]
        event = await Event.under_way(club, ana, ben, format="race", hands=2)
        assert pings(club) == [[ana.id, ben.id]]
        table = await event.race(ana, 137, 0)
        assert table.ephemeral
        assert "Your stack: 863\nYou have finished." in said(table)
        assert buttons(await event.own_table(ana)) == ["Standings", "Check shoe"]

        start = len(club.env.http_requests)
        await club.wait(DAY - 60)
        assert "Press Play" in refused(await event.press(cho, "Join"))
        await event.race(cho, 30, 0)
        await cho.click(await event.own_table(cho), label="Standings")
        await club.slash(ben, "tournament list")
        await club.wait(15)
        assert "Finished (2): Ana, Cho" in event.text
        assert not re.search(
            r"(?<!\w)863(?!\w)", json.dumps([each.json for each in club.env.http_requests[start:]])
        )

        await club.wait(60)
        assert "🥇 Cho · stack 970 · wins 300\n🥈 Ana · stack 863\n3. Ben · placed no bet" in event.text
        assert await balances(club, ana, ben, cho) == [900, 900, 1200]
        assert len(pings(club)) == 1


async def test_equal_stacks_share_their_places_prizes(club_with):
    async with club_with(shuffle=tens) as club:
        five = club.players[:5]
        event = await Event.under_way(club, *five, format="race", hands=1, window="10m", buy_in=20)
        for who, loss in zip(five, (0, 0, 0, 500, 500), strict=True):
            await event.race(who, loss)
        await club.wait(605)
        assert event.places == [("Ana", 33.34), ("Ben", 33.33), ("Cho", 33.33), ("Dev", 0), ("Eve", 0)]
        assert event.text.count("🥇") == 3
        assert "4. Dev" in event.text


async def test_withdrawing_ends_with_the_first_hand(club_with):
    async with club_with(shuffle=tens) as club:
        ana = club.ana
        event = await Event.under_way(club, ana, club.ben, format="race")
        before = await event.own_table(ana)
        assert "you have 1,000 chips" in refused(await event.press(ana, "Withdraw"))
        assert "Press Join" in refused(await ana.click(before, label="Min 10"))
        await event.press(ana, "Join")
        assert "from before you withdrew" in refused(await ana.click(before, label="Min 10"))
        await ana.click(await event.own_table(ana), label="Min 10")
        assert "no withdrawing" in refused(await event.press(ana, "Withdraw"))
        assert await club.balance(ana) == 900


async def test_a_hand_that_is_open_at_the_close_stands_and_every_shoe_opens(club_with):
    async with club_with("Ts 9d Kh 8c " * 2) as club:
        ana, ben = club.ana, club.ben
        event = await Event.under_way(club, ana, ben, format="race", window="10m", hands=5)
        idle = await event.race(ben, 0)
        await club.wait(500)
        await ana.click(open_hand := await event.own_table(ana), label="Max 500")
        await club.wait(105)
        assert "🥇 Ana · stack 1,460 · wins 200\n🥈 Ben · stack 970" in event.text
        assert "The race has closed." in said(open_hand)
        assert "is over" in refused(await ben.click(idle, label="Same bet"))
        history = (await club.slash(ben, "history")).response
        await ben.select(history, ["-1:1"])
        assert "Secret" in said(await ben.click(history, label="Check this shoe"))


async def test_those_who_are_out_rank_last_and_later_ones_first(club_with):
    async with club_with(shuffle=tens) as club:
        trio = club.players[:3]
        event = await Event.under_way(club, *trio, format="race", window="10m", hands=3, max_bet=1000)
        assert "You are out" in said(await event.race(club.ana, 991))
        await event.race(club.ben, 0, 1000)
        await event.race(club.cho, 990, 0, 0)
        await club.wait(605)
        assert [name for name, _ in event.places] == ["Cho", "Ben", "Ana"]


async def test_a_ban_stops_play_and_deleting_gives_no_second_attempt(club_with, database):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = club.players[:3]
        event = await Event.under_way(club, ana, ben, cho, format="race", window="10m", buy_in=0, prize=90)
        await event.race(ana, 0)
        await choose(club, ana, "Delete my data", "Yes, delete it")
        assert "one attempt" in refused(await event.press(ana, "Join"))
        table = await event.race(ben, 0)
        await event.race(cho, 500)
        await club.admin("ban", member=ben)
        await club.admin("unban", member=ben)
        assert "removed" in refused(await ben.click(table, label="Min 10"))
        await club.wait(605)
        assert event.places == [("Cho", 90), ("A player", 0), ("Ben", 0)]
        assert tables_naming(database, ana.id) <= {"members", "wallets"}
