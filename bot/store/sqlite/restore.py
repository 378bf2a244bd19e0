"""Putting a backup in the database's place. The caller makes sure that no bot is running."""

import shutil
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from bot.store.backend import UnusableDatabase
from bot.store.queries import shoes
from bot.store.sqlite import backups
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.schema import damage, explained, open_for_writing, snapshot
from bot.store.tx import Tx

_SUFFIXES = ("", "-wal", "-shm")


def restore(backup: Path, database: Path, faults_in: Callable[[Tx], list[str]]) -> Path | None:
    """Check the backup and switch to it. Returns where the database it replaced was kept."""
    with explained(backup, "restore"):
        if not backup.is_file():
            raise UnusableDatabase(f"There is no backup at {backup}.")
    Sqlite(backup).require_ours()
    if database.exists() and backup.samefile(database):
        raise UnusableDatabase(f"{backup} is the database itself, so nothing was restored.")
    database = database.resolve()  # A link stays a link, and SQLite's log is beside its target.
    staged = database.with_name(f"{database.name}.restoring")
    with explained(backup, "restore"):
        try:
            _remove(staged)  # The log of a restore that was cut short would be applied to this one.
            backups.save(backup, staged)
            with snapshot(staged) as tx:  # A migration cannot be run on a damaged file.
                _require_none(damage(tx), backup)
            with closing(open_for_writing(staged, back_up=False)) as db:
                _require_none(damage(db) or faults_in(db), backup)
                shoes.spoil_unfinished(db)
            kept = _set_aside(database)
            staged.replace(database)
        finally:
            _remove(staged)
    return kept


def _require_none(faults: list[str], backup: Path) -> None:
    if faults:
        raise UnusableDatabase(f"{backup} fails its audit, so nothing was restored: {faults[0]}")


def _remove(database: Path) -> None:
    for suffix in _SUFFIXES:
        database.with_name(database.name + suffix).unlink(missing_ok=True)


def _set_aside(database: Path) -> Path | None:
    """Move the file with its log, unread, since it may be the damaged one."""
    existed = database.exists()
    kept = backups.new_name(database, "replaced")
    kept.parent.mkdir(exist_ok=True)
    for suffix in _SUFFIXES:
        if (part := database.with_name(database.name + suffix)).exists():
            shutil.move(part, kept.with_name(kept.name + suffix))  # The folder may be on another disk.
    return kept if existed else None
