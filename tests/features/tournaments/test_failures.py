"""A tournament finishes, and pays once, whatever happens around it."""

import asyncio
import json

import discord
import pytest

from bot.cli.copying import back_up
from tests.club import refused, said
from tests.databases import backend_of, faults, tamper
from tests.features.community.helpers import DAY, be_down_until, moments, posts
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.tournaments.helpers import Event, balances, pings, stacks, tens


async def test_it_ends_with_everybody_absent_and_a_restart_at_every_turn(club_with):
    async with club_with(shuffle=tens) as club:
        await club.admin("table", turn_seconds=10)
        event = await Event.under_way(club, *club.players[:2], hands=1)
        await event.tap(club.ana, "Min 10")
        for _ in range(20):
            if not event.places:
                await club.restart()
                await club.wait(125)
        assert await balances(club, club.ana, club.ben) == [1100, 900]
        assert (len(event.threads), len(event.all_tables), len(pings(club))) == (1, 1, 1)
        assert sum("podium" in post for post in posts(club.channel)) == 1


async def test_after_an_outage_it_starts_late_and_a_race_has_its_whole_window(club_with):
    async with club_with() as club:
        tables = await Event.create(club, club.ana, club.ben)
        race = await Event.create(club, club.ana, club.ben, format="race", window="1h")
        await be_down_until(club, back := club.env.now().timestamp() + 2 * DAY)
        assert "Hand 1 of 10" in said(tables.tables[0])
        assert moments(race.text)[0] == back + 3600


async def test_deleted_messages_come_back_with_no_second_ping(club_with):
    async with club_with(shuffle=tens) as club:
        event = await Event.create(club, club.ana, club.ben)
        club.env.backend.delete_message(club.channel.id, event.message.id)
        await club.slash(club.boss, "tournament start")
        (table,) = event.tables
        club.env.backend.delete_message(table.channel.id, table.id)
        await club.wait(15)
        await event.press(club.ana, "My table")
        assert "Hand 1 of 10" in said(event.tables[0])
        assert len(pings(club)) == 1


