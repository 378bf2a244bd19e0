"""Stopping before a new, empty database is made where the host probably did not mean one."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from bot.settings import Settings, installed_database, program_folder
from bot.store.backend import UnusableDatabase
from bot.store.sqlite.backend import Sqlite

_IN_A_DOWNLOAD = "data/blackjack.db"


def require_intended(settings: Settings) -> None:
    """Raises `UnusableDatabase`. Naming a database in the settings is how the host chooses."""
    if settings.database_is_chosen or not Sqlite(settings.database).is_new():
        return
    if found := sorted({path.resolve() for path in _usual_places() if _is_ours(path)}):
        keep = " or ".join(f"BLACKJACK_DATABASE={path}" for path in found)
        raise UnusableDatabase(
            f"There is no database at {settings.database}, but there is one elsewhere. To keep its "
            f"balances, put {keep} in .env. To start an empty casino, put "
            f"BLACKJACK_DATABASE={settings.database} there."
        )
    if settings.host_offers_database:
        raise UnusableDatabase(
            "DATABASE_URL is set, and hosts that set it often wipe their disks. To use that PostgreSQL "
            "database, set BLACKJACK_DATABASE_URL=${DATABASE_URL}. To use a file on a disk that is kept, "
            f"set BLACKJACK_DATABASE={settings.database}"
        )


def _usual_places() -> Iterator[Path]:
    yield installed_database()
    yield Path("blackjack.db")
    yield Path(_IN_A_DOWNLOAD)
    yield from (folder / _IN_A_DOWNLOAD for folder in _installed_from())
    # A newer download is easily unpacked inside the old one or beside it. Windows adds a folder around each.
    for above in program_folder().parents[:2]:
        yield above / _IN_A_DOWNLOAD
        for pattern in ("blackjack-dealer*", "blackjack-dealer*/blackjack-dealer*"):
            with suppress(OSError):
                yield from above.glob(f"{pattern}/{_IN_A_DOWNLOAD}")


def _installed_from() -> Iterator[Path]:
    """The checkout that pip or uv installed this copy from, as they record it."""
    for record in program_folder().glob("blackjack_dealer-*.dist-info/direct_url.json"):
        url = urlsplit(json.loads(record.read_bytes())["url"])
        if url.scheme == "file":
            yield Path(url2pathname(url.path))


def _is_ours(path: Path) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113 (`Path.is_file` raises in a folder that is closed to us.)
        return False
    try:
        return not Sqlite(path).is_new()
    except UnusableDatabase as error:
        return "newer version" in str(error) or not os.access(path, os.R_OK | os.W_OK)
