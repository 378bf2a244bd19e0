"""Saved tables. The state is the dealer's own JSON."""

from typing import NamedTuple

from bot.store.connection import Tx


class SavedTable(NamedTuple):
    server: int
    channel: int
    parent: int
    revision: int
    state: bytes


_SELECT = "SELECT server, channel, parent, revision, state FROM tables"


class StaleTable(Exception):
    """The saved table is not the one that the action started from."""


def load(tx: Tx, channel: int) -> SavedTable | None:
    row = tx.execute(f"{_SELECT} WHERE channel = ?", (channel,)).fetchone()
    return SavedTable(*row) if row else None


def unfinished(tx: Tx) -> list[SavedTable]:
    """Tables with somebody seated or whose messages may not have been seen to since."""
    return [SavedTable(*row) for row in tx.execute(f"{_SELECT} WHERE live OR untidy")]


def save(tx: Tx, server: int, channel: int, parent: int, revision: int, live: bool, state: bytes) -> None:
    saved = tx.execute(
        """INSERT INTO tables (channel, server, parent, revision, live, state) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
           ON CONFLICT DO UPDATE SET revision = ?4, live = ?5, untidy = untidy OR live, state = ?6
           WHERE revision = ?4 - 1""",
        (channel, server, parent, revision, live, state),
    )
    if not saved.rowcount:
        raise StaleTable(f"revision {revision} does not follow the saved one")
