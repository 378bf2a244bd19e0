"""Putting a backup in the database's place. The caller makes sure that no bot is running."""

from contextlib import closing
from pathlib import Path

from bot.store import audit, backups, shoes
from bot.store.schema import UnusableDatabase, explained, open_for_writing, require_ours


def restore(backup: Path, database: Path) -> Path | None:
    """Check the backup and switch to it. Returns where the database it replaced was kept."""
    if not backup.is_file():
        raise UnusableDatabase(f"There is no backup at {backup}.")
    require_ours(backup)
    if database.exists() and backup.samefile(database):
        raise UnusableDatabase(f"{backup} is the database itself, so nothing was restored.")
    staged = database.with_name(f"{database.name}.restoring")
    with explained(backup, "restore"):
        try:
            backups.save(backup, staged)
            with closing(open_for_writing(staged)) as db:
                if faults := audit.damage(db) or audit.differences(db):
                    raise UnusableDatabase(f"{backup} fails its audit, so nothing was restored: {faults[0]}")
                shoes.spoil_unfinished(db)
            kept = _set_aside(database)
            staged.replace(database)
        finally:
            staged.unlink(missing_ok=True)
    return kept


def _set_aside(database: Path) -> Path | None:
    """Move the file with its log, unread, since it may be the damaged one."""
    existed = database.exists()
    kept = backups.new_name(database, "replaced")
    kept.parent.mkdir(exist_ok=True)
    for suffix in ("", "-wal", "-shm"):
        if (part := database.with_name(database.name + suffix)).exists():
            part.replace(kept.with_name(kept.name + suffix))
    return kept if existed else None
