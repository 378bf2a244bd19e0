"""A disk or a database that refuses, and callers and jobs that fail."""

import asyncio
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager, closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.bank import economy
from bot.dealer import betting, playing, shuffling
from bot.engine.round import Move
from bot.store.errors import StorageError
from bot.store.queries import tables
from bot.store.sqlite import backend as store
from bot.store.sqlite import connection
from bot.text.refusal import Refusal
from tests.house import ANA, BEN, HERE, SERVER, THERE, open_house
from tests.simulation.disk import Failing, sqlite_error
from tests.waiting import PATIENCE_SECONDS

pytestmark = pytest.mark.sqlite


@pytest.fixture
async def house(database, monkeypatch):
    monkeypatch.setattr(connection, "LOCK_WAIT_SECONDS", 0.01)
    async with open_house(database) as house:
        yield house


@asynccontextmanager
async def full_disk(house):
    """The system refuses to write to any file. Python ignores the signal for that."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield "disk is full"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@asynccontextmanager
async def locked(house):
    with closing(sqlite3.connect(house.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield "another program has locked"


@asynccontextmanager
async def read_only(house):
    """A file's permissions mean nothing once it is open, so this has SQLite itself refuse."""
    await house.database.engine._writer.run(lambda db: db.execute("PRAGMA query_only=ON").close())
    yield "read-only"
    await house.database.engine._writer.run(lambda db: db.execute("PRAGMA query_only=OFF").close())


every_fault = pytest.mark.parametrize("fault", [full_disk, locked, read_only])


def fail_after_next_commit(monkeypatch):
    commit = store._commit

    def failing(db):
        monkeypatch.setattr(store, "_commit", commit)
        commit(Failing(db, "after the commit"))

    monkeypatch.setattr(store, "_commit", failing)


@every_fault
async def test_an_action_is_refused_with_the_cause_and_works_once_that_is_gone(house, fault):
    dealt = await house.deal(HERE, ANA)

    async with fault(house) as cause:
        with pytest.raises(StorageError, match=f"{cause}.* Your chips and cards are as they were"):
            await house.move(dealt, ANA, Move.DOUBLE)
        with pytest.raises(StorageError, match=cause):
            await house.bank.write(SERVER, economy.claim_daily, ANA)
        assert await house.chips(ANA) == (900, 100)
        assert cause in house.database.failure

    assert (await house.dealer.act(HERE, betting.look)).boxes == dealt.boxes
    await house.move(dealt, ANA, Move.DOUBLE)
    await house.bank.write(SERVER, economy.claim_daily, ANA)
    assert await house.chips(ANA) == (1400, 0)
    assert house.database.failure is None


@every_fault
async def test_a_clock_that_runs_out_meanwhile_starts_afresh_and_the_table_still_ends(house, fault):
    dealt = await house.deal(HERE, ANA)

    async with fault(house):
        await house.wait(330)
        assert not house.announced
    await house.wait(10)

    assert house.announced[HERE].boxes == dealt.boxes
    assert house.announced[HERE].deadline >= house.clock() + 290
    await house.wait(361)
    assert await house.chips(ANA) == (900, 0)
    assert len(house.dealer.live) == 0


@every_fault
async def test_a_refused_first_bet_leaves_no_table_behind(house, fault):
    async with fault(house):
        with pytest.raises(StorageError):
            await house.bet(HERE, ANA)
    await house.wait(11)

    assert await house.chips(ANA) == (1000, 0)
    assert len(house.dealer.live) == 0


async def test_a_full_disk_is_reported_until_something_is_saved(house):
    dealt = await house.deal(HERE, ANA)
    async with full_disk(house) as cause:
        with pytest.raises(StorageError):
            await house.bank.write(SERVER, economy.claim_daily, ANA)
        await house.dealer.ask(HERE, shuffling.committed_shoes)
        assert cause in house.database.failure

    await house.move(dealt, ANA, Move.DOUBLE)
    assert house.database.failure is None


@pytest.mark.parametrize(("free_bytes", "largest_log_bytes"), [(10**11, 1_200_000), (600_000, 300_000)])
async def test_the_log_is_small_beside_a_small_database_or_on_a_full_disk(
    house, monkeypatch, free_bytes, largest_log_bytes
):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free_bytes))
    await house.sql("INSERT INTO import_files VALUES (1, 1, x'')")
    for _ in range(100):
        await house.sql("UPDATE import_files SET data = randomblob(30000)")

    assert Path(f"{house.path}-wal").stat().st_size < largest_log_bytes


async def test_a_log_that_has_filled_the_disk_gives_its_space_back(house, monkeypatch):
    commit = store._commit
    monkeypatch.setattr(store, "_commit", lambda db: commit(Failing(db, "at the commit")))
    assert Path(f"{house.path}-wal").stat().st_size

    with pytest.raises(StorageError, match="disk is full"):
        await house.bank.write(SERVER, economy.claim_daily, ANA)

    assert Path(f"{house.path}-wal").stat().st_size == 0


