"""`/casino import` and `/casino export`, as an admin uses them."""

import asyncio
import csv
import gzip
import re
import threading

import pytest

from bot.features.imports import importer
from bot.features.imports.importer import Importer
from bot.features.imports.limits import MAX_BYTES
from bot.features.imports.read import read_file
from tests.club import buttons, options, parts, refused, said
from tests.databases import query
from tests.features.imports.files import ANA, HERE, SAMPLES, THERE

WIN = "Ts 9d Kh 8c " * 2


async def import_file(club, data):
    return await club.admin(
        "import", file=("balances.csv", data if isinstance(data, bytes) else data.encode())
    )


async def preview_of(club, data):
    await import_file(club, data)
    return newest(club)


def newest(club):
    return [message for message in club.channel.history(viewer=club.boss) if parts(message)][-1]


async def choose(club, menu, *values):
    preview = newest(club)
    (custom_id,) = (part["custom_id"] for part in parts(preview) if part.get("custom_id", "").endswith(menu))
    return await club.boss.select(preview, list(map(str, values)), custom_id=custom_id)


async def answer(club, label, typed):
    return await club.boss.submit_modal(await club.boss.click(newest(club), label=label), {"answer": typed})


async def confirm(club):
    return await club.boss.click(newest(club), label="Confirm import")


async def listed(club):
    (attachment,) = newest(club).attachments
    return list(csv.reader((await attachment.read()).decode("utf-8-sig").splitlines()))


async def exported(club):
    rows = csv.DictReader((await club.download(await club.admin("export"))).decode("utf-8-sig").splitlines())
    return {int(row["user_id"].lstrip("'")): float(row["balance"]) for row in rows}


def count(database, table):
    return query(database, f"SELECT count(*) FROM {table}")[0][0]


async def test_other_bots_files_take_one_upload_and_one_tap(club_with):
    totals = {
        "balance-and-bank.csv": 13_350,
        "cash-bank.csv": 13_310,
        "cash-bank-total.csv": 13_310,
        "currency-amount.csv": 9_150,
        "no-header.csv": 300,
        "leaderboard.json": 9_150,
        "wallet-bank.json": 13_350,
        "red-settings.json": 9_150,
        "debtor.csv": 10_000_009_150,
    }
    async with club_with() as first:
        for name, total in totals.items():
            club = first.another_server()
            assert f"The total is {total:,} chips." in said(
                await preview_of(club, (SAMPLES / name).read_bytes())
            )
            await confirm(club)
            assert sum((await exported(club)).values()) == total


async def test_the_preview_lists_the_changes_largest_first_and_all_of_them_in_a_file(club_with):
    async with club_with(WIN) as club:
        for player in club.players[:7]:
            await club.grant(player, 1000)
        await club.deal()
        amounts = [950, 100, 1000, 1300, 1010, 998, 1001.5, 400]
        rows = [f"{player.id},{amount}" for player, amount in zip(club.players, amounts, strict=True)]

        preview = said(await preview_of(club, "\n".join(["id,balance", *rows])))

        assert "6,759.5 chips, and it replaces 7 existing balances of 7,000" in preview
        assert "on a table (100 chips) stays there" in preview
        assert preview.partition("7 balances change, largest first\n")[2].splitlines()[:6] == [
            "- Ben: 1,000 → 100 (-900)",
            f"- <@{club.players[7].id}>: no wallet yet → 400",
            "- Dev: 1,000 → 1,300 (+300)",
            "- Ana: 1,000 → 1,050 (+50)",
            "- Eve: 1,000 → 1,010 (+10)",
            "- and 2 more",
        ]
        header, *changes = await listed(club)
        assert header[:5] == ["user_id", "name", "old", "new", "change"]
        assert [row[4] for row in changes] == ["-900", "400", "300", "50", "10", "-2", "1.5"]
        assert changes[3] == [f"'{club.ana.id}", "Ana", "1000", "1050", "50", "100", ""]


async def test_balances_that_dwarf_the_largest_bet_are_pointed_out(club_with):
    async with club_with() as club:
        preview = await preview_of(club, f"id,balance\n{club.ana.id},100000000")
        assert "⚠️ A balance of 100,000,000 dwarfs the largest bet, 10,000." in said(preview)
        await answer(club, "Scale amounts", "1/1000")
        assert "⚠️" not in said(newest(club))


async def test_debts_and_infinite_balances_are_listed_before_the_admin_agrees(club_with):
    async with club_with() as club:
        await club.grant(club.ben, 0)
        sheet = f"id,name,balance\n{club.ana.id},Ana,Infinity\n{club.ben.id},Ben,-40"
        preview = said(await preview_of(club, sheet))
        assert "- Ana: `Infinity` → 10,000,000,000\n- Ben: `-40` → 0" in preview
        assert [row[-1] for row in await listed(club)] == ["out_of_range", "'Infinity", "'-40"]
        assert await club.balance(club.ana) == 1000


