"""Copies of the database, taken while it is in use."""

import os
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from bot.store.connection import connect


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


def save_daily(database: Path, now: float, keep: int) -> Path | None:
    """Take today's backup unless it exists, then remove all but the newest `keep`."""
    prefix = f"{database.stem}-daily-"
    earlier = sorted(path for path in folder(database).glob("*.db") if path.name.startswith(prefix))
    if any(path.name.startswith(f"{prefix}{datetime.fromtimestamp(now, UTC):%Y%m%d}") for path in earlier):
        return None
    for unfinished in folder(database).glob("*.db.partial*"):  # left by a bot that was killed
        if unfinished.name.startswith(prefix):
            unfinished.unlink()
    copy = new_name(database, "daily", now)
    save(database, copy)
    for old in [*earlier, copy][:-keep]:
        old.unlink()
    return copy
