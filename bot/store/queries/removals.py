"""Servers that are to be erased. The row here is the last of a server's to be deleted."""

from typing import NamedTuple

from bot.store.tx import CachedRead, Invalidating, Tx, upsert


class Removal(NamedTuple):
    bot: int  # the account that was removed, or 0 if the host asked
    due_at: int
    erasing: int = 0


_LOAD = CachedRead("removals", "SELECT bot, due_at, erasing FROM removals WHERE server = ?")


def load(tx: Tx, server: int) -> Removal | None:
    row = tx.execute(_LOAD, (server,)).fetchone()
    return Removal(*row) if row else None


def save(tx: Tx, server: int, removal: Removal) -> None:
    tx.execute(upsert("removals", ("server",), Removal._fields), (server, *removal))


def end(tx: Tx, server: int) -> None:
    tx.execute(Invalidating("removals", "DELETE FROM removals WHERE server = ?"), (server,))


def last_used_at(tx: Tx, server: int) -> int:
    """When chips last moved in the server, or 0. It reads an index of its whole ledger, so it can be long."""
    # Without the `+ 0`, PostgreSQL would walk back through every other server's entries.
    query = "SELECT at FROM ledger WHERE id = (SELECT max(id + 0) FROM ledger WHERE server = ?)"
    row = tx.execute(query, (server,)).fetchone()
    return int(row[0]) if row else 0