async def test_choices_add_up_and_survive_restarts(club_with, database):
    async with club_with() as club:
        ana = club.ana.id
        sheet = f"user_id,guild_id,cash,bank,gems\n{ana},{HERE},150,9000,7\n{ana},{THERE},1,2,3"
        asked = await preview_of(club, sheet)
        assert "none of this one" in said(asked)
        assert "Confirm import" not in buttons(asked)

        await club.restart()
        await choose(club, "server", HERE)
        assert "The total is 9,150 chips" in said(newest(club))
        assert "Left out: `gems`" in said(newest(club))
        await club.restart()
        await choose(club, "columns", 2, 4)
        assert "The total is 157 chips" in said(newest(club))
        assert "not a number to multiply by" in refused(await answer(club, "Scale amounts", "lots"))
        form = await club.boss.click(newest(club), label="Scale amounts")
        club.locales[club.boss.id] = "de"
        assert "1.25 oder 1250" in refused(await club.boss.submit_modal(form, {"answer": "1,250"}))
        club.locales.clear()
        await answer(club, "Scale amounts", "1/2")
        assert "The total is 78.5 chips" in said(newest(club))
        assert (await listed(club))[1][3] == "78.5"
        await club.restart()
        await confirm(club)

        assert await exported(club) == {ana: 78.5}
        assert [count(database, table) for table in ("imports", "import_rows", "import_files")] == [0, 0, 0]


async def test_a_server_that_the_menu_has_no_room_for_is_typed(club_with):
    async with club_with() as club:
        rows = (f"{ANA},{THERE + number},{number}" for number in range(40))
        assert len(options(await preview_of(club, "\n".join(["user_id,guild_id,cash", *rows])))) <= 25
        assert "no rows for the server `5`" in refused(await answer(club, "Another server", "5"))
        await answer(club, "Another server", f" {THERE + 39} ")
        assert "The total is 39 chips" in said(newest(club))


async def test_a_button_confirms_only_what_its_preview_showed(club_with):
    async with club_with() as club:
        undecided = await preview_of(club, f"id,xp,shekels\n{club.ana.id},7,9150")
        assert "Make the choice" in refused(await club.press_old(club.boss, undecided, "Confirm import"))
        await choose(club, "columns", 1)
        first = newest(club)
        await choose(club, "columns", 2)

        assert "replaced by a newer preview" in refused(
            await club.press_old(club.boss, first, "Confirm import")
        )
        assert await club.balance(club.ana) == 1000


async def test_a_preview_from_an_earlier_season_is_refused(club_with):
    async with club_with() as club:
        preview = await preview_of(club, f"id,balance\n{club.ana.id},7")
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")

        refusal = refused(await club.boss.click(preview, label="Confirm import"))

        assert "made in season 1, which has ended" in refusal
        assert await club.balance(club.ana) == 1000


async def test_only_the_newest_previews_are_kept(club_with, database, monkeypatch):
    monkeypatch.setattr(importer, "MOST_PREVIEWS", 2)
    monkeypatch.setattr(importer, "PART_BYTES", 16)
    async with club_with() as club:
        oldest, _, _ = [await preview_of(club, f"id,balance\n{club.ana.id},{amount}") for amount in (1, 2, 3)]
        assert count(database, "imports") == 2
        assert "newer preview" in refused(await club.boss.click(oldest, label="Confirm import"))
        await answer(club, "Scale amounts", "10")
        await confirm(club)
        assert await club.balance(club.ana) == 30

        await club.wait(24 * 3600 + 1)
        assert count(database, "import_files") == 0


@pytest.mark.parametrize("part_bytes", [importer.PART_BYTES, 2])
async def test_a_deletion_takes_the_kept_file_with_it(club_with, database, monkeypatch, part_bytes):
    monkeypatch.setattr(importer, "PART_BYTES", part_bytes)
    async with club_with() as club:
        preview = await preview_of(club, f"id,balance\n{club.ana.id},7\n{club.ben.id},8")
        page = (await club.slash(club.ana, "privacy")).response
        (delete,) = (label for label in buttons(page) if label.startswith("Delete"))
        prompt = await club.ana.click(page, label=delete)
        await club.ana.click(prompt.response, label="Yes, delete it")

        assert count(database, "import_files") == 0
        assert "Send it again" in refused(await answer(club, "Scale amounts", "10"))
        assert "Imported 1 balance." in said(await club.boss.click(preview, label="Confirm import"))
        assert await exported(club) == {club.ben.id: 8}


