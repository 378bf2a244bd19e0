"""`audit`, `backup`, `restore` and the daily backups. None of them needs a token."""

import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from bot.cli import main
from bot.store.sqlite import backups
from bot.store.sqlite.connection import connect
from tests.databases import faults, query, tamper
from tests.process.house import ELEVEN, WINNER, told
from tests.process.sample import NEWEST_SAMPLE, sample_path
from tests.process.witness import picture

TAMPERING = {
    "the wallet of member": "UPDATE wallets SET balance = balance + 1",
    "the stake of member": "UPDATE stakes SET balance = balance - 1",
    "the house account": "UPDATE accounts SET balance = 0 WHERE account = 'house'",
    "staked in the books": "UPDATE tables SET live = 0, untidy = 0",
    "unreadable": "UPDATE tables SET state = x'00'",
    "index ledger_by_key is missing": "DROP INDEX ledger_by_key",
    "table ledger is missing": "DROP TABLE ledger",
    "saved table is unreadable": """UPDATE tables
        SET state = CAST(json_set(CAST(state AS TEXT), '$.seats[0].box', 5) AS BLOB)""",
}


@pytest.fixture
def sample(house):
    """The bot's database, with a round under way."""
    return shutil.copyfile(sample_path(1), house.bot.database)


async def test_audit_works_while_the_bot_runs(house):
    await house.start()
    await house.deal(ELEVEN)

    code, output = await house.command("audit")

    assert (code, output) == (
        0,
        "The books balance. Checked 2 ledger entries, 1 wallets and 1 open stakes.\n",
    )


@pytest.mark.parametrize("finding", TAMPERING)
async def test_audit_and_restore_find_tampering(house, sample, finding):
    tamper(sample, TAMPERING[finding])

    code, output = await house.command("audit")

    assert code == 1 and finding in output and "Differences:" in output
    elsewhere = sample.with_name("new.db")
    assert "fails its audit" in await house.refusal("restore", sample, BLACKJACK_DATABASE=elsewhere)


def test_audit_finds_chips_in_a_season_that_has_not_begun(tmp_path):
    database = shutil.copyfile(NEWEST_SAMPLE, tmp_path / "blackjack.db")
    for table in ("ledger", "accounts", "wallets", "stakes"):
        tamper(database, f"UPDATE {table} SET bankroll = bankroll + 50 WHERE bankroll > 0")

    found = "\n".join(faults(database))

    assert "which is not the current one: the stake" in found and "which has not begun: the wallet" in found


@pytest.mark.parametrize("argv", [["audit"], ["backup"], ["restore", "absent.db"], ["restore", "x" * 300]])
@pytest.mark.parametrize("name", ["absent.db", "x" * 300], ids=["absent", "unreachable"])
async def test_a_path_that_cannot_be_used_is_one_line(house, tmp_path, argv, name):
    # Too long a name stands in for a folder of another user's, which would not stop root.
    await house.refusal(*argv, BLACKJACK_DATABASE=tmp_path / name)

    assert not (tmp_path / "absent.db").exists()


async def test_backup_writes_a_private_copy_where_it_is_told_and_overwrites_nothing(house, sample, tmp_path):
    assert (await house.command("backup"))[0] == (await house.command("backup", tmp_path))[0] == 0

    [beside], [elsewhere] = backups.folder(sample).iterdir(), tmp_path.iterdir()
    assert beside.stat().st_mode & 0o077 == 0
    assert query(elsewhere, "SELECT * FROM ledger") == query(sample, "SELECT * FROM ledger")
    assert "exists already" in await house.refusal("backup", sample)
    assert (await house.command("backup", f"{tmp_path}/new/"))[0] == 0 and (tmp_path / "new").is_dir()
    assert "Cannot write" in await house.refusal("backup", tmp_path / ("x" * 300))


async def test_a_restored_round_plays_on_and_then_its_shoes_are_retired(house, tmp_path):
    copy = tmp_path / "copy.db"
    await house.start()
    table = await house.deal(WINNER)
    dealt = table.snapshot()
    assert (await house.command("backup", copy))[0] == 0
    await told(house.ana.click(table, "Stand"))
    assert "Stop it first" in await house.refusal("restore", copy)
    await house.bot.kill()  # The win is now in SQLite's log alone, which has to be kept too.

    code, output = await house.command("restore", copy)

    assert code == 0
    kept = Path(re.search(r"kept as (.+)", output)[1])
    assert query(kept, "SELECT amount FROM ledger WHERE kind = 'payout'") == [(200_00,)]
    assert house.entries(house.ana, "payout") == []
    await house.start()
    await house.until(lambda: not picture(table).results)
    assert picture(table).cards == picture(dealt).cards
    await told(house.ana.click(table, "Stand"))
    assert house.entries(house.ana, "payout") == [200]
    secrets = "SELECT secret FROM shoes WHERE NOT retired_at"
    old, new = query(copy, secrets), query(house.bot.database, secrets)
    assert len(old) == len(new) == 2 and not set(old) & set(new)
    house.audit()


async def test_a_restore_under_a_running_bot_starts_it_again_and_retires_the_shoes(house, tmp_path):
    await house.start()
    table = await house.deal(WINNER)
    backups.save(house.bot.database, copy := tmp_path / "copy.db")
    await told(house.ana.click(table, "Stand"))
    with closing(sqlite3.connect(copy)) as source, closing(sqlite3.connect(house.bot.database)) as target:
        source.backup(target)  # as the shell's `.restore` does

    house.ben.slash(house.channel, "daily")

    await house.until(lambda: house.bot.output.count("Dealing.") == 2 and not picture(table).results)
    assert query(house.bot.database, "SELECT DISTINCT spoiled FROM shoes") == [(1,)]
    await told(house.ana.click(table, "Stand"))
    assert house.entries(house.ana, "payout") == [200]
    house.audit()


