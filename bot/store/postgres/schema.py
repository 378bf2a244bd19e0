"""Making our tables in the connection's current schema, and bringing older ones up to date."""

import re
from importlib.resources import files

from bot.store.home import UnusableDatabase
from bot.store.postgres.address import Address
from bot.store.tx import Tx

OLDEST_POSTGRES = 15

OWN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"


def migrations() -> dict[int, str]:
    """By the version that each leads to, which is also that of SQLite's migration to the same tables."""
    scripts = sorted((files("bot.store.postgres") / "migrations").iterdir(), key=lambda file: file.name)
    return {int(file.name[:4]): file.read_text("utf-8") for file in scripts if file.name.endswith(".sql")}


def version_of(tx: Tx, address: Address) -> int:
    """0 if it has none of our tables. Refuses a database that is newer, or could not hold them."""
    release, encoding, schema = tx.execute(
        """SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
                  current_schema()"""
    ).fetchone()
    if release < OLDEST_POSTGRES:
        raise UnusableDatabase(f"{address} is version {release}; {OLDEST_POSTGRES} or later is needed.")
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise UnusableDatabase(f"{address} is in {encoding}, and members' names need a database in UTF8.")
    if schema is None:
        raise UnusableDatabase(
            f"{address} has no schema that this user may use. Make it the database's owner."
        )
    names = _names(tx)
    if "blackjack_schema" not in names:
        if taken := sorted(names & _parts(max(migrations())).keys()):
            raise UnusableDatabase(
                f"{address} has another program's table {taken[0]}, and was left untouched. "
                "Give the bot a database of its own."
            )
        return 0
    version: int = tx.execute("SELECT version FROM blackjack_schema").fetchone()[0]
    if version > (known := max(migrations())):
        raise UnusableDatabase(
            f"{address} was written by a newer version of blackjack-dealer (schema {version}; this one knows "
            f"{known}) and was left untouched. Upgrade, or restore a backup."
        )
    return version


def migrate(tx: Tx, version: int) -> None:
    """Inside the caller's transaction, so all or none."""
    for number, script in migrations().items():
        if number > version:
            for statement in filter(str.strip, re.sub(r"--.*", "", script).split(";")):
                tx.execute(statement)
            tx.execute(
                "UPDATE blackjack_schema SET version = ?, written_by = pg_current_xact_id()::xid", (number,)
            )


def was_restored(tx: Tx) -> bool:
    """From a dump, since this was last asked."""
    statement = (
        "UPDATE blackjack_schema SET written_by = pg_current_xact_id()::xid WHERE NOT written_by = xmin"
    )
    return bool(tx.execute(statement).rowcount)


def damage(tx: Tx) -> list[str]:
    names, version = _names(tx), tx.execute("SELECT version FROM blackjack_schema").fetchone()[0]
    return [f"The {kind} {name} is missing." for name, kind in _parts(version).items() if name not in names]


def _names(tx: Tx) -> set[str]:
    return {name for (name,) in tx.execute(f"SELECT relname FROM pg_class WHERE relnamespace = {OWN_SCHEMA}")}


def _parts(version: int) -> dict[str, str]:
    """The tables and indexes that this version has, each with its kind."""
    parts = {}
    for script in (script for number, script in migrations().items() if number <= version):
        for verb, kind, name in re.findall(r"^(CREATE|DROP) (?:UNIQUE )?(TABLE|INDEX) (\w+)", script, re.M):
            if verb == "CREATE":
                parts[name] = kind.lower()
            else:
                del parts[name]
    return parts
