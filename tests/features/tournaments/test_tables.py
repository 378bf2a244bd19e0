"""The `tables` format, played through its buttons."""

import hmac
import json
import re

from bot.engine.proof import verify_record
from bot.engine.shoe import fair_shuffle
from tests.club import buttons, options, parts, refused, said
from tests.databases import query
from tests.features.community.helpers import posts, with_news
from tests.features.tournaments.helpers import Event, balances, pings, stacks, tens


async def test_a_final_is_played_from_sign_up_to_podium(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = trio = club.players[:3]
        event = await Event.create(club, *trio, buy_in=100, hands=2, starts_in="10m", prize=50)
        assert "Buy-in 100 chips · pool 350 chips" in event.text
        assert "Entered (3): Ana, Ben, Cho" in event.text
        assert await balances(club, *trio) == [900, 900, 900]
        await club.wait(590)
        assert not event.tables
        await club.wait(15)

        (table,) = event.tables
        assert [thread.name for thread in event.threads] == ["Tournament 1 · table 1"]
        assert f"/{table.channel.id}/{table.id}" in refused(await event.press(ana, "My table"))
        assert "Hand 1 of 2" in said(table)
        await event.hand(*trio, ana=100, cho=40)
        assert stacks(event.tables[0]) == [("🥇", "Ben", 1000), ("⚪", "Cho", 960), ("⚪", "Ana", 900)]
        await club.wait(10)
        assert re.search(r"1 of 2 hands played\n.*Ben.1,000 · Cho.960 · Ana.900", event.text)

        await event.hand(*trio, ben=50)
        assert event.places == [("Cho", 350), ("Ben", 0), ("Ana", 0)]
        assert await balances(club, ana, ben, cho) == [900, 900, 1250]
        assert "Cho wins the tournament" in said(event.all_tables[0])
        assert pings(club) == [sorted(each.id for each in trio)]
        assert "🥇 Cho · wins 350 chips" in posts(club.channel)[-1]


async def test_heats_send_two_on_with_fresh_stacks(club_with):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, *club.players, hands=1, buy_in=101)
        heats = [[each for each in club.players if each.name in said(table)] for table in event.tables]
        assert list(map(len, heats)) == [4, 4]
        first, second = heats
        await event.hand(*first, **{first[0].name.lower(): 30, first[1].name.lower(): 20})
        assert "You are through" in refused(await event.press(first[2], "My table"))
        assert "did not go on" in refused(await event.press(first[0], "My table"))
        await event.hand(*second, **{each.name.lower(): 500 for each in second[:2]})

        finalists = [*first[2:], *second[2:]]
        (final,) = event.tables
        assert {(name, stack) for _, name, stack in stacks(final)} == {
            (each.name, 1000) for each in finalists
        }
        assert len(event.threads) == 2
        await event.hand(*finalists, **{each.name.lower(): 10 * n for n, each in enumerate(finalists, 1)})
        # Of 808, 30% and 20% are 242.4 and 161.6.
        assert event.places[:4] == list(
            zip((each.name for each in finalists), (405, 242, 161, 0), strict=True)
        )
        standings = said(await event.press(club.ana, "Final standings"))
        assert sorted(re.findall(r"^5\. (\w+) · stage 1", standings, re.MULTILINE)) == sorted(
            each.name for each in (*first[:2], *second[:2])
        )
        assert sorted(user for message in pings(club) for user in message) == sorted(
            each.id for each in (*club.players, *finalists)
        )


async def test_bets_are_sealed_until_the_deal(club_with):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben)
        start = len(club.env.http_requests)
        await event.bet(club.ana, 437)
        await event.tap(club.ana, "Bet")
        await event.tap(club.ben, "Standings")
        await event.press(club.ben, "My table")
        await club.restart()
        await club.wait(10)
        assert re.search(r"Ana 1,000 · 🔒 has bet", said(event.tables[0]))
        sent = json.dumps([each.json for each in club.env.http_requests[start:]])
        assert not re.search(r"(?<![\w.])(437|563)(00)?(?!\w)", sent)
        await event.tap(club.ben, "Max 500")
        assert {"437", "500"} == set(re.findall(r"bet (\d+)", said(event.tables[0])))


async def test_the_first_seat_moves_on_each_hand(club_with):
    async with club_with(shuffle=tens) as club:
        trio = club.players[:3]
        event = await Event.under_way(club, *trio)
        orders = []
        for _ in range(2):
            last = re.search(r"(\w+) 1,000 · acts last", said(event.tables[0]))[1]
            for who in trio:
                await event.tap(who, "Min 10")
            orders.append([])
            for _ in trio:
                name = re.search(r"Your turn, (\w+)", said(event.tables[0]))[1]
                await event.tap(getattr(club, name.lower()), "Stand")
                orders[-1].append(name)
            assert orders[-1][-1] == last
        assert orders[1] == [*orders[0][1:], orders[0][0]]


