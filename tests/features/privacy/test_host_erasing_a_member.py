"""`erase --member` leaves the database that the member's own `/privacy` does."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.cli.personal import erase
from tests.databases import backend_of, faults, query
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.tournaments.helpers import Event, tens

pytestmark = pytest.mark.sqlite

COMPARED = ("tournaments", "entrants", "wallets", "stakes", "accounts", "members", "scores", "plays")


async def signed_up(club):
    await Event.create(club, club.ana, club.ben, prize=500)


async def at_a_table(club):
    event = await Event.under_way(club, club.ana, club.ben, club.cho, hands=3)
    await event.hand(club.ana, club.ben, club.cho, ben=20)


async def in_a_race(club):
    event = await Event.under_way(club, club.ana, club.ben, format="race", hands=3)
    await event.race(club.ana, 10)
    await club.ben.click(await event.own_table(club.ben), label="Min 10")


async def before_a_races_first_hand(club):
    event = await Event.under_way(club, club.ana, club.ben, format="race", hands=3)
    await event.own_table(club.ana)


async def done_with_a_race(club):
    event = await Event.under_way(club, club.ana, club.ben, format="race", hands=1)
    await event.race(club.ana, 0)


async def on_the_podium(club):
    event = await Event.under_way(club, club.ana, club.ben, hands=1)
    await event.hand(club.ana, club.ben, ben=20)


async def called_off(club):
    await at_a_table(club)
    await club.slash(club.boss, "tournament cancel")


def rows(database):
    return {table: query(database, f"SELECT * FROM {table}") for table in COMPARED}


@pytest.mark.parametrize(
    "enter",
    [
        signed_up,
        at_a_table,
        before_a_races_first_hand,
        in_a_race,
        done_with_a_race,
        on_the_podium,
        called_off,
    ],
)
async def test_an_entrant_is_erased_as_by_privacy(club_with, database, tmp_path, enter):
    copy = tmp_path / "copy.db"
    async with club_with(shuffle=tens) as club:
        await enter(club)
        with closing(sqlite3.connect(database)) as live, closing(sqlite3.connect(copy)) as target:
            live.backup(target)
        await choose(club, club.ana, "Delete my data", "Yes, delete it")

    await asyncio.to_thread(erase, backend_of(copy), None, club.ana.id, ask=False)

    assert rows(copy) == rows(database) and faults(copy) == []
    assert tables_naming(copy, club.ana.id) == tables_naming(database, club.ana.id)
    assert tables_naming(copy, club.ana.id) <= {"members", "wallets", "sitting_out"}


@pytest.mark.parametrize("enter", [at_a_table, in_a_race])
async def test_a_server_is_erased_in_mid_tournament(club_with, database, enter):
    async with club_with(shuffle=tens) as club:
        await enter(club)

    await asyncio.to_thread(erase, backend_of(database), club.guild.id, None, ask=False)

    assert tables_naming(database, club.guild.id) == set() and faults(database) == []


async def test_a_final_that_an_erasure_decides_is_paid_at_the_next_start(club_with, database):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=1)
        await event.hand(club.ana, club.ben)  # They are level, and would play off.
        await club.env.bot.casino.core.close()

        await asyncio.to_thread(erase, backend_of(database), None, club.ana.id, ask=False)
        await club.restart()

        assert event.places == [("Ben", 200), ("A player", 0)]
