"""Announcements that are to be posted, or were in the last day."""

from typing import NamedTuple

from bot.store.tx import Tx


class Saved(NamedTuple):
    key: str
    at: int
    kind: str
    details: str
    user: int = 0
    tried_at: int = 0
    done: int = 0


_COLUMNS = ", ".join(Saved._fields)


def add(tx: Tx, server: int, saved: Saved) -> None:
    tx.execute(
        f"""INSERT INTO announcements (server, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (server, key) DO NOTHING""",
        (server, *saved),
    )


def recent(tx: Tx, server: int) -> list[Saved]:
    """Oldest first."""
    query = f"SELECT {_COLUMNS} FROM announcements WHERE server = ? ORDER BY at, key"
    return [Saved(*row) for row in tx.execute(query, (server,))]


def mark_tried(tx: Tx, server: int, key: str, at: int) -> None:
    tx.execute("UPDATE announcements SET tried_at = ? WHERE server = ? AND key = ?", (at, server, key))


def mark_done(tx: Tx, server: int, key: str) -> None:
    tx.execute("UPDATE announcements SET done = 1 WHERE server = ? AND key = ?", (server, key))


def remove_done(tx: Tx, server: int, not_after: int) -> None:
    tx.execute("DELETE FROM announcements WHERE server = ? AND done = 1 AND at <= ?", (server, not_after))
