"""The lobbies that have been posted."""

from bot.store.tx import Tx


def load(tx: Tx, server: int) -> dict[int, int]:
    """Each one's channel, by its message."""
    return dict(tx.execute("SELECT message, channel FROM lobbies WHERE server = ?", (server,)).fetchall())


def add(tx: Tx, server: int, channel: int, message: int) -> None:
    statement = "INSERT INTO lobbies (server, channel, message) VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
    tx.execute(statement, (server, channel, message))


def remove(tx: Tx, server: int, message: int) -> None:
    tx.execute("DELETE FROM lobbies WHERE server = ? AND message = ?", (server, message))
