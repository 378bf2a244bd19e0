"""Shard ownership, by PostgreSQL's advisory locks.

A process holds its locks on the one connection that it writes through. They end with that connection, so a
process that has lost them cannot write.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.store.backend import UnusableDatabase
from bot.store.errors import READ_ONLY, PostgresError
from bot.store.postgres import schema
from bot.store.postgres.address import Address
from bot.store.postgres.connection import PgConnection
from bot.store.shards import Shards

# A live process sends a query every second. One that is frozen, or whose machine is gone, keeps its locks
# until another process terminates its connection.
SILENT_SECONDS = 6

# Lock ids. Those below `_COUNT` are shards. Every process holds `_COUNT` + the shard count, shared.
_COUNT, _ALONE, _SETUP = 1_000_000, 2_000_000, 2_000_001

# Two bots can share a database, each in a schema of its own.
_LOCK = f"{schema.OWN_SCHEMA}::int, ?::int"
_OTHERS = f"""locktype = 'advisory' AND granted AND classid = {schema.OWN_SCHEMA}
              AND pid != pg_backend_pid()
              AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
_TERMINATE_IF_SILENT = """
    SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity WHERE pid = ? AND usename = session_user
    AND wait_event_type = 'Client' AND state_change < now() - make_interval(secs => ?)"""


def join(db: PgConnection, address: Address, shards: Shards, process: str, *, again: bool) -> None:
    """Register as one of the bot's processes, owner or standby, and migrate the schema."""
    # A replica does not tell its timeline, and could be promoted before the first write here fails.
    if db.execute("SELECT pg_is_in_recovery()").fetchone()[0]:
        raise PostgresError("it is a read-only replica", READ_ONLY)
    timeline = schema.timeline_of(db)
    if again:  # Missing tables mean a restore is under way, so they must not be created again.
        schema.require_complete(db, timeline)
    # The server may not have noticed that this process's last connection is gone, or finished its commit.
    query = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = ?"
    with _as_login(db):
        db.execute(f"{query} AND pid != pg_backend_pid()", (process,))
    db.execute("SELECT set_config('application_name', ?, false)", (process,))
    db.flush()
    present = _begin_setup(db)
    if _ALONE in present:
        raise UnusableDatabase(
            f"A transfer, a restore or an erasure is using {address}. Start after it ends."
        )
    if others := present - {_COUNT + shards.count}:
        theirs, ours = (count or "empty" for count in (others.pop() - _COUNT, shards.count))
        raise UnusableDatabase(
            f"BLACKJACK_SHARDS is {ours} here, and {theirs} in a process that is using {address}. "
            "To change it, stop them all first."
        )
    version = schema.version_of(db, address)
    if present and version < max(schema.migrations()):
        raise UnusableDatabase(
            f"An older version is using {address}. To upgrade, stop all its processes first."
        )
    if version:
        schema.require_complete(db, timeline)
    if schema.migrate(db, version, timeline):
        _forget_owners(db)
    _end_setup(db, _COUNT + shards.count)


def require_sessions(one: PgConnection, other: PgConnection, address: Address) -> None:
    """Refuses a pooler in transaction mode, which would pass our locks to other clients."""
    pids = [db.execute("SELECT pg_backend_pid()").fetchone() for db in (one, one, other, one, other)]
    if len(set(pids)) != 2 or not pids[0] == pids[1] == pids[3] or pids[2] != pids[4]:
        raise UnusableDatabase(
            f"{address} pools its connections by the transaction, and the bot needs a session of its own. "
            "Use the direct URL, or the pooler's session mode."
        )


def lock_alone(db: PgConnection, address: Address) -> None:
    if _begin_setup(db):
        raise UnusableDatabase(f"Another blackjack-dealer is already using {address}. Stop it first.")
    _end_setup(db, _ALONE)


def claim(db: PgConnection, shards: Shards, process: str) -> set[int]:
    """Take all of these shards, or none. Returns those that other processes hold."""
    while not _lock_all(db, shards):
        _terminate_silent(db)
        if held := _locks_of_others(db) & set(shards.ids):
            return held
    db.execute("DELETE FROM shard_owners WHERE shards != ?", (shards.count,))
    db.executemany(
        """INSERT INTO shard_owners VALUES (?, ?, ?)
           ON CONFLICT (shard) DO UPDATE SET process = excluded.process""",
        [(shard, shards.count, process) for shard in shards.ids],
    )
    db.flush()
    return set()


def claim_again(db: PgConnection, shards: Shards, process: str) -> bool:
    """After reconnecting. False if another process has owned one of the shards meanwhile."""
    query = "SELECT count(*) FROM shard_owners WHERE process = ?"
    return _lock_all(db, shards) and db.execute(query, (process,)).fetchone()[0] == len(shards.ids)


def begin_alone(db: PgConnection, address: Address) -> None:
    """Open a transaction in today's schema, for a caller who holds the exclusive lock."""
    timeline = schema.timeline_of(db)
    db.execute("BEGIN")
    schema.migrate(db, schema.version_of(db, address), timeline)
    _forget_owners(db)


def _forget_owners(db: PgConnection) -> None:
    """Make `claim_again` fail, so that a cut-off bot restarts and drops its stale tables."""
    db.execute("DELETE FROM shard_owners")
    db.flush()


def _lock_all(db: PgConnection, shards: Shards) -> bool:
    """In order, so that of two processes which try at once, one gets them."""
    for taken, shard in enumerate(shards.ids):
        if not db.execute(f"SELECT pg_try_advisory_lock({_LOCK})", (shard,)).fetchone()[0]:
            db.executemany(f"SELECT pg_advisory_unlock({_LOCK})", [(each,) for each in shards.ids[:taken]])
            db.flush()
            return False
    return True


def _begin_setup(db: PgConnection) -> set[int]:
    """Only one process sets up at a time. Returns the locks that show which others are running."""
    db.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
    db.execute(f"SELECT pg_advisory_xact_lock({_LOCK})", (_SETUP,))
    _terminate_silent(db)
    return {lock for lock in _locks_of_others(db) if _COUNT <= lock <= _ALONE}


def _terminate_silent(db: PgConnection) -> None:
    query = f"SELECT pid FROM pg_locks WHERE {_OTHERS} AND objid BETWEEN {_COUNT} AND {_ALONE - 1}"
    pids = db.execute(query).fetchall()  # first, since the current schema can depend on the role
    with _as_login(db):
        db.executemany(_TERMINATE_IF_SILENT, [(pid, SILENT_SECONDS) for (pid,) in pids])


@contextmanager
def _as_login(db: PgConnection) -> Iterator[None]:
    """A login may have a default role, and that role can neither see nor end the login's connections."""
    (role,) = db.execute("SELECT current_setting('role')").fetchone()
    db.execute("SET ROLE NONE")
    yield
    db.execute("SELECT set_config('role', ?, false)", (role,))


def _locks_of_others(db: PgConnection) -> set[int]:
    return {lock for (lock,) in db.execute(f"SELECT objid::bigint FROM pg_locks WHERE {_OTHERS}")}


def _end_setup(db: PgConnection, lock: int) -> None:
    db.execute(f"SELECT pg_advisory_lock_shared({_LOCK})", (lock,))
    db.execute("COMMIT")
    db.flush()
