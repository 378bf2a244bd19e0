"""Which messages each table has in its channel, so that a restart can update or remove them."""

import json
from typing import NamedTuple

from bot.store.database import Database
from bot.store.queries import tables
from bot.store.tx import Tx


class Posted(NamedTuple):
    """Message ids, or 0."""

    message: int = 0
    ping: int = 0
    copies: tuple[int, ...] = ()
    shown_in: int = 0  # the channel or thread that has them, for a table that can have a thread


def load(tx: Tx, table_id: int) -> Posted:
    row = tx.execute(
        "SELECT message, ping, copies, shown_in FROM tables WHERE id = ?", (table_id,)
    ).fetchone()
    return Posted(row[0], row[1], tuple(json.loads(row[2])), row[3]) if row else Posted()


class Postings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, table_id: int) -> Posted:
        return await self._database.read(lambda tx: load(tx, table_id))

    async def unfinished(self) -> set[int]:
        """The tables whose messages were being updated when the bot last stopped."""
        saved = await self._database.read(lambda tx: tables.unfinished(tx, self._database.shards))
        return {each.id for each in saved}

    async def save(self, table_id: int, posted: Posted) -> None:
        statement = """UPDATE tables SET message = ?, ping = ?, copies = ?, shown_in = ?, needs_redraw = 1
                       WHERE id = ?"""
        values = (posted.message, posted.ping, json.dumps(posted.copies), posted.shown_in, table_id)
        await self._database.write(lambda tx: tx.execute(statement, values))

    async def mark_drawn(self, table_id: int) -> None:
        """Record that the table's messages are up to date."""
        statement = "UPDATE tables SET needs_redraw = 0 WHERE id = ? AND needs_redraw = 1"
        await self._database.write(lambda tx: tx.execute(statement, (table_id,)))
