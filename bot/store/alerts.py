"""What is wrong in a server, and whether an admin has been told."""

from typing import Literal, NamedTuple

from bot.store.connection import Tx

State = Literal["new", "undelivered", "told"]


class Raised(NamedTuple):
    topic: str
    kind: str
    details: str
    admin: int
    at: int


def add(tx: Tx, server: int, raised: Raised) -> bool:
    """False if there is one on that topic already."""
    query = "INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?, 'new') ON CONFLICT (server, topic) DO NOTHING"
    return tx.execute(query, (server, *raised)).rowcount > 0


def remove(tx: Tx, server: int, topic: str) -> None:
    tx.execute("DELETE FROM alerts WHERE server = ? AND topic = ?", (server, topic))


def in_state(tx: Tx, server: int, state: State) -> list[Raised]:
    query = (
        f"SELECT {', '.join(Raised._fields)} FROM alerts WHERE server = ? AND state = ? ORDER BY at, topic"
    )
    return [Raised(*row) for row in tx.execute(query, (server, state))]


def set_state(tx: Tx, server: int, topic: str, state: State) -> None:
    tx.execute(
        "UPDATE alerts SET state = ?, admin = 0 WHERE server = ? AND topic = ?", (state, server, topic)
    )
