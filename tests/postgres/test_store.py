"""What differs on PostgreSQL: the schema, the pipeline, the cache, and copying."""

import asyncio
import os
import shutil
import ssl
from contextlib import asynccontextmanager, closing
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from bot.core import build_core
from bot.dealer.audit import faults_in
from bot.features import HostOptions
from bot.store.backend import UnusableDatabase
from bot.store.database import Database
from bot.store.errors import StorageError
from bot.store.postgres import schema as postgres_schema
from bot.store.postgres.cache import CachingTx
from bot.store.postgres.connection import StatementFailed
from bot.store.queries import imports, ledger, members, servers
from bot.store.queries.ledger import Entry
from bot.store.queries.members import Member
from bot.store.shards import Shards
from bot.store.sqlite import schema
from bot.store.sqlite.backups import BackupPlan
from bot.store.transfer import copy
from bot.store.tx import Invalidating, NoSuchRow
from tests.databases import backend_of, connect, faults, query, tamper
from tests.postgres.cluster import PASSWORD, Cluster
from tests.postgres.relay import Relay
from tests.simulation.run import simulate

DATA = Path(__file__).parents[1] / "data"
TYPES = {"INTEGER": "bigint", "TEXT": "text", "BLOB": "bytea", "REAL": "double precision"}


@asynccontextmanager
async def opened(database, *shards):
    store = Database(backend_of(database), *shards)
    await store.open()
    try:
        yield store
    finally:
        await store.close()


def transfer(source, target):
    return copy(backend_of(source), backend_of(target), faults_in, lambda *_: None)


def contents(database):
    with backend_of(database).as_if_migrated() as tx:
        return {
            table: tx.execute(
                f"SELECT {', '.join(columns)} FROM {table} ORDER BY {', '.join(key)}"
            ).fetchall()
            for table, (columns, key) in schema.tables().items()
        }


async def test_both_schemas_have_the_same_columns_and_indexes(postgres_url, tmp_path):
    assert max(postgres_schema.migrations()) == len(schema.migrations())
    async with opened(postgres_url), opened(file := tmp_path / "casino.db"):
        pass
    here = "table_schema = current_schema() AND table_name = ?"
    for table in schema.tables():
        columns = query(file, """SELECT name, type, "notnull" OR pk FROM pragma_table_info(?)""", table)
        theirs = f"""SELECT column_name::text, data_type::text, is_nullable = 'NO'
                     FROM information_schema.columns WHERE {here} ORDER BY ordinal_position"""
        assert query(postgres_url, theirs, table) == [
            (name, TYPES[kind], must) for name, kind, must in columns
        ]
    indexes = query(file, "SELECT name FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL")
    theirs = "SELECT indexname FROM pg_indexes WHERE schemaname = current_schema() AND indexname !~ '_pkey$'"
    assert set(query(postgres_url, theirs)) == set(indexes)


async def test_a_job_that_fails_late_in_the_pipeline_is_undone_alone(postgres_url):
    def job(user, *then):
        def work(tx):
            members.save(tx, 1, Member(user, "Ana"))
            for statement in then:
                tx.change_one(statement, ())
            return members.load(tx, 1, user - 1).name

        return work

    jobs = [
        job(1),
        job(2, "INSERT INTO wallets VALUES (1, 2, 1, -1)"),
        job(3),
        job(4, "DELETE FROM stakes"),
        job(5),
    ]
    async with opened(postgres_url) as store:
        outcomes = await asyncio.gather(*map(store.write, jobs), return_exceptions=True)

    assert [type(each) for each in outcomes[1::2]] == [StatementFailed, NoSuchRow]
    assert outcomes[::2] == ["", "", ""]
    assert query(postgres_url, "SELECT user FROM members ORDER BY user") == [(1,), (3,), (5,)]


async def test_the_cache_follows_writes_and_forgets_those_that_are_undone(postgres_url):
    def season(tx):
        return servers.load(tx, 1).season

    def begin_season(number, *, fail=False):
        def work(tx):
            servers.save(tx, 1, servers.Server(number))
            assert season(tx) == number and not fail

        return work

    async with opened(postgres_url) as store:
        jobs = [season, begin_season(2), season, begin_season(3, fail=True), season]
        outcomes = await asyncio.gather(*map(store.write, jobs), return_exceptions=True)

        assert [*outcomes[::2], await store.write(season)] == [1, 2, 2, 2]


@pytest.mark.parametrize(("mark", "runs"), [(partial(Invalidating, "members"), 1), (str, 2)])
async def test_a_write_that_is_not_marked_costs_a_retry_and_gives_no_stale_row(postgres_url, mark, runs):
    names = []

    def rename_twice(tx):
        for _ in range(2):
            name = members.load(tx, 1, 2).name
            tx.execute(mark("UPDATE members SET name = ?"), (name + "!",))
        names.append(name)

    async with opened(postgres_url) as store:
        await store.write(lambda tx: members.save(tx, 1, Member(2, "Ana")))
        await store.write(rename_twice)

    assert len(names) == runs and query(postgres_url, "SELECT name FROM members") == [("Ana!!",)]


