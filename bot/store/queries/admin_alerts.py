"""Problems that block a post or a role, and whether an admin has been told. The table is `snags`."""

from typing import NamedTuple

from bot.store.tx import Tx


class AdminAlert(NamedTuple):
    subject: int
    what: str


def add(tx: Tx, server: int, alert: AdminAlert) -> None:
    """An alert that already exists is left unchanged."""
    tx.execute(
        """INSERT INTO snags (server, subject, what, told) VALUES (?, ?, ?, 0)
           ON CONFLICT (server, subject, what) DO NOTHING""",
        (server, *alert),
    )


def load(tx: Tx, server: int) -> dict[AdminAlert, bool]:
    """Each alert, with whether an admin has been told."""
    query = "SELECT subject, what, told FROM snags WHERE server = ? ORDER BY subject, what"
    return {AdminAlert(subject, what): bool(told) for subject, what, told in tx.execute(query, (server,))}


def mark_told(tx: Tx, server: int, alert: AdminAlert) -> None:
    tx.execute("UPDATE snags SET told = 1 WHERE server = ? AND subject = ? AND what = ?", (server, *alert))


def clear(tx: Tx, server: int, subject: int) -> None:
    tx.execute("DELETE FROM snags WHERE server = ? AND subject = ?", (server, subject))