async def test_a_table_is_in_the_channel_without_the_right_to_a_thread_or_once_it_is_deleted(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben = club.ana, club.ben
        event = await Event.under_way(club, ana, ben, hands=1)
        await event.tap(ana, "Max 500")
        club.env.backend.delete_channel(event.threads[0].id)
        await club.env.settle()
        assert [table.channel.id for table in event.tables] == [club.channel.id]
        await event.hand(ana, ben, ana=10)
        assert event.places == [("Ben", 200), ("Ana", 0)]

        await club.deny_threads()
        second = await Event.under_way(club, *club.players)
        assert [table.channel.id for table in second.tables] == [club.channel.id] * 2
        await club.admin("close")
        await club.deal(ana)
        assert len(second.tables) == 2
        assert "Your turn, Ana" in club.text


async def test_no_clock_starts_until_the_table_is_posted(club_with, monkeypatch):
    create_thread = discord.TextChannel.create_thread

    async def rate_limited(channel, **options):
        await asyncio.sleep(900)
        return await create_thread(channel, **options)

    monkeypatch.setattr(discord.TextChannel, "create_thread", rate_limited)
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = club.players[:3]
        event = await Event.under_way(club, ana, ben, cho, hands=1)
        await choose(club, cho, "A day", "Yes, start my break")
        for _ in range(10):
            await club.wait(100)
        assert "Hand 1 of 1: place your bets" in said(event.tables[0])
        assert pings(club) == [[ana.id, ben.id]]
        await club.wait(25)
        assert "Your turn" in said(event.tables[0])


async def test_a_table_that_cannot_be_posted_is_not_played_and_the_buy_ins_go_back(club_with):
    async with club_with(shuffle=tens) as club:
        event = await Event.create(club, club.ana, club.ben, starts_in="1m")
        await club.deny_threads()
        club.env.inject_error(
            "POST", f"/channels/{club.channel.id}/messages", status=403, code=50013, times=None
        )
        for seconds in (65, 600):
            await club.wait(seconds)
        assert "0 of 10 hands played" in event.text
        await be_down_until(club, club.env.now().timestamp() + DAY)
        assert await balances(club, club.ana, club.ben) == [1000, 1000]


async def test_a_deleted_channel_refunds_before_the_start_and_pays_after_it(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = club.players[:3]
        playing = await Event.under_way(club, ana, ben, hands=1)
        await playing.tap(ana, "Max 500")
        await Event.create(club, cho, starts_in="1d")
        club.env.backend.delete_channel(club.channel.id)
        club.channel = club.guild.create_text_channel("new")
        await club.env.settle()
        assert await club.balance(cho) == 1000
        for _ in range(20):
            await club.wait(30)
        assert sorted(await balances(club, ana, ben)) == [900, 1100]


async def test_a_member_who_deletes_their_data_is_struck_off_or_ranks_last(club_with, database):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho, dev = club.players[:4]
        event = await Event.create(club, ana, ben, cho, dev, hands=3)
        await choose(club, dev, "Delete my data", "Yes, delete it")
        await club.slash(club.boss, "tournament start")
        assert "pool 300 chips" in event.text
        await event.hand(ana, ben, cho, ana=10, ben=20)
        data = json.loads(await club.download(await choose(club, cho, "Download my data")))
        assert [each["hands"] for each in data["tournament_hands"]] == [
            [{"cards": ["Ts", "Ts"], "bet": 1000}]
        ]
        assert [each.get("season") or f"t{each['tournament']}" for each in data["wallets"]] == ["t1", 1]

        assert "lose your place in tournament 1" in said(await choose(club, cho, "Delete my data"))
        await choose(club, cho, "Delete my data", "Yes, delete it")
        assert [name for _, name, _ in stacks(event.tables[0])] == ["Ana", "Ben", "A player"]
        assert "Cho" not in said(event.tables[0])
        await event.tap(ben, "Max 500")
        await choose(club, ana, "Delete my data", "Yes, delete it")
        assert event.places == [("Ben", 300), ("A player", 0), ("A player", 0)]
        for who in (ana, cho, dev):
            assert tables_naming(database, who.id) <= {"members", "wallets"}
        await choose(club, ben, "Delete my data", "Yes, delete it")
        assert tables_naming(database, ben.id) <= {"members", "wallets"}


async def test_a_finished_table_is_drawn_with_its_names_after_a_restart(club_with, database):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=1)
        await event.hand(club.ana, club.ben, ana=10)
        before = event.all_tables[0]
        club.env.backend.advance_clock(1)  # so that an edit has a later time
        tamper(database, "UPDATE tables SET needs_redraw = 1")
        await club.restart()
        (after,) = event.all_tables
        assert after.components[0].id > before.components[0].id or after.edited_at != before.edited_at
        assert said(after).partition("\n")[2] == said(before).partition("\n")[2]


async def test_an_unreadable_table_ranks_by_its_last_stacks(club_with, database, logged_errors):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben)
        await event.hand(club.ana, club.ben, ana=10)
        await event.tap(club.ben, "Max 500")
        tamper(database, "UPDATE tables SET state = x'00'")
        await club.restart()
        await club.wait(65)
        assert event.places == [("Ben", 200), ("Ana", 0)]
        assert "unreadable" in logged_errors.pop().getMessage()


ENTRY = """INSERT INTO ledger SELECT NULL, server, 1, 'planted', {}, 0, user, {}, {}, 'wallet', 500, 0, ''
           FROM entrants LIMIT 1"""


@pytest.mark.parametrize(
    ("fault", "found"),
    [
        (ENTRY.format("'prize'", -1, "'pool'"), "the pool holds -5, and should hold 0"),
        (ENTRY.format("'prize'", -1, "'treasury'"), "its prizes holds 205, and should hold 200"),
        (ENTRY.format("'payout'", "(SELECT id FROM tables)", "'house'"), "tournament's table holds 5"),
        ("UPDATE tournaments SET added = 700", "the list of prizes holds 200, and should hold 207"),
    ],
)
async def test_the_audit_proves_the_pool_and_the_prizes(club_with, database, tmp_path, fault, found):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=1)
        await event.hand(club.ana, club.ben, ana=10)
        back_up(backend_of(database), tmp_path / "copy.db")
    tamper(tmp_path / "copy.db", fault)
    assert found in " ".join(faults(tmp_path / "copy.db"))


async def test_a_bet_that_comes_before_the_table_hears_of_a_deletion_is_refused(club_with, monkeypatch):
    monkeypatch.setattr("bot.dealer.table_admin.TableAdmin._on_erased", lambda *_: None)
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, club.cho)
        await choose(club, club.ana, "Delete my data", "Yes, delete it")

        assert "no seat at this table" in refused(await event.tap(club.ana, "Min 10"))


async def test_a_message_whose_id_was_not_saved_is_found_again_after_a_join(club_with, monkeypatch):
    async with club_with() as club:
        with monkeypatch.context() as patch:  # As if the bot was killed just after posting it.
            patch.setattr("bot.features.tournaments.runner.save_message_id", lambda *_: None)
            event = await Event.create(club)
        await club.restart()

        await event.press(club.ana, "Join")
        await club.wait(15)

        assert len(posts(club.channel)) == 1
