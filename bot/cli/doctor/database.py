"""Whether the database, or the place for a new one, can be used."""

import os
import shutil
from pathlib import Path

from bot.cli.doctor.findings import Finding, failure, well
from bot.cli.new_database import require_intended
from bot.dealer.audit import audit_books
from bot.settings import Settings
from bot.store.backend import Backend, UnusableDatabase
from bot.store.sqlite import backups
from bot.store.sqlite.backend import Sqlite
from bot.store.sqlite.schema import explained, require_sqlite

LEAST_FREE_BYTES = 50_000_000


def check_database(settings: Settings) -> Finding:
    try:
        require_intended(settings)
        backend = settings.backend
        if not isinstance(backend, Sqlite):
            with backend.for_a_bot():
                if backend.is_new():
                    return well("Database", f"{backend} gets its tables at the first run.")
                return _audit(backend)
        with explained(backend.path):
            require_sqlite()
            return _check_file(backend.path)
    except UnusableDatabase as error:
        return failure("Database", str(error))


def describe_backups(settings: Settings) -> Finding:
    database, days = settings.backup_plan
    folder = backups.folder(database)
    if days:
        return well("Backups", f"one a day goes to {folder}, which keeps the newest {days}.")
    return well("Backups", f"none is taken daily. BLACKJACK_BACKUPS=7 would keep a week's in {folder}.")


def _check_file(path: Path) -> Finding:
    is_there = _exists(path)
    folder = next(part for part in path.resolve().parents if _exists(part))
    if not folder.is_dir():
        return failure("Database", f"{folder} is a file, not a folder. Change BLACKJACK_DATABASE.")
    for part in (path, folder) if is_there else (folder,):
        if not os.access(part, os.W_OK):
            return failure("Database", f"{part} is not writable. Give it to the bot's user.")
    if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
        return failure("Database", f"the disk of {folder} is nearly full. Free some space.")
    if not is_there or not path.stat().st_size:
        return well("Database", f"{path} will be made at the first run.")
    return _audit(Sqlite(path))


def _audit(backend: Backend) -> Finding:
    if faults := audit_books(backend).faults:
        advice = (
            "`blackjack-dealer audit` lists every fault, and `blackjack-dealer restore` brings back a backup."
        )
        return failure("Database", f"{faults[0]} {advice}")
    return well("Database", f"{backend} is whole, and its books balance.")


def _exists(path: Path) -> bool:
    """`Path.exists`, but raising for a path that can never be used. Python 3.14's returns False for it."""
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True