async def test_a_cached_row_is_checked_after_the_last_job_that_was_given_it(postgres_url):
    def name(tx):
        return members.load(tx, 1, 2).name

    def rename_unmarked(tx):
        tx.execute("UPDATE members SET name = 'Bea'")

    async with opened(postgres_url) as store:
        await store.write(lambda tx: members.save(tx, 1, Member(2, "Ana")))
        await store.write(name)

        assert await asyncio.gather(*map(store.write, (name, rename_unmarked, name))) == ["Ana", None, "Bea"]


def test_the_simulation_makes_no_write_that_is_not_marked(cluster, monkeypatch):
    was_stale, found = CachingTx.was_stale, []
    monkeypatch.setattr(CachingTx, "was_stale", lambda tx: found.append(was_stale(tx)) or found[-1])

    simulate(1, 400, postgres=True)

    assert found and not any(found)


async def test_a_job_waits_only_for_rows_that_are_not_cached(cluster, postgres_url, monkeypatch):
    def bet(tx):
        assert servers.load(tx, 1).season == 1 and not members.load(tx, 1, 2).banned
        wallet, _ = ledger.held(tx, 1, 1, 2)
        ledger.post(tx, Entry(1, 1, str(wallet), "grant", 0, 2, 0, "treasury", "wallet", 1, 0, ""))

    monkeypatch.setattr("bot.store.postgres.pool.TICK_SECONDS", 600)
    async with (
        Relay(cluster.port) as relay,
        opened(postgres_url.replace(str(cluster.port), str(relay.port))) as store,
    ):
        await store.write(lambda tx: (ledger.open_wallet(tx, 1, 1, 2), bet(tx)))
        before = relay.round_trips
        await asyncio.gather(*(store.write(bet) for _ in range(20)))

        assert relay.round_trips - before == 20 + 2  # The batch's check and its commit are shared.


async def test_prepared_statements_survive_any_mix_of_failures(postgres_url):
    def job(number, ending, tx):
        tx.executemany("INSERT INTO lobbies VALUES (?, ?, 0)", [(number, each) for each in range(3)])
        if ending == "refused":
            raise KeyError
        tx.execute("INSERT INTO wallets VALUES (?, 1, 1, ?)", (number, -1 if ending == "failed" else 1))
        return tx.execute("SELECT ? + ?", (30_000, 30_000 + number)).fetchone()[0] - 60_000

    random, numbers = Random(1), count()
    async with opened(postgres_url) as store:
        for _ in range(30):
            endings = random.choices(["saved", "refused", "failed"], [8, 1, 1], k=random.randint(1, 12))
            jobs = {next(numbers): ending for ending in endings}
            writes = [store.write(partial(job, *each)) for each in jobs.items()]
            outcomes = await asyncio.gather(*writes, return_exceptions=True)

            assert [type(each) if isinstance(each, Exception) else each for each in outcomes] == [
                {"saved": number, "refused": KeyError, "failed": StatementFailed}[ending]
                for number, ending in jobs.items()
            ]


async def test_closing_interrupts_a_read_that_is_waiting_for_the_server(postgres_url, monkeypatch):
    monkeypatch.setattr("bot.store.postgres.pool.LONGEST_SILENCE_SECONDS", 600)
    sleep = "SELECT pg_sleep(600)"
    async with opened(postgres_url) as store:
        read = asyncio.create_task(store.read(lambda tx: tx.execute(sleep).fetchall()))
        while not query(postgres_url, "SELECT 1 FROM pg_stat_activity WHERE query = ?", sleep):
            await asyncio.sleep(0.01)

    with pytest.raises(StorageError, match="restarting"):
        await read


@pytest.mark.parametrize("name", ["user ? :x $1 %s", "'); DROP TABLE members; --", "\\x00", "日本🃏"])
async def test_text_stays_text(postgres_url, name):
    async with opened(postgres_url) as store:
        await store.write(lambda tx: members.save(tx, 1, Member(2**63 - 1, name + "\0.")))

        assert (await store.read(lambda tx: members.load(tx, 1, 2**63 - 1))).name == name + "\ufffd."


async def test_processes_book_their_identifies_one_after_another(postgres_url, monkeypatch):
    monkeypatch.setattr("bot.store.postgres.engine.IDENTIFY_SECONDS", 1000)
    async with opened(postgres_url, Shards(2, (0,))) as one, opened(postgres_url, Shards(2, (1,))) as two:
        waits = await asyncio.gather(*(each.engine.book_identify() for each in (one, two, one)))

    assert [round(each / 1000) for each in sorted(waits)] == [0, 1, 2]


