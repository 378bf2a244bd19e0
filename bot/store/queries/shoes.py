"""Shoes. A table has two unfinished ones, the current and the next, whose secrets must stay hidden."""

import json
from collections.abc import Set
from typing import NamedTuple

from bot.engine.shoe import Shoe
from bot.store.tx import Tx


class SavedShoe(NamedTuple):
    id: int
    table_id: int
    number: int
    secret: bytes
    words_json: str
    salt: str
    cards: str
    spoiled: int
    retired_at: int

    @property
    def words(self) -> dict[str, str]:
        return dict(json.loads(self.words_json))

    def __repr__(self) -> str:
        return f"<SavedShoe {self.id}>"  # The secret must not reach a log.


_SELECT = "SELECT id, table_id, number, secret, words, salt, cards, spoiled, retired_at FROM shoes"


def add(tx: Tx, server: int, table_id: int, secret: bytes) -> None:
    tx.execute(
        """INSERT INTO shoes (server, table_id, number, secret)
           VALUES (?1, ?2, (SELECT coalesce(max(number), 0) + 1 FROM shoes WHERE table_id = ?2), ?3)""",
        (server, table_id, secret),
    )


def load(tx: Tx, server: int, shoe: int) -> SavedShoe | None:
    row = tx.execute(f"{_SELECT} WHERE id = ? AND server = ?", (shoe, server)).fetchone()
    return SavedShoe(*row) if row else None


def unfinished(tx: Tx, table_id: int) -> list[SavedShoe]:
    rows = tx.execute(f"{_SELECT} WHERE table_id = ? ORDER BY number DESC LIMIT 2", (table_id,)).fetchall()
    return [shoe for row in reversed(rows) if not (shoe := SavedShoe(*row)).retired_at]


def finished(tx: Tx, table_id: int, offset: int, limit: int) -> list[SavedShoe]:
    rows = tx.execute(
        f"""{_SELECT} WHERE table_id = ? AND retired_at != 0 AND salt != ''
            ORDER BY number DESC LIMIT ? OFFSET ?""",
        (table_id, limit, offset),
    )
    return [SavedShoe(*row) for row in rows]


def save_words(tx: Tx, shoe: int, words: dict[str, str]) -> None:
    tx.execute("UPDATE shoes SET words = ? WHERE id = ?", (json.dumps(words), shoe))


def save_order(tx: Tx, shoe: int, salt: str, cards: str) -> None:
    tx.execute("UPDATE shoes SET words = '{}', salt = ?, cards = ? WHERE id = ?", (salt, cards, shoe))


def retire(tx: Tx, shoe: int, at: int) -> None:
    tx.execute("UPDATE shoes SET retired_at = ? WHERE id = ?", (at, shoe))


def spoil_unfinished(tx: Tx) -> None:
    tx.execute("UPDATE shoes SET spoiled = 1 WHERE retired_at = 0")


def spoil_at_idle_tables(tx: Tx, server: int, channel: int, bankroll: int = 0) -> None:
    """Those that have been dealt from. Each is retired as soon as anybody looks at its table."""
    tx.execute(
        """UPDATE shoes SET spoiled = 1 WHERE retired_at = 0 AND salt != '' AND table_id IN (
               SELECT id FROM tables WHERE server = ? AND channel = ? AND bankroll = ? AND live = 0)""",
        (server, channel, bankroll),
    )


def shuffled(tx: Tx, ids: Set[int]) -> dict[int, Shoe]:
    """The shoes that rounds were dealt from, by id."""
    if not ids:
        return {}
    listed = ", ".join("?" * len(ids))
    query = f"SELECT id, cards, secret, salt FROM shoes WHERE id IN ({listed})"
    return {shoe: Shoe(*rest) for shoe, *rest in tx.execute(query, tuple(ids))}
