"""Copies of the database, taken while it is in use."""

import glob
import os
import shutil
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from bot.store.sqlite.connection import connect


class BackupPlan(NamedTuple):
    database: Path  # Backups are named after it, in a folder beside it. For PostgreSQL it is only a name.
    days: int  # how many daily backups to keep


def folder(database: Path) -> Path:
    return database.parent / "backups"


def new_name(database: Path, label: str, at: float | None = None) -> Path:
    """An unused path in the backup folder. Names with one label sort by time."""
    when = datetime.now(UTC) if at is None else datetime.fromtimestamp(at, UTC)
    stem = f"{database.stem}-{label}-{when:%Y%m%d-%H%M%S}"
    while (path := folder(database) / f"{stem}.db").exists():
        stem += "_"
    return path


def save(database: Path, copy: Path) -> None:
    """Write a whole, compact copy. It gets its name only once it is safely on disk."""
    copy.parent.mkdir(parents=True, exist_ok=True)
    partial = copy.with_name(f"{copy.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with closing(connect(database, "ro")) as db:
            db.execute("VACUUM INTO ?", (str(partial),))
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(copy)
    finally:
        partial.unlink(missing_ok=True)


def save_daily(plan: BackupPlan, now: float, write: Callable[[Path], None]) -> Path | None:
    """Take today's backup unless it exists, then remove all but the newest."""
    database, keep = plan
    prefix = f"{database.stem}-daily-"
    earlier = sorted(path for path in folder(database).glob("*.db") if path.name.startswith(prefix))
    if any(path.name.startswith(f"{prefix}{datetime.fromtimestamp(now, UTC):%Y%m%d}") for path in earlier):
        return None
    for unfinished in folder(database).glob(f"{glob.escape(prefix)}*.db.partial*"):  # left by a crash
        if unfinished.is_dir():
            shutil.rmtree(unfinished)
        else:
            unfinished.unlink()
    copy = new_name(database, "daily", now)
    write(copy)
    for old in [*earlier, copy][:-keep]:
        old.unlink()
    return copy
