"""Creating and migrating our tables in the connection's current schema, and detecting a restore."""

import re
from importlib.resources import files

from bot.store.backend import UnusableDatabase
from bot.store.errors import PostgresError
from bot.store.postgres.address import Address
from bot.store.postgres.connection import StatementFailed
from bot.store.queries import shoes
from bot.store.tx import Tx

OLDEST_POSTGRES = 15

OWN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"

# `written_by` is the id of the transaction that wrote its row, mixed with the server's timeline. Restoring
# a dump changes the row's transaction, and a restore to a point in time or a failover changes the timeline.
_STAMP = "({transaction}::xid::text::bigint # (?::bigint - 1))::text::xid"
_INCOMPLETE = "its tables are incomplete, as they are during a restore"


def migrations() -> dict[int, str]:
    """The scripts, by the version that each leads to. The versions match SQLite's."""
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
        if taken := sorted(names & _expected_objects(max(migrations())).keys()):
            raise UnusableDatabase(
                f"{address} has another program's table {taken[0]}, and was left untouched. "
                "Give the bot a database of its own."
            )
        return 0
    version = _version(tx)
    if version > (known := max(migrations())):
        raise UnusableDatabase(
            f"{address} was written by a newer version of blackjack-dealer (schema {version}; this one knows "
            f"{known}) and was left untouched. Upgrade, or restore a backup."
        )
    return version


def require_privileges(tx: Tx, address: Address, version: int) -> None:
    """Refuses a user who lacks the privileges to migrate or to play."""
    user, schema, read_only, may_create = tx.execute(
        """SELECT current_user::text, current_schema()::text, current_setting('transaction_read_only') = 'on',
                  has_schema_privilege(current_schema(), 'CREATE')"""
    ).fetchone()
    if read_only:
        raise UnusableDatabase(f"{address} is read-only. Use the primary server, and a user who may write.")
    must_migrate = version < max(migrations())
    if must_migrate and not may_create:
        raise UnusableDatabase(
            f"The user {user} may not create tables in {address}. As its owner, run: "
            f'GRANT CREATE ON SCHEMA "{schema}" TO "{user}"'
        )
    may_write = " AND ".join(
        f"has_table_privilege(oid, '{verb}')" for verb in ("SELECT", "INSERT", "UPDATE", "DELETE")
    )
    may_use = "pg_has_role(relowner, 'USAGE')" if must_migrate else may_write
    query = f"""SELECT relname FROM pg_class
                WHERE relnamespace = {OWN_SCHEMA} AND relkind = 'r' AND NOT ({may_use})"""
    if denied := sorted({name for (name,) in tx.execute(query)} & _expected_objects(version).keys()):
        raise UnusableDatabase(
            f"The user {user} may not change the table {denied[0]} in {address}. "
            "Make that user the owner of the bot's tables."
        )


def timeline_of(tx: Tx) -> int:
    """Call it outside a transaction: the query fails on a replica, and on some hosted services."""
    try:
        return int(tx.execute("SELECT pg_walfile_name('0/1')").fetchone()[0][:8], 16)
    except StatementFailed:
        tx.rollback()
        return 1


def migrate(tx: Tx, version: int, timeline: int) -> bool:
    """Inside the caller's transaction, so all or none. Returns whether the data had been restored."""
    restored = bool(version) and _was_restored(tx, timeline)
    for number, script in migrations().items():
        if number > version:
            for statement in filter(str.strip, re.sub(r"--.*", "", script).split(";")):
                tx.execute(statement)
    if restored:
        shoes.spoil_unfinished(tx)  # They may have been finished, and their secrets shown, since the backup.
    if restored or version < max(migrations()):
        stamp = _STAMP.format(transaction="pg_current_xact_id()")
        tx.execute(
            f"UPDATE blackjack_schema SET version = ?, written_by = {stamp}", (max(migrations()), timeline)
        )
    return restored


def require_complete(tx: Tx, timeline: int) -> None:
    """`pg_restore` makes the keys and indexes last, so once they are there, the rows are too."""
    if "blackjack_schema" not in _names(tx):
        raise PostgresError(_INCOMPLETE)
    if _was_restored(tx, timeline) and (missing := damage(tx)):
        raise PostgresError(f"{_INCOMPLETE}. {missing[0].rstrip('.')}")


def damage(tx: Tx) -> list[str]:
    names, objects = _names(tx), _expected_objects(_version(tx))
    return [f"The {kind} {name} is missing." for name, kind in objects.items() if name not in names]


def _was_restored(tx: Tx, timeline: int) -> bool:
    query = f"SELECT 1 FROM blackjack_schema WHERE written_by = {_STAMP.format(transaction='xmin')}"
    return not tx.execute(query, (timeline,)).fetchall()


def _version(tx: Tx) -> int:
    if not (row := tx.execute("SELECT version FROM blackjack_schema").fetchone()):
        raise PostgresError(_INCOMPLETE)
    return int(row[0])


def _names(tx: Tx) -> set[str]:
    return {name for (name,) in tx.execute(f"SELECT relname FROM pg_class WHERE relnamespace = {OWN_SCHEMA}")}


def _expected_objects(version: int) -> dict[str, str]:
    """The tables and indexes that this version has, each with its kind."""
    objects = {}
    for script in (script for number, script in migrations().items() if number <= version):
        for verb, kind, name in re.findall(r"^(CREATE|DROP) (?:UNIQUE )?(TABLE|INDEX) (\w+)", script, re.M):
            if verb == "CREATE":
                objects[name] = kind.lower()
            else:
                del objects[name]
    keyless = ("blackjack_schema", "last_identify")
    keys = [f"{name}_pkey" for name, kind in objects.items() if kind == "table" and name not in keyless]
    return objects | dict.fromkeys(keys, "index")
