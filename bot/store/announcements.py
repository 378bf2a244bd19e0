"""Announcements that are still to be posted, oldest first."""

from typing import NamedTuple

from bot.store.connection import Tx


class Waiting(NamedTuple):
    id: int
    kind: str
    details: str
    channel: int
    at: int
    expires_at: int
    tried_at: int
    tried_in: int


def add(
    tx: Tx, server: int, kind: str, details: str, *, user: int, channel: int, at: int, until: int
) -> None:
    tx.execute(
        """INSERT INTO announcements (server, kind, details, user, channel, at, expires_at)
           VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (server, kind, details, user, channel, at, until),
    )


def oldest(tx: Tx, server: int) -> Waiting | None:
    query = f"SELECT {', '.join(Waiting._fields)} FROM announcements WHERE server = ? ORDER BY id LIMIT 1"
    row = tx.execute(query, (server,)).fetchone()
    return Waiting(*row) if row else None


def mark_tried(tx: Tx, announcement: int, at: int, channel: int) -> None:
    tx.execute(
        "UPDATE announcements SET tried_at = ?, tried_in = ? WHERE id = ?", (at, channel, announcement)
    )


def remove(tx: Tx, announcement: int) -> None:
    tx.execute("DELETE FROM announcements WHERE id = ?", (announcement,))
