"""Saved tables. The state is the dealer's own JSON."""

from typing import NamedTuple

from bot.store.shards import EVERY_SHARD, Shards
from bot.store.tx import NoSuchRow, Rows, Tx


class SavedTable(NamedTuple):
    id: int
    server: int
    channel: int
    parent: int
    kind: str
    bankroll: int
    owner: int
    revision: int
    live: bool
    state: bytes


_COLUMNS = ", ".join(SavedTable._fields)
_SAVE = f"""
    INSERT INTO tables ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE SET
        revision = excluded.revision, live = excluded.live, state = excluded.state,
        needs_redraw = tables.needs_redraw | tables.live
    WHERE tables.revision = excluded.revision - 1"""


class StaleTable(Exception):
    """The saved table is not the one that the action started from."""


def load(tx: Tx, table_id: int) -> SavedTable | None:
    row = tx.execute(f"SELECT {_COLUMNS} FROM tables WHERE id = ?", (table_id,)).fetchone()
    return SavedTable(*row) if row else None


def state_and_spoiled(tx: Tx, table_id: int, shoe: int) -> Rows:
    """Not fetched yet, so that on PostgreSQL the query can travel with the next ones."""
    query = "SELECT state, (SELECT spoiled FROM shoes WHERE id = ?) FROM tables WHERE id = ?"
    return tx.execute(query, (shoe, table_id))


def unfinished(tx: Tx, shards: Shards = EVERY_SHARD) -> list[SavedTable]:
    """Tables with somebody seated, or whose messages may be out of date."""
    return _where(tx, f"(live = 1 OR needs_redraw = 1) AND {shards.own_rows} ORDER BY id")


def in_channel(tx: Tx, server: int, channel: int, owner: int = 0) -> list[SavedTable]:
    """A member's solo tables or, with no owner, the shared ones. Oldest first, without tournaments'."""
    clause = "server = ? AND owner = ? AND channel = ? AND bankroll = 0 ORDER BY id"
    return _where(tx, clause, server, owner, channel)


def newest_owned(tx: Tx, server: int, owner: int, kind: str) -> SavedTable | None:
    found = _where(tx, "server = ? AND owner = ? AND kind = ? ORDER BY id DESC LIMIT 1", server, owner, kind)
    return found[0] if found else None


def live_in(tx: Tx, server: int, bankroll: int) -> list[SavedTable]:
    """A tournament's tables that have somebody seated."""
    return _where(tx, "server = ? AND bankroll = ? AND bankroll != 0 AND live = 1", server, bankroll)


def idle_on_show(tx: Tx, server: int, kind: str, most: int) -> list[SavedTable]:
    """Empty tables that have a message in their channel, the most recently posted first."""
    clause = (
        "server = ? AND owner = 0 AND kind = ? AND message != 0 AND live = 0 ORDER BY message DESC LIMIT ?"
    )
    return _where(tx, clause, server, kind, most)


def _where(tx: Tx, clause: str, *values: int | str) -> list[SavedTable]:
    return [SavedTable(*row) for row in tx.execute(f"SELECT {_COLUMNS} FROM tables WHERE {clause}", values)]


def save(tx: Tx, table: SavedTable) -> None:
    try:
        tx.change_one(_SAVE, table)
    except NoSuchRow:
        raise StaleTable(f"revision {table.revision} does not follow the saved one") from None
