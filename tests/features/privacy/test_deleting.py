"""Deleting a long history: out of view at once, and erased in steps."""

import json

import pytest

from bot.bank import scheduler
from bot.store.queries import erasures
from tests.club import said
from tests.databases import faults as books_faults
from tests.databases import query, tamper
from tests.features.privacy.helpers import choose, repeat_history, tables_naming

WIN, LOSS = "Ts 9d Kh 8c ", "Ts 9d 6h Tc "
OLD_ROUNDS = 30


@pytest.fixture(autouse=True)
def _one_small_step_a_minute(monkeypatch):
    monkeypatch.setattr(erasures, "ENTRIES_A_STEP", 10)
    monkeypatch.setattr(erasures, "PLAYS_A_STEP", 1)

    async def one_step(bank, server, step):
        return int(bank.clock()) + 3600 if await bank.write_long(server, step) else None

    monkeypatch.setattr("bot.features.privacy.member_data.run_in_steps", one_step)


async def delete_a_long_history(club, database):
    await club.deal(club.ana, bet=77)
    await club.press(club.ana, "Stand", "Leave")
    repeat_history(database, club.guild.id, club.ana.id, OLD_ROUNDS)
    assert "has been deleted" in said(await choose(club, club.ana, "Delete my data", "Yes, delete it"))


async def play_again(club, rounds):
    await club.grant(club.ana, 500)
    await club.deal(club.ana, bet=55)
    await club.press(club.ana, "Stand", *["Same bet", "Stand"] * (rounds - 1), "Leave")


async def let_it_finish(club, monkeypatch):
    monkeypatch.setattr("bot.features.privacy.member_data.run_in_steps", scheduler.run_in_steps)
    await club.restart()
    await club.wait(3600 + 60)


async def pages(club):
    asked = [await club.slash(club.ana, command) for command in ("history", "stats")]
    return "\n".join(map(said, [*asked, await club.admin("ledger", member=club.ana)]))


async def downloaded(club):
    return json.loads(await club.download(await choose(club, club.ana, "Download my data")))


async def test_it_is_out_of_view_while_the_rows_are_still_there(club_with, database):
    async with club_with(WIN) as club:
        await delete_a_long_history(club, database)

        assert query(database, "SELECT count(*) FROM plays")[0][0] > OLD_ROUNDS / 2
        shown = await pages(club)
        assert not any(amount in shown for amount in ("+77", "-77", " 77"))
        data = await downloaded(club)
        assert data["rounds"] == data["ledger"] == data["totals"] == []


async def test_the_books_balance_after_every_step(club_with, database, monkeypatch):
    monkeypatch.setattr(erasures, "PLAYS_A_STEP", 20)
    monkeypatch.setattr(erasures, "ENTRIES_A_STEP", 17)
    async with club_with(WIN) as club:
        await delete_a_long_history(club, database)
        steps = 0

        while query(database, "SELECT * FROM erasures"):
            assert books_faults(database) == []
            await club.wait(3600)
            steps += 1

        assert steps > 3
        assert tables_naming(database, club.ana.id) == {"members", "wallets"}


async def test_a_restart_finishes_it_and_new_play_is_kept(club_with, database, monkeypatch):
    async with club_with(WIN * 2 + LOSS + WIN * 3) as club:
        await delete_a_long_history(club, database)
        await play_again(club, rounds=5)
        meanwhile, shown = await downloaded(club), await pages(club)
        assert books_faults(database) == []

        await let_it_finish(club, monkeypatch)

        assert [played["net"] for played in meanwhile["rounds"]] == [5500, -5500, 5500, 5500, 5500]
        assert query(database, "SELECT number FROM plays") == [(1,), (2,), (3,), (4,), (5,)]
        assert query(database, "SELECT * FROM erasures") == []
        assert (await downloaded(club))["ledger"] == meanwhile["ledger"]
        assert await pages(club) == shown
        assert await club.balance(club.ana) == 665


async def test_deleting_again_meanwhile_takes_the_new_play_too(club_with, database, monkeypatch):
    async with club_with(WIN * 3) as club:
        await delete_a_long_history(club, database)
        await play_again(club, rounds=2)

        await choose(club, club.ana, "Delete my data", "Yes, delete it")

        assert (await downloaded(club))["rounds"] == []
        await let_it_finish(club, monkeypatch)
        assert tables_naming(database, club.ana.id) == {"members", "wallets"}


async def test_a_deleted_round_is_never_graded_into_a_fresh_record(club_with, database):
    async with club_with("5s 9d 6h 8c " + WIN) as club:  # Standing on 11 is a mistake.
        await delete_a_long_history(club, database)
        tamper(database, "UPDATE plays SET mistakes = NULL")
        await play_again(club, rounds=1)

        await club.slash(club.ana, "stats")

        data = await downloaded(club)
        assert {(totals["decisions"], totals["mistakes"]) for totals in data["totals"]} == {(1, 0)}
        assert data["weak_spots"] == []


async def test_a_past_round_names_the_other_players_until_they_delete_their_data(club_with):
    async with club_with("Ts " * 6) as club:
        await club.deal(club.ana, club.ben)
        await club.press(club.ana, "Stand")
        await club.press(club.ben, "Stand")
        assert "Seat 2 · Ben" in said(await club.admin("ledger", member=club.ana, round=1))
        await choose(club, club.ben, "Delete my data", "Yes, delete it")
        assert "Seat 2\n" in said(await club.admin("ledger", member=club.ana, round=1))
