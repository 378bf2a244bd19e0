"""A host edits the database by hand while the bot runs."""

from tests.club import refused, said
from tests.databases import is_file, query, tamper


async def test_an_edited_member_is_obeyed_and_not_overwritten(club_with, database):
    async with club_with() as club:
        await club.slash(club.ana, "daily")
        await club.slash(club.ana, "daily")  # By now the writer remembers her row.

        tamper(database, "UPDATE members SET banned = 1")
        await club.wait(24 * 60 * 60)

        assert "You are banned" in refused(await club.slash(club.ana, "daily"))
        assert query(database, "SELECT banned FROM members") == [(1,)]


async def test_edited_settings_are_obeyed_and_spoken(club_with, database):
    async with club_with() as club:
        await club.admin("economy", currency="gems")
        await club.slash(club.ana, "daily")

        tamper(database, "UPDATE servers SET settings = replace(settings, 'gems', 'coins')")
        await club.wait(61)

        assert "coins" in said(await club.slash(club.ben, "daily"))


async def test_a_shoe_that_is_spoiled_in_mid_hand_is_retired_after_it(club_with, database):
    async with club_with("Ks 9d Qh 8c") as club:
        await club.deal()

        tamper(database, "UPDATE shoes SET spoiled = 1")
        await club.press(club.ana, "Stand")

        assert await club.balance(club.ana) == 1100
        assert query(database, "SELECT DISTINCT spoiled FROM shoes WHERE retired_at = 0") == [(0,)]


async def test_an_edited_table_is_played_from_and_not_overwritten(club_with, database):
    async with club_with("Ks 9d Qh 8c") as club:
        await club.deal()
        [(state,)] = query(database, "SELECT state FROM tables")
        edited = bytes(state).replace(b'"Qh"', b'"2h"').hex()
        blob = f"x'{edited}'" if is_file(database) else f"decode('{edited}', 'hex')"
        tamper(database, f"UPDATE tables SET state = {blob}")

        await club.press(club.ana, "Stand")

        assert "[Ks][2h]" in club.text.replace(" ", "")
        assert await club.balance(club.ana) == 900
