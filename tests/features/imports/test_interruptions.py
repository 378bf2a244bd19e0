"""An import counts for every row or for none, wherever it is cut short."""

import asyncio

import pytest

from bot.bank import scheduler
from bot.bank.books import DAY_SECONDS
from bot.features.imports import importer
from bot.features.imports.export_code import new_export_id
from bot.features.imports.write import write_balances
from bot.place import Player
from bot.store.errors import StorageError
from tests.house import HERE, SERVER, open_house
from tests.store.test_storage_faults import fail_after_next_commit, read_only

ADMIN = 1
USERS = range(10**17, 10**17 + 4 * importer.APPLY_ROWS)
SHEET = "".join(["user id,balance\n", *(f"{user},77\n" for user in USERS)]).encode()


async def balances(house):
    return await house.bank.read(SERVER, lambda books: {books.balance(user) / 100 for user in USERS})


async def rows_left(house):
    return await house.database.read(lambda tx: tx.execute("SELECT count(*) FROM import_rows").fetchone()[0])


async def is_finished(house):
    importing = await house.bank.read(SERVER, lambda books: books.row.importing)
    return not importing and not await house.sql("SELECT * FROM imports")


async def tidy_one_chunk(house):
    write_long, written = house.bank.write_long, asyncio.Event()

    async def write_and_hang(*arguments):
        await write_long(*arguments)
        written.set()
        await asyncio.Future()

    house.bank.write_long = write_and_hang
    house.scheduler.start()
    await written.wait()


async def test_a_restart_after_every_chunk_still_finishes_it(database):
    async with open_house(database) as house:
        preview = await house.importer.stage(SERVER, ADMIN, SHEET)
    async with open_house(database) as house:
        house.scheduler.start()
        await house.idle()
        await house.scheduler.stop()
        assert await balances(house) == {1000}
        await house.importer.confirm(SERVER, ADMIN, preview.id)

    left = []
    for _ in range(5):
        async with open_house(database) as house:
            assert await balances(house) == {77}
            left.append(await rows_left(house))
            await tidy_one_chunk(house)

    assert left == [200, 150, 100, 50, 0]
    async with open_house(database) as house:
        assert await is_finished(house)
        assert await house.sql("SELECT count(*), sum(amount) FROM ledger") == [(200, 200 * 7700)]


async def test_a_bet_made_before_its_row_is_applied_is_not_overwritten(database):
    last = Player(USERS[-1], "Zoe")
    async with open_house(database) as house:
        preview = await house.importer.stage(SERVER, ADMIN, SHEET)
        await house.importer.confirm(SERVER, ADMIN, preview.id)
    async with open_house(database) as house:
        await house.bet(HERE, last, "70")

        house.scheduler.start()
        await house.idle()

        assert await is_finished(house)
        assert await house.chips(last) == (7, 70)


async def test_an_export_restores_a_lost_database_with_its_bets(database):
    rows = [(user, "Zoe", 70_00, 7_00) for user in USERS]
    export = write_balances(rows, new_export_id(SERVER, season=3))["balances.csv"]
    async with open_house(database) as house:
        preview = await house.importer.stage(SERVER, ADMIN, export)
        await house.importer.confirm(SERVER, ADMIN, preview.id)

        assert await balances(house) == {77}


@pytest.mark.sqlite
async def test_a_confirmation_that_fails_after_going_through_is_finished(database, monkeypatch):
    async with open_house(database) as house:
        preview = await house.importer.stage(SERVER, ADMIN, SHEET)
        house.scheduler.start()
        await house.idle()
        fail_after_next_commit(monkeypatch)

        with pytest.raises(StorageError):
            await house.importer.confirm(SERVER, ADMIN, preview.id)
        await house.idle()

        assert await balances(house) == {77}
        assert await is_finished(house)


@pytest.mark.sqlite
async def test_a_confirmation_that_was_not_saved_can_be_given_again(database):
    async with open_house(database) as house:
        preview = await house.importer.stage(SERVER, ADMIN, SHEET)
        house.scheduler.start()
        async with read_only(house):
            with pytest.raises(StorageError):
                await house.importer.confirm(SERVER, ADMIN, preview.id)
        await house.wait(scheduler.RETRY_SECONDS + 2)
        assert await balances(house) == {1000}

        await house.importer.confirm(SERVER, ADMIN, preview.id)

        assert await balances(house) == {77}


async def test_tidying_gives_way_to_an_admin_who_confirms_an_old_preview_just_then(database):
    async with open_house(database) as house:
        preview = await house.importer.stage(SERVER, ADMIN, SHEET)
        await house.sql("UPDATE owed SET due_at = due_at - ?", DAY_SECONDS)

        # The confirmation is queued before the tidying has heard that the preview is old.
        house.scheduler.start()
        await house.importer.confirm(SERVER, ADMIN, preview.id)
        await house.idle()

        assert await balances(house) == {77}