@pytest.mark.parametrize(
    "original",
    sorted(DATA.rglob("*.db")),
    ids=lambda path: path.stem,
)
def test_a_file_of_any_version_goes_there_and_back_whole(postgres_url, tmp_path, monkeypatch, original):
    monkeypatch.setattr("bot.store.transfer.ROWS_A_PAGE", 7)
    shutil.copyfile(original, source := tmp_path / "source.db")

    rows = transfer(source, postgres_url)

    assert rows == transfer(postgres_url, back := tmp_path / "back.db") > 0
    assert contents(source) == contents(postgres_url) == contents(back)
    assert source.read_bytes() == original.read_bytes()


async def test_an_imports_id_is_not_used_again_after_a_transfer(postgres_url, tmp_path):
    def begin_and_end(tx):
        imports.end(tx, import_id := imports.begin(tx, 1, 1, 0, 0, 1, ""))
        return import_id

    ids, backends = [], [tmp_path / "first.db", postgres_url, tmp_path / "last.db"]
    for database in backends:
        if ids:
            transfer(backends[backends.index(database) - 1], database)
        async with opened(database) as store:
            ids += [await store.write(begin_and_end) for _ in range(2)]

    assert ids == [1, 2, 3, 4, 5, 6]


def test_books_that_do_not_balance_are_not_copied(postgres_url, tmp_path):
    shutil.copyfile(DATA / "schema-1.db", source := tmp_path / "source.db")
    tamper(source, "UPDATE wallets SET balance = balance + 1")

    with pytest.raises(UnusableDatabase, match=r"nothing was copied.*the wallet of member"):
        transfer(source, postgres_url)
    assert backend_of(postgres_url).is_new()


async def test_a_locked_table_is_a_failure_until_a_real_write_gets_through(postgres_url):
    def save(tx):
        servers.save(tx, 1, servers.Server())

    async with opened(postgres_url) as store:
        with closing(connect(postgres_url)) as other:
            other.execute("BEGIN")
            other.execute("LOCK servers")
            with pytest.raises(StorageError, match="locked"):
                await store.write(save)
            store._check()
            await store._writing
            assert "locked" in store.failure
        await store.write(save)
        assert store.failure is None


async def test_a_long_read_gives_up_on_a_server_that_does_not_answer(postgres_url, monkeypatch):
    monkeypatch.setattr("bot.store.postgres.backend.LONGEST_QUERY_SECONDS", 0.05)
    async with opened(postgres_url) as store:
        with pytest.raises(StorageError):
            await store.read_long(lambda tx: tx.execute("SELECT pg_sleep(100)").fetchall())


def test_a_jump_of_the_clock_is_not_taken_for_a_silent_server(postgres_url):
    with closing(connect(postgres_url)) as db, patch("time.monotonic", partial(next, count(step=3600))):
        db.timeout_seconds = 600

        assert db.execute("SELECT 1 FROM pg_sleep(1.2)").fetchall() == [(1,)]


async def test_a_silent_owner_is_replaced_though_the_login_has_a_default_role(cluster, monkeypatch):
    cluster.administer(f"CREATE USER app PASSWORD '{PASSWORD}' IN ROLE dealer")
    cluster.administer("ALTER USER app SET role = dealer")
    cluster.administer("CREATE DATABASE roles OWNER dealer")
    monkeypatch.setattr("bot.store.postgres.locks.SILENT_SECONDS", 0)
    monkeypatch.setattr("bot.store.postgres.pool.TICK_SECONDS", 600)

    async with opened(url := cluster.url("roles", "app")), asyncio.timeout(60), opened(url) as standby:
        assert await standby.write(lambda tx: tx.execute("SELECT current_user::text").fetchone()) == (
            "dealer",
        )


def test_the_systems_certificates_are_those_that_python_finds(cluster, monkeypatch):
    with Cluster() as own, patch.dict(os.environ):
        os.environ.pop("SSL_CERT_FILE", None)
        paths = ssl.get_default_verify_paths()._replace(cafile=str(own.use_tls()))
        monkeypatch.setattr("ssl.get_default_verify_paths", lambda: paths)

        assert backend_of(f"{own.url()}?sslrootcert=system").is_new()


async def test_daily_backups_are_taken_on_request(postgres_url, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    (folder / "casino-daily-19700101-010000.db").touch()
    (folder / "casino-daily-19700102-010000.db.partial-killed").mkdir()
    async with opened(postgres_url) as store:
        await store.write(lambda tx: members.save(tx, 1, Member(2, "Ana")))
        options = HostOptions(BackupPlan(tmp_path / "casino.db", 1), worker_processes=True)
        core = build_core(store, lambda: 3 * 86400, options=options)
        await core.at_start.pop()()
        core.start()
        while query(postgres_url, "SELECT due_at FROM owed") == [(0,)]:
            await asyncio.sleep(0.02)
        await core.scheduler.stop()

    [copy] = folder.iterdir()
    assert copy.name == "casino-daily-19700104-000000.db" and copy.stat().st_mode & 0o077 == 0
    assert query(copy, "SELECT name FROM members") == [("Ana",)] and faults(copy) == []