async def test_an_import_changes_nothing_until_it_is_confirmed(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        sheet = f"Old bot\r\n\r\nUser ID;Chips\r\n{club.ana.id};1.250,50\r\n{club.ben.id};7\r\n".encode(
            "utf-16"
        )
        cancelled, preview = [(await import_file(club, sheet)).response for _ in range(2)]
        assert "Import 2 balances?" in said(preview)
        assert "1,257.5 chips, and it replaces 1 existing balance of 1,000" in said(preview)
        await club.boss.click(cancelled, label="Cancel")
        await club.restart()
        assert await club.balance(club.ana) == 900

        await club.boss.click(preview, label="Confirm import")
        await club.press(club.ana, "Stand")

        assert [await club.balance(player) for player in club.players[:3]] == [1450.5, 7, 1000]
        assert "+350.5 · import" in said(await club.admin("ledger", member=club.ana))
        assert "2. Ben · 7" in said(await club.slash(club.ana, "leaderboard"))


@pytest.mark.parametrize(
    ("row", "cause"), [("1.23E+17,5", "spreadsheet"), ("{id},5", "row 2"), ("77,1.250", "1.250")]
)
async def test_one_bad_row_refuses_the_whole_file(club_with, row, cause):
    async with club_with() as club:
        answer = await import_file(club, f"id,balance\n{club.ana.id},9\n{row.format(id=club.ana.id)}\n")
        assert "row 3" in refused(answer).lower()
        assert cause in refused(answer).lower()
        assert not buttons(answer.response)


async def test_a_file_over_the_limit_is_not_read(club_with):
    async with club_with() as club:
        assert "20 MB, so it was not read" in refused(await import_file(club, bytes(MAX_BYTES + 1)))


@pytest.mark.parametrize("commas", [1_000_000, MAX_BYTES - 100])
async def test_a_small_gzip_of_commas_is_refused_for_its_width(club_with, commas):
    async with club_with() as club:
        answer = await import_file(club, gzip.compress(b"id,balance" + b"," * commas + b"\n1,5", 1))
        assert "too wide. The limit is 1,024 columns" in refused(answer)


async def test_other_commands_answer_while_a_file_is_being_read(club_with, monkeypatch):
    reading, released = threading.Event(), threading.Event()

    def read_once_released(*arguments):
        reading.set()
        released.wait()
        return read_file(*arguments)

    monkeypatch.setattr(importer, "read_file", read_once_released)
    async with club_with(WIN) as club:
        other = club.another_server()
        await other.deal()
        await other.press(other.ana, "Stand")
        # Outside the simulator, which would wait for the import before it let anybody else act.
        stage = club.env.bot.casino.core.service(Importer).stage(
            club.guild.id, club.boss.id, b"id,balance\n1,5"
        )
        importing = asyncio.create_task(stage)
        try:
            await asyncio.to_thread(reading.wait)
            for command in ("rules", "strategy", "stats", "history", "practice"):
                assert parts((await other.slash(other.ana, command)).response)
            assert "edge" in said(await other.admin("rules", decks=1))
            assert not importing.done()
        finally:
            released.set()
        assert (await importing).comparison.size == 1


async def test_a_garbled_name_is_never_shown_and_discord_supplies_the_true_one(club_with):
    async with club_with() as club:
        ivan = club.member("ivan", global_name="Иван")
        preview = await preview_of(club, f"id,name,balance\n{ivan.id},Иван,5000".encode("cp1251"))
        assert f"<@{ivan.id}>: no wallet yet → 5,000" in said(preview)
        await confirm(club)
        assert "Иван" in said(await club.slash(club.ana, "leaderboard"))


async def test_an_export_moves_a_server(club_with):
    async with club_with() as club:
        await club.grant(club.member("calc", global_name="=1+1"), "1,007.5")
        await import_file(club, "id,balance\n" + "\n".join(f"{user},{user % 97}" for user in range(1, 1200)))
        await club.boss.click(club.channel.history(viewer=club.boss)[-1], label="Confirm import")
        exported = await club.download(await club.admin("export"))
        assert b",=1+1" not in exported
        other = club.another_server()

        await other.boss.click((await import_file(other, exported)).response, label="Confirm import")

        moved = await other.download(await other.admin("export"))
        assert re.sub(rb",x.*", b"", moved) == re.sub(rb",x.*", b"", exported)
        assert len(exported.splitlines()) == 1201


@pytest.mark.parametrize(
    ("odd", "doubt"), [(2, "Too short for Discord's ids"), (1123456789012340000, "Perhaps rounded")]
)
async def test_the_preview_points_out_an_id_that_may_be_nobodys(club_with, odd, doubt):
    async with club_with() as club:
        sound = "id,balance\n123456789012345678,5"
        assert "⚠️" not in said(await import_file(club, sound))
        assert re.search(f"⚠️ {doubt}.* {odd}", said(await import_file(club, f"{sound}\n{odd},6")))


async def test_an_import_of_nothing_ranks_a_newcomer_and_not_a_member_who_deleted_their_data(club_with):
    async with club_with() as club:
        await club.slash(club.ana, "daily")
        page = (await club.slash(club.ana, "privacy")).response
        for label in ("Delete my data", "Yes, delete it"):
            await club.ana.click(page, label=label)
        await preview_of(club, f"id,balance\n{club.ana.id},0\n{club.ben.id},0")
        await confirm(club)

        assert await exported(club) == {club.ben.id: 0}