async def test_a_database_that_fills_up_within_a_job_saves_none_of_its_batch(house):
    [(pages,)] = await house.sql("PRAGMA page_count")
    await house.sql(f"PRAGMA max_page_count={pages}")
    too_big = house.sql("INSERT INTO changes VALUES (NULL, 1, 0, 0, hex(zeroblob(100000)), 0, '', NULL)")

    outcomes = await asyncio.gather(house.bet(HERE, ANA), too_big, return_exceptions=True)

    assert ["disk is full. Your chips" in str(outcome) for outcome in outcomes] == [True, True]
    assert await house.chips(ANA) == (1000, 0)
    await house.sql("PRAGMA max_page_count=1000000")
    await house.bet(HERE, ANA)
    assert await house.chips(ANA) == (900, 100)


_OPEN_READ_ONLY = """
import asyncio, os, sys
from pathlib import Path
from bot.store.sqlite import schema
from bot.store.database import Database
from bot.store.sqlite.backend import Sqlite

path, scripts = Path(sys.argv[1]), schema.migrations()
schema.migrations = lambda: scripts  # The checkout may be closed to the user below.
if os.getuid() == 0:
    os.setuid(65534)  # Permissions do not bind root.
schema.open_for_writing(path).close()
path.chmod(0o400)
asyncio.run(Database(Sqlite(path)).open())
"""


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs POSIX permissions")
def test_a_file_that_is_read_only_at_the_start_is_refused_then():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        command = [sys.executable, "-c", _OPEN_READ_ONLY, f"{folder}/blackjack.db"]
        opened = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)

        assert "blackjack.db is read-only" in opened.stderr
        assert [file.name for file in Path(folder).iterdir()] == ["blackjack.db"]


@pytest.mark.parametrize("read", ["read", "read_long"])
async def test_a_read_that_the_disk_fails_is_refused_with_the_cause(house, read):
    def job(tx):
        raise sqlite_error(sqlite3.SQLITE_IOERR_READ)

    with pytest.raises(StorageError, match="disk is full or failing"):
        await getattr(house.database, read)(job)


async def test_tables_resume_even_if_the_first_look_at_them_fails(database, monkeypatch):
    async with open_house(database) as house:
        dealt = await house.deal(HERE, ANA)

    def failing(tx, shards):
        monkeypatch.undo()
        raise sqlite_error(sqlite3.SQLITE_BUSY)

    async with open_house(database) as house:
        monkeypatch.setattr(tables, "unfinished", failing)
        await house.dealer.resume()
        await house.wait(12)

        assert house.announced[HERE].boxes == dealt.boxes


async def test_a_commit_that_fails_after_going_through_is_not_denied_and_counts_once(house, monkeypatch):
    dealt = await house.deal(HERE, ANA)
    fail_after_next_commit(monkeypatch)

    with pytest.raises(StorageError, match="may not have been saved"):
        await house.move(dealt, ANA, Move.HIT)
    with pytest.raises(playing.StaleClick):
        await house.move(dealt, ANA, Move.HIT)
    await house.wait(11)

    assert house.announced[HERE].balances == (110_000,)
    assert await house.chips(ANA) == (1100, 0)


async def test_such_a_commit_is_shown_even_if_a_private_question_comes_first(house, monkeypatch):
    dealt = await house.deal(HERE, ANA)
    fail_after_next_commit(monkeypatch)
    with pytest.raises(StorageError):
        await house.move(dealt, ANA, Move.HIT)

    await house.dealer.ask(HERE, shuffling.committed_shoes)
    await house.wait(11)

    assert house.announced[HERE].balances == (110_000,)


@pytest.mark.parametrize("error", [Refusal, KeyError, sqlite3.IntegrityError, StopIteration])
async def test_a_job_that_raises_is_undone_alone(house, error):
    def claim_and_fail(books):
        economy.claim_daily(books, BEN)
        raise error

    jobs = house.bet(HERE, ANA), house.bank.write(SERVER, claim_and_fail), house.bet(THERE, BEN)
    tasks = [asyncio.create_task(job) for job in jobs]
    await house.idle()

    assert [task.exception() is not None for task in tasks] == [False, True, False]
    assert await house.chips(ANA) == await house.chips(BEN) == (900, 100)


async def test_a_cancelled_click_counts_whole_and_is_shown(house):
    dealt = await house.deal(HERE, ANA)
    click, other = (
        asyncio.create_task(job) for job in (house.move(dealt, ANA, Move.DOUBLE), house.bet(THERE, BEN))
    )
    await asyncio.sleep(0)

    click.cancel()
    await other

    assert click.cancelled()
    assert await house.chips(ANA) == (1200, 0)
    await house.wait(11)
    assert house.announced[HERE].balances == (120_000,)
    await house.bet(HERE, ANA)
    assert await house.chips(ANA) == (1100, 100)
