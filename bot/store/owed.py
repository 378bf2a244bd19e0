"""Work that is owed. A row is removed only once its work is done."""

from collections.abc import Collection
from typing import NamedTuple

from bot.store.shards import Shards
from bot.store.tx import Tx


class Owed(NamedTuple):
    server: int
    kind: str
    details: str
    due_at: int
    failures: int
    revision: int


# Work that was owed again while it was being done has a new revision, and so stays as it is.
_AS_READ = "server = ? AND kind = ? AND details = ? AND revision = ?"


def add(tx: Tx, server: int, kind: str, details: str, due_at: int) -> None:
    tx.execute(
        """INSERT INTO owed (server, kind, details, due_at) VALUES (?, ?, ?, ?)
           ON CONFLICT (server, kind, details)
           DO UPDATE SET due_at = excluded.due_at, failures = 0, revision = owed.revision + 1""",
        (server, kind, details, due_at),
    )


def due_at(tx: Tx, server: int, kind: str, details: str) -> int:
    """0 if it is not owed."""
    query = "SELECT due_at FROM owed WHERE server = ? AND kind = ? AND details = ?"
    row = tx.execute(query, (server, kind, details)).fetchone()
    return row[0] if row else 0


def cancel(tx: Tx, server: int, kind: str, details: str) -> None:
    tx.execute("DELETE FROM owed WHERE server = ? AND kind = ? AND details = ?", (server, kind, details))


def due(tx: Tx, shards: Shards, now: int, limit: int, but_for: Collection[str] = ()) -> list[Owed]:
    """The oldest work of each kind in each server, so that one server's backlog hides nobody else's."""
    columns, kinds = ", ".join(Owed._fields), ", ".join("?" * (len(but_for) + 1))
    rows = tx.execute(
        f"""SELECT {columns} FROM (
                SELECT {columns},
                       row_number() OVER (PARTITION BY server, kind ORDER BY due_at, details) AS turn
                FROM owed WHERE due_at <= ? AND kind NOT IN ({kinds}) AND {shards.own_rows}) AS waiting
            WHERE turn = 1 ORDER BY due_at, server, kind LIMIT ?""",
        (now, "", *but_for, limit),  # SQL has no empty list.
    )
    return [Owed(*row) for row in rows]


def next_due_at(tx: Tx, shards: Shards, after: int) -> int | None:
    query = f"SELECT min(due_at) FROM owed WHERE due_at > ? AND {shards.own_rows}"
    due_at: int | None = tx.execute(query, (after,)).fetchone()[0]
    return due_at


def remove(tx: Tx, work: Owed) -> None:
    tx.execute(f"DELETE FROM owed WHERE {_AS_READ}", (work.server, work.kind, work.details, work.revision))


def put_off(tx: Tx, work: Owed, due_at: int, failures: int) -> None:
    tx.execute(
        f"UPDATE owed SET due_at = ?, failures = ? WHERE {_AS_READ}",
        (due_at, failures, work.server, work.kind, work.details, work.revision),
    )