async def test_one_tap_bets_fit_the_stack_and_a_last_player_wins_at_once(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben = club.ana, club.ben
        event = await Event.under_way(club, ana, ben, stack=500, min_bet=10, max_bet=300)
        assert "That is too much" in refused(await event.bet(ana, 301))
        await event.hand(ana, ben, ana=295)
        assert "Your balance is 205" in refused(await event.bet(ana, 300))
        await event.tap(ana, "Same bet")
        await event.tap(ben, "Same bet")
        assert {"205", "10"} == set(re.findall(r"bet (\d+)", said(event.tables[0])))
        assert "Hint" not in buttons(event.tables[0], enabled=False)
        for _ in range(2):
            await (
                event.tap(ana, "Hit")
                if "Your turn, Ana" in said(event.tables[0])
                else event.tap(ben, "Stand")
            )
        assert event.places == [("Ben", 200), ("Ana", 0)]
        assert "Ana · out at hand 2" in event.text


async def test_a_watcher_and_a_player_who_is_out_cannot_bet(club_with):
    async with club_with(shuffle=tens) as club:
        trio = club.players[:3]
        event = await Event.under_way(club, *trio, stack=100, max_bet=100, min_bet=10)
        watcher = club.players[3]
        assert "anybody can watch" in refused(await watcher.click(event.tables[0], label="Min 10"))
        assert "too late to join" in refused(
            await watcher._dispatch_interaction(
                3, club.channel, {"custom_id": "tournament:1:join", "component_type": 2}
            )
        )
        await event.hand(*trio, cho=95)
        assert "You are out" in refused(await event.tap(club.cho, "Min 10"))
        assert stacks(event.tables[0])[-1] == ("⚪", "Cho", 5)


async def test_the_table_stops_waiting_for_an_absent_player_until_they_are_back(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben = club.ana, club.ben
        event = await Event.under_way(club, ana, ben)
        for bet_seconds in (120, 30):
            await event.tap(ana, "Min 10")
            await club.wait(bet_seconds)
            for _ in range(2):
                await (
                    event.tap(ana, "Stand") if "Your turn, Ana" in said(event.tables[0]) else club.wait(30)
                )
        assert re.search(r"Ben 1,000 · 💤 away", said(event.tables[0]))

        await event.tap(ana, "Min 10")
        await event.tap(ana, "Stand")
        assert "Hand 4 of 10: place your bets" in said(event.tables[0])
        assert "stopped waiting" in refused(await event.tap(ana, "I'm back"))
        await event.tap(ben, "I'm back")
        await event.tap(ana, "Min 10")
        assert "Hand 4 of 10: place your bets" in said(event.tables[0])
        assert "💤" not in said(event.tables[0])
        assert len(pings(club)) == 1


async def test_only_those_who_are_level_on_the_line_play_off(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = trio = club.players[:3]
        event = await Event.under_way(club, *trio, hands=1)
        await event.hand(*trio, cho=10)
        assert "Play-off hand 1 of 3" in said(event.tables[0])
        assert "between others" in refused(await event.tap(cho, "Min 10"))
        await event.hand(ana, ben)
        await event.hand(ana, ben, ana=500)
        assert event.places == [("Ben", 300), ("Ana", 0), ("Cho", 0)]
        assert "Ana · stack 500 after a play-off" in event.text
        history = said(await club.slash(ana, "history"))
        assert re.search(r"Play-off hand 2 of tournament 1 .*\n.*1 mistake", history)
        assert history.count("mistake") == 1
        assert "3 tournament hands" in said(await club.slash(ana, "stats"))


async def test_equal_stacks_share_an_unpaid_place(club_with):
    async with club_with(shuffle=tens) as club:
        trio = club.players[:3]
        event = await Event.under_way(club, *trio, hands=1)
        await event.hand(*trio, ben=10, cho=10)
        assert "🥈 Ben · stack 990\n🥈 Cho · stack 990" in event.text


async def test_after_three_more_hands_a_lot_from_the_shoes_secret_decides(club_with, database):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=1)
        for _ in range(4):
            await event.hand(club.ana, club.ben)
        seats = re.findall(r"(\w+) 1,000 · by lot, as seat (\d)", said(event.all_tables[0]))
        ((secret,),) = query(database, "SELECT secret FROM shoes WHERE retired_at > 0")
        drawn = sorted(seats, key=lambda each: hmac.digest(secret, f"lot:{each[1]}".encode(), "sha256"))
        assert [name for name, _ in event.places] == [name for name, _ in reversed(drawn)]


async def test_the_winner_is_honoured_and_nothing_counts_for_the_season(club_with):
    async with club_with(shuffle=tens) as club:
        news = await with_news(club)
        event = await Event.under_way(club, club.ana, club.ben, hands=1, buy_in=0)
        await event.hand(club.ana, club.ben, ben=500)
        assert posts(news) == ["## 🏆 The podium of tournament 1\n🥇 Ana\n🥈 Ben"]
        hall = (await club.slash(club.cho, "champions")).response
        assert re.search(
            r"Tournament 1\n.*2026\n🥇 Ana", said(await club.cho.click(hall, label="Tournaments"))
        )
        assert "🥇" in said(await club.slash(club.ana, "stats"))
        assert "🥇" not in said(await club.slash(club.ben, "stats"))
        assert await balances(club, club.ana, club.ben) == [1000, 1000]
        assert "Ben" not in said(await club.slash(club.ana, "leaderboard", by="profit"))


async def test_every_hand_is_in_the_history_and_its_shoe_can_be_checked(club_with, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", lambda size: bytes(size))
    async with club_with(shuffle=fair_shuffle) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=2)
        assert "Your table in tournament 1" in repr(parts((await club.slash(club.ana, "fair")).response))
        await event.tap(club.ana, "Min 10")
        await event.run_out()
        history = (await club.slash(club.ana, "history")).response
        assert options(history)[-2:] == ["-1:2", "-1:1"]
        hand = await club.ana.select(history, ["-1:1"])
        assert "Hand 1 of tournament 1" in said(hand)
        assert "Stack afterwards" in said(hand)
        proof = await club.ana.click(history, label="Check this shoe")
        assert "✅" in said(proof)
        verify_record(await club.download(proof))
