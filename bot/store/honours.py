"""The hall of fame: who was placed on each occasion."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.store.connection import Tx


class Honour(NamedTuple):
    board: str  # what the score counts, as on a leaderboard: "chips", "profit" or "skill"
    rank: int
    user: int  # 0 once they have deleted their data
    score: int
    name: str = ""  # read from the member's row, and never saved here


def add(tx: Tx, server: int, kind: str, details: str, at: int, placed: Sequence[Honour]) -> None:
    tx.executemany(
        """INSERT INTO honours (server, kind, details, position, at, board, rank, user, score)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            (server, kind, details, position, at, honour.board, honour.rank, honour.user, honour.score)
            for position, honour in enumerate(placed)
        ],
    )


def of_occasion(tx: Tx, server: int, kind: str, details: str) -> list[Honour]:
    rows = tx.execute(
        """SELECT board, rank, honours.user, score, coalesce(name, '')
           FROM honours LEFT JOIN members USING (server, user)
           WHERE server = ? AND kind = ? AND details = ? ORDER BY position""",
        (server, kind, details),
    )
    return [Honour(*row) for row in rows]


def occasions(tx: Tx, server: int, offset: int, limit: int) -> list[tuple[str, str]]:
    """The kind and the details of each, newest first."""
    rows = tx.execute(
        """SELECT kind, details FROM honours WHERE server = ? AND position = 0
           ORDER BY at DESC, kind, details DESC LIMIT ? OFFSET ?""",
        (server, limit, offset),
    )
    return [(kind, details) for kind, details in rows]
