"""The days, weeks, months and finished seasons that standings cover, and their winners."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from bot.store.tx import CachedRead, Invalidating, Tx


class SavedPeriod(NamedTuple):
    period: str
    span: str
    first_day: int
    season: int
    starts_at: int
    ends_at: int
    cut: int = 0
    frozen: int = 0
    kept_wallets: int = 0  # at a season's end


class Honour(NamedTuple):
    board: str
    rank: int
    user: int  # 0 for a member who has deleted their data
    name: str
    score: int


# For a query whose ?1 is the server: the periods in which a rank can still change.
STILL_RANKED = "(SELECT period FROM periods WHERE server = ?1 AND frozen = 0 AND cut = 0)"

_COLUMNS = ", ".join(SavedPeriod._fields)
_SELECT = f"SELECT {_COLUMNS} FROM periods WHERE server = ?1"
_UNFROZEN = CachedRead("periods", f"{_SELECT} AND frozen = 0")
_LATEST = "ORDER BY first_day DESC, season DESC"


def _where(tx: Tx, clause: str, *values: int | str) -> list[SavedPeriod]:
    rows = tx.execute(CachedRead("periods", f"{_SELECT} AND {clause}"), values)
    return [SavedPeriod(*row) for row in rows]


def load(tx: Tx, server: int, period: str) -> SavedPeriod | None:
    return next(iter(_where(tx, "period = ?2", server, period)), None)


def unfrozen(tx: Tx, server: int) -> list[SavedPeriod]:
    """Oldest first, within each span."""
    return sorted(
        map(SavedPeriod._make, tx.execute(_UNFROZEN, (server,))), key=attrgetter("first_day", "season")
    )


def latest(tx: Tx, server: int, span: str, not_after: int = 2**31 - 1) -> SavedPeriod | None:
    found = _where(tx, f"span = ?2 AND first_day <= ?3 {_LATEST} LIMIT 1", server, span, not_after)
    return next(iter(found), None)


def honoured(tx: Tx, server: int, span: str, offset: int, limit: int) -> list[SavedPeriod]:
    """Newest first."""
    query = f"""{_SELECT} AND span = ?2
                AND EXISTS (SELECT 1 FROM honours WHERE server = ?1 AND period = periods.period)
                {_LATEST} LIMIT ?3 OFFSET ?4"""
    return [SavedPeriod(*row) for row in tx.execute(query, (server, span, limit, offset))]


def save(tx: Tx, server: int, period: SavedPeriod) -> None:
    sql = f"""INSERT INTO periods (server, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
              ON CONFLICT (server, period)
              DO UPDATE SET ends_at = excluded.ends_at, cut = excluded.cut, frozen = excluded.frozen"""
    tx.execute(Invalidating("periods", sql), (server, *period))


def add_honours(tx: Tx, server: int, period: str, won: Iterable[Honour]) -> None:
    tx.executemany(
        "INSERT INTO honours (server, period, board, place, rank, user, score) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            (server, period, each.board, place, each.rank, each.user, each.score)
            for place, each in enumerate(won, 1)
        ],
    )


def honours(tx: Tx, server: int, period: str) -> list[Honour]:
    rows = tx.execute(
        """SELECT board, rank, user, coalesce(name, ''), score
           FROM honours LEFT JOIN members USING (server, user)
           WHERE server = ? AND period = ? ORDER BY place""",
        (server, period),
    )
    return [Honour(*row) for row in rows]


def prune_totals(tx: Tx, server: int, period: str, most: int) -> bool:
    """True while there may be more, as for `prune_scores`."""
    return _prune(tx, "totals", "server, user, period", server, period, most)


def prune_scores(tx: Tx, server: int, period: str, most: int) -> bool:
    if _prune(tx, "bands", "server, period, board, band", server, period, most):
        return True
    return _prune(tx, "scores", "server, user, period, board", server, period, most)


def _prune(tx: Tx, table: str, key: str, server: int, period: str, most: int) -> bool:
    picked = f"SELECT {key} FROM {table} WHERE server = ? AND period = ? LIMIT ?"
    return (
        tx.execute(f"DELETE FROM {table} WHERE ({key}) IN ({picked})", (server, period, most)).rowcount
        == most
    )
