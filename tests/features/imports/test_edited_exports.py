"""An export that is edited and imported again changes what was edited, and undoes no play."""

import csv
import io

import pytest

from tests.club import refused, said
from tests.features.imports.test_commands import WIN, choose, confirm, exported, newest, preview_of


async def export_rows(club):
    text = (await club.download(await club.admin("export"))).decode("utf-8-sig")
    return {row["name"]: row for row in csv.DictReader(text.splitlines())}


def sheet(rows, columns=None, delimiter=",", **balances):
    """The rows as a spreadsheet saves them, with new balances by name."""
    text = io.StringIO()
    columns = columns or list(next(iter(rows.values())))
    writer = csv.DictWriter(text, columns, restval=7, extrasaction="ignore", delimiter=delimiter)
    writer.writeheader()
    for name, row in sorted(rows.items(), reverse=True):
        writer.writerow(row | {"balance": balances.get(name, row["balance"])})
    return text.getvalue()


async def imported(club, data):
    preview = said(await preview_of(club, data))
    await confirm(club)
    return preview


async def wallets(club):
    return [await club.balance(who) for who in (club.ana, club.ben)]


async def delete_data(club, who):
    page = (await club.slash(who, "privacy")).response
    prompt = await who.click(page, label="Delete my data")
    await who.click(prompt.response, label="Yes, delete it")


async def test_only_the_edit_counts_however_the_sheet_is_rearranged(club_with):
    async with club_with(WIN) as club:
        await club.grant(club.ben, 5)
        await club.deal()
        rows = await export_rows(club)
        assert "No balance changes." in await imported(club, sheet(rows))
        await club.press(club.ana, "Stand")

        layouts = [
            (None, ","),
            (["bank", "export_code", "balance", "total", "staked", "name", "user_id"], ";"),
            (["user_id", "balance", "export_code"], "\t"),
        ]
        for balance, (columns, delimiter) in enumerate(layouts, 50):
            preview = await imported(club, sheet(rows, columns, delimiter, Ben=balance))
            assert "Import 1 edit?" in preview
            assert "⚠️" not in preview
            assert await wallets(club) == [1100, balance]


async def test_an_edit_follows_play_up_to_the_confirmation_and_counts_once(club_with):
    async with club_with(WIN) as club:
        await club.grant(club.ana, 1000)
        edited = sheet(await export_rows(club), Ana=1500)
        await club.deal()
        first, twin = [await preview_of(club, edited) for _ in range(2)]
        assert "- Ana: 1,000 → 1,500 (+500)" in said(first)
        await club.press(club.ana, "Stand")
        await club.restart()

        await club.boss.click(first, label="Confirm import")

        assert "has been applied" in refused(await club.press_old(club.boss, first, "Confirm import"))
        assert "after this preview was made" in refused(await club.boss.click(twin, label="Confirm import"))
        assert "imported before: 1" in await imported(club, edited)
        assert await club.balance(club.ana) == 1600


async def test_an_edit_takes_only_what_the_preview_said(club_with):
    async with club_with(WIN) as club:
        await club.grant(club.ana, 1000)
        edited = sheet(await export_rows(club), Ana=200)
        stale = await preview_of(club, edited)
        await club.deal(bet=600)
        assert "Ana has changed too much" in refused(await club.boss.click(stale, label="Confirm import"))

        preview = await imported(club, edited)

        assert "- Ana: 1,000 → 600 (-400)" in preview
        assert "cut short" in preview
        await club.press(club.ana, "Stand")
        await imported(club, edited)
        assert await club.balance(club.ana) == 1200


async def test_setting_everybody_counts_each_bet_once(club_with):
    async with club_with(WIN) as club:
        await club.grant(club.ben, 5)
        await club.deal()
        edited = sheet(await export_rows(club), Ana=950)
        await club.press(club.ana, "Stand")
        await club.grant(club.ben, 70)
        await preview_of(club, edited)
        await choose(club, "method", "everybody")
        preview = newest(club)
        assert "- Ben: 70 → 5 (-65)\n- Ana: 1,100 → 1,050 (-50)" in said(preview)
        await club.bet(club.ana, 300)

        await club.boss.click(preview, label="Confirm import")

        assert await wallets(club) == [750, 5]
        assert "No balance changes." in await imported(club, edited)
        other = club.another_server()
        await imported(other, edited)
        assert await exported(other) == {club.ana.id: 1050, club.ben.id: 5}


@pytest.mark.parametrize(
    "columns",
    [
        ["user_id", "name", "balance", "staked"],  # as in 0.1.0
        ["staked", "total", "balance", "user_id"],
        ["rank", "name", "user_id", "balance"],
        None,  # The codes' cells are cleared.
    ],
)
async def test_an_export_without_codes_undoes_play_only_if_the_admin_chooses_that(club_with, columns):
    async with club_with(WIN) as club:
        await club.grant(club.ana, 1000)
        await club.grant(club.ben, 5)
        rows = {name: row | {"export_code": ""} for name, row in (await export_rows(club)).items()}
        unchanged = await preview_of(club, sheet(rows, columns))
        await club.deal()
        await club.press(club.ana, "Stand")
        await club.boss.click(unchanged, label="Confirm import")
        assert await wallets(club) == [1100, 5]

        edited = sheet(rows, columns, Ben=50)
        question = await preview_of(club, edited)
        assert "cannot tell your edits from play" in said(question)
        assert "Make the choice" in refused(await club.press_old(club.boss, question, "Confirm import"))
        assert await wallets(club) == [1100, 5]

        await choose(club, "method", "everybody")
        assert "- Ana: 1,100 → 1,000 (-100)" in said(newest(club))
        await confirm(club)
        assert await wallets(club) == [1000, 50]
        await imported(other := club.another_server(), edited)
        assert await exported(other) == {club.ana.id: 1000, club.ben.id: 50}


async def test_an_old_export_brings_back_neither_a_season_nor_a_deleted_member(club_with):
    async with club_with() as club:
        for who in (club.ana, club.ben, club.cho):
            await club.grant(who, 5000)
        edited = sheet(await export_rows(club), Ana=5500, Cho=9000)
        await delete_data(club, club.cho)
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")

        preview = await imported(club, edited)

        assert "from season 1" in preview
        assert "deleted their data: 1" in preview
        assert await exported(club) == {club.ana.id: 1500}


async def test_a_row_is_added_without_a_code_and_not_with_anothers(club_with):
    async with club_with() as club:
        await club.grant(club.ana, 5000)
        rows = await export_rows(club)
        rows["Ben"] = rows["Ana"] | {"user_id": club.ben.id}
        answer = await club.admin("import", file=("edited.csv", sheet(rows).encode()))
        assert "Row 2: its `export_code` was changed, or is another member's" in refused(answer)

        rows["Ben"]["export_code"] = ""
        await imported(club, sheet(rows, Ben=40))
        assert await wallets(club) == [5000, 40]
