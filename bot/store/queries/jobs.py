"""Scheduled jobs, in the table `owed`. A row is removed only once its job is done."""

from collections.abc import Collection
from itertools import chain
from typing import NamedTuple

from bot.store.shards import Shards
from bot.store.tx import Tx


class SavedJob(NamedTuple):
    server: int
    kind: str
    details: str
    due_at: int
    failures: int
    revision: int


# A job that was scheduled again while it ran has a new revision, so it is not removed or postponed.
_SAME_REVISION = "server = ? AND kind = ? AND details = ? AND revision = ?"


def add(tx: Tx, server: int, kind: str, details: str, due_at: int) -> None:
    tx.execute(
        """INSERT INTO owed (server, kind, details, due_at) VALUES (?, ?, ?, ?)
           ON CONFLICT (server, kind, details)
           DO UPDATE SET due_at = excluded.due_at, failures = 0, revision = owed.revision + 1""",
        (server, kind, details, due_at),
    )


def due_at(tx: Tx, server: int, kind: str, details: str) -> int:
    """0 if it is not scheduled."""
    query = "SELECT due_at FROM owed WHERE server = ? AND kind = ? AND details = ?"
    row = tx.execute(query, (server, kind, details)).fetchone()
    return row[0] if row else 0


def cancel(tx: Tx, server: int, kind: str, details: str) -> None:
    tx.execute("DELETE FROM owed WHERE server = ? AND kind = ? AND details = ?", (server, kind, details))


def due(
    tx: Tx, shards: Shards, now: int, limit: int, held: Collection[str], busy: Collection[tuple[int, str]]
) -> list[SavedJob]:
    """The oldest, leaving out the `held` kinds and the `busy` pairs of a server and a kind.

    The order is that of an index, so the cost does not grow with the number of servers that are due.
    """
    not_held, not_busy = "AND kind != ? " * len(held), "AND NOT (server = ? AND kind = ?) " * len(busy)
    rows = tx.execute(
        f"""SELECT {", ".join(SavedJob._fields)} FROM owed
            WHERE due_at <= ? AND {shards.own_rows} {not_held} {not_busy}
            ORDER BY due_at, server, kind, details LIMIT ?""",
        (now, *held, *chain(*busy), limit),
    )
    return [SavedJob(*row) for row in rows]


def next_due_at(tx: Tx, shards: Shards, after: int) -> int | None:
    query = f"SELECT min(due_at) FROM owed WHERE due_at > ? AND {shards.own_rows}"
    due_at: int | None = tx.execute(query, (after,)).fetchone()[0]
    return due_at


def remove(tx: Tx, job: SavedJob) -> None:
    tx.execute(f"DELETE FROM owed WHERE {_SAME_REVISION}", (job.server, job.kind, job.details, job.revision))


def put_off(tx: Tx, job: SavedJob, due_at: int, failures: int) -> None:
    tx.execute(
        f"UPDATE owed SET due_at = ?, failures = ? WHERE {_SAME_REVISION}",
        (due_at, failures, job.server, job.kind, job.details, job.revision),
    )
