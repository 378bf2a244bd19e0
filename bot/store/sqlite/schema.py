"""Recognising our SQLite file, and bringing an older one up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.backend import UnusableDatabase
from bot.store.sqlite import backups
from bot.store.sqlite.connection import SqliteTx, connect
from bot.store.tx import Tx

APPLICATION_ID = int.from_bytes(b"BJ21")
OLDEST_SQLITE = (3, 37)  # for STRICT tables


@cache
def migrations() -> list[str]:
    """The scripts in order. A database's version is how many of them it has had."""
    scripts = [file for file in (files("bot.store") / "migrations").iterdir() if file.name.endswith(".sql")]
    return [script.read_text("utf-8") for script in sorted(scripts, key=lambda file: file.name)]


@contextmanager
def explained(path: Path, doing: str = "use the database") -> Iterator[None]:
    """Turn SQLite's and the system's errors into a line that names the file."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
            raise _not_ours(path) from error
        raise UnusableDatabase(f"Cannot {doing} {path}: {error}.") from error


@contextmanager
def snapshot(path: Path) -> Iterator[Tx]:
    """A read transaction that leaves the file as it is, whether or not a bot is using it."""
    with explained(path):
        if not path.exists():
            raise UnusableDatabase(f"There is no database at {path}. BLACKJACK_DATABASE says where it is.")
        # A writable connection folds a leftover log into the file; a read-only one leaves a new log behind.
        has_log = Path(f"{path.resolve()}-wal").exists()
        with closing(connect(path, "ro" if has_log else "rw")) as tx:
            tx.execute("BEGIN")
            yield tx


@contextmanager
def as_if_migrated(path: Path) -> Iterator[Tx]:
    """`snapshot`, in today's schema. An older file stays as it is, and a temporary copy is migrated."""
    if version_of(path) == len(migrations()):
        with snapshot(path) as tx:
            yield tx
        return
    with explained(path, "make a temporary copy of"), TemporaryDirectory() as folder:
        backups.save(path, copy := Path(folder, path.name))
        with closing(open_for_writing(copy, back_up=False)) as tx:
            yield tx


def version_of(path: Path) -> int:
    """The file's schema version, 0 if it is empty. Refuses one that is newer or not ours."""
    with snapshot(path) as tx:
        application = tx.execute("PRAGMA application_id").fetchone()[0]
        version: int = tx.execute("PRAGMA user_version").fetchone()[0]
        empty = not tx.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]
    if application != APPLICATION_ID and not (empty and application == version == 0):
        raise _not_ours(path)
    if version > (known := len(migrations())):
        raise UnusableDatabase(
            f"{path} was written by a newer version of blackjack-dealer (schema {version}; this one knows "
            f"{known}) and was left untouched. Upgrade, or restore a backup."
        )
    return version


def damage(tx: Tx) -> list[str]:
    if faults := [fault for (fault,) in tx.execute("PRAGMA integrity_check(5)") if fault != "ok"]:
        return faults
    version = tx.execute("PRAGMA user_version").fetchall()[0][0]
    missing = _objects_made_by("\n".join(migrations()[:version])) - _objects(tx)
    return [f"The {kind} {name} is missing." for kind, name in sorted(missing)]


@cache
def _objects_made_by(script: str) -> frozenset[tuple[str, str]]:
    with closing(_in_memory(script)) as db:
        return _objects(db)


@cache
def tables() -> dict[str, tuple[list[str], list[str]]]:
    """Each table of today's schema, with its columns and its primary key."""
    with closing(_in_memory("\n".join(migrations()))) as db:
        names = sorted(name for kind, name in _objects(db) if kind == "table" and name != "sqlite_sequence")
        columns = "SELECT name FROM pragma_table_info(?) ORDER BY cid"
        key = "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk"
        return {
            name: (
                [row[0] for row in db.execute(columns, (name,))],
                [row[0] for row in db.execute(key, (name,))],
            )
            for name in names
        }


def _in_memory(script: str) -> SqliteTx:
    db = sqlite3.connect(":memory:", factory=SqliteTx)
    db.executescript(script)
    return db


def _objects(tx: Tx) -> frozenset[tuple[str, str]]:
    return frozenset(tx.execute("SELECT type, name FROM sqlite_schema"))


def require_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnusableDatabase(f"This Python has SQLite {sqlite3.sqlite_version}; 3.37 or later is needed.")


def open_for_writing(path: Path, *, back_up: bool = True) -> SqliteTx:
    """Open the database, making it or migrating it first if need be."""
    require_sqlite()
    with explained(path):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # It holds the secrets of the shoes in play.
        version, scripts = version_of(path), migrations()
        copy = None
        if back_up and 0 < version < len(scripts):
            backups.save(path, copy := backups.new_name(path, f"before-schema-{len(scripts)}"))
        db = connect(path, "rw")
        try:
            # On macOS a plain sync stops at the drive's cache. Other systems ignore this setting.
            db.executescript("PRAGMA fullfsync=ON;")
            db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA temp_store=MEMORY;")
            # All or none, so that after a failure the previous release can still open the file.
            if pending := "\n".join(scripts[version:]):
                db.executescript(
                    f"BEGIN IMMEDIATE; {pending}\n"
                    f"PRAGMA application_id={APPLICATION_ID}; PRAGMA user_version={len(scripts)}; COMMIT;"
                )
            db.executescript("PRAGMA busy_timeout=0;")  # The event loop never waits for a lock.
        except BaseException:
            db.close()
            if copy and version_of(path) == version:
                copy.unlink()  # Or a service that keeps restarting would fill the disk with copies.
            raise
    return db


def _not_ours(path: Path) -> UnusableDatabase:
    return UnusableDatabase(
        f"{path} is not a blackjack-dealer database and was left untouched. Choose another file."
    )
