"""Which messages each table has in its channel, so that a restart can finish seeing to them."""

import json
from typing import NamedTuple

from bot.store.connection import Tx
from bot.store.database import Database


class Posted(NamedTuple):
    """Message ids, or 0."""

    message: int = 0
    ping: int = 0
    copies: tuple[int, ...] = ()


class Postings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def load(self, channel: int) -> Posted:
        def load(tx: Tx) -> Posted:
            query = "SELECT message, ping, copies FROM tables WHERE channel = ?"
            row = tx.execute(query, (channel,)).fetchone()
            return Posted(row[0], row[1], tuple(json.loads(row[2]))) if row else Posted()

        return await self._database.read(load)

    async def save(self, channel: int, posted: Posted) -> None:
        statement = "UPDATE tables SET message = ?, ping = ?, copies = ?, untidy = 1 WHERE channel = ?"
        values = (posted.message, posted.ping, json.dumps(posted.copies), channel)
        await self._database.write(lambda tx: tx.execute(statement, values).rowcount)

    async def mark_tidy(self, channel: int) -> None:
        """Nothing is left to do in the channel, until somebody is seated there."""
        statement = "UPDATE tables SET untidy = 0 WHERE channel = ? AND untidy"
        await self._database.write(lambda tx: tx.execute(statement, (channel,)).rowcount)