@pytest.mark.parametrize(
    "argv", ["backup URL", "restore URL", "audit URL", "transfer a.db b.db URL", "erase --server=URL", "URL"]
)
def test_a_url_in_the_wrong_place_is_not_printed(monkeypatch, tmp_path, argv):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "sys.argv", ["", *argv.replace("URL", "postgresql://ana:secret@127.0.0.1/db").split()]
    )

    with pytest.raises(SystemExit, match="BLACKJACK_DATABASE_URL") as refused:
        main()

    assert "secret" not in str(refused.value) and not list(tmp_path.iterdir())


def test_a_windows_network_path_makes_a_uri_that_sqlite_takes(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # Here the whole of it is one file's name.
    share = PureWindowsPath(r"\\nas\my share\50% #1?.db")

    connect(SimpleNamespace(resolve=lambda: share), "rwc").close()

    assert [file.name for file in tmp_path.iterdir()] == [str(share)]


async def test_a_restored_bet_is_returned_since_it_is_older_than_the_new_shoes_secret(house, tmp_path):
    await house.start()
    await told(house.admin.slash(house.channel, "casino table", bet_seconds=60))
    table = (await told(house.ana.slash(house.channel, "blackjack", bet="100"))).message
    await house.command("backup", tmp_path / "copy.db")
    await house.stop()

    await house.command("restore", tmp_path / "copy.db")
    await house.start()

    await house.until(lambda: house.entries(house.ana, "refund") == [100])
    await house.shows_the_newest()
    assert "bets 100" not in table.text
    house.audit()


@pytest.mark.parametrize("damage", ["cut short", "overwritten", "tampered", "empty", "newer", "text"])
async def test_a_damaged_backup_is_refused(house, sample, tmp_path, damage):
    copy, whole = tmp_path / "copy.db", sample.read_bytes()
    half = len(whole) // 2
    damaged = {"cut short": whole[:half], "overwritten": whole[:half].ljust(len(whole), b"\xff")}
    copy.write_bytes((damaged | {"empty": b"", "text": b"Dear diary" * 99}).get(damage, whole))
    if script := {"tampered": TAMPERING["the wallet of member"], "newer": "PRAGMA user_version=99"}.get(
        damage
    ):
        tamper(copy, script)

    assert str(copy) in await house.refusal("restore", copy)

    assert sample.read_bytes() == whole
    assert not list(sample.parent.glob("*restoring*"))


async def test_restore_replaces_a_ruined_database_behind_a_link(house, tmp_path):
    (target := tmp_path / "elsewhere.db").write_bytes(b"ruined" * 1000)
    house.bot.database.symlink_to(target)

    code, output = await house.command("restore", sample_path(1))

    assert code == 0, output
    assert house.bot.database.is_symlink()
    assert [kept.read_bytes() for kept in tmp_path.glob("backups/*")] == [b"ruined" * 1000]
    house.audit()


async def test_the_bot_takes_a_daily_backup_and_keeps_the_newest(house):
    sample = shutil.copyfile(NEWEST_SAMPLE, house.bot.database)
    house.bot.env["BLACKJACK_BACKUPS"] = 2
    folder = backups.folder(sample)
    folder.mkdir()
    stay = [
        "blackjack-daily-20200103-010000.db",
        "blackjack-manual-20190101-010000.db",
        "other-daily-2020.db",
    ]
    for name in (*stay, "blackjack-daily-20200102-010000.db", "blackjack-daily-20200104-010000.db.partial"):
        (folder / name).touch()

    await house.start()

    saved = await house.until(lambda: re.search(r"daily backup as .*/(.+)\.\n", house.bot.output))
    assert {path.name for path in folder.iterdir()} == {*stay, saved[1]}
    assert (await house.command("audit", BLACKJACK_DATABASE=folder / saved[1]))[0] == 0


def test_there_is_one_daily_backup_for_each_utc_day(tmp_path):
    database = shutil.copyfile(sample_path(1), tmp_path / "blackjack.db")

    def save(day, hour):
        now = datetime(2030, 1, day, hour, tzinfo=UTC).timestamp()
        return backups.save_daily(backups.BackupPlan(database, 7), now, partial(backups.save, database))

    assert [bool(save(*when)) for when in ((1, 0), (1, 23), (2, 0))] == [True, False, True]


@pytest.mark.parametrize(
    ("argv", "name", "value"),
    [
        (f"run hunter2{'a' * 20}.abcdef.{'b' * 28}", "LOG_LEVEL", ""),
        ("audit", "DATABASE", "psql 'postgresql://ana:hunter2@HOST/db'"),
        ("audit", "DATABASE", "DATABASE_URL=postgresql://ana:hunter2@HOST/db"),
        ("audit", "DATABASE_URL", "postgresql://ana@HOST/db?password=one&hunter2"),
    ],
)
def test_a_secret_that_is_pasted_wrongly_is_not_printed(monkeypatch, tmp_path, argv, name, value):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["", *argv.split()])
    monkeypatch.setenv(f"BLACKJACK_{name}", value.replace("HOST", quote(str(tmp_path), safe="")))

    with pytest.raises(SystemExit, match="Error: ") as refused:
        main()

    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize("salt", [["--salt", "1 https://example.org"], ["--salt=1 luck:me@home"]])
def test_a_salt_may_look_like_a_url(monkeypatch, capsys, salt):
    monkeypatch.setattr("sys.argv", ["", "verify", "--secret", "00" * 32, "--decks", "1", *salt])

    with pytest.raises(SystemExit) as ended:
        main()

    assert ended.value.code == 0 and len(capsys.readouterr().out.split()) == 1 + 52
