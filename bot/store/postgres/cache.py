"""The writer's cache of `CachedRead` results, which saves a click four round trips or so.

A job is given the cached rows at once. The query is still sent, without waiting for it, and the two results
are compared before the commit. If they differ, the batch runs again without the cache. So a host's own
UPDATE, or a write that is not marked `Invalidating`, costs a retry and never gives a wrong result.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from bot.store.tx import CachedRead, Invalidating, Rows, Tx, Values

MOST_RESULTS_A_TABLE = 10_000

QueryCache = defaultdict[str, dict[tuple[Any, ...], Rows]]  # by table, then by query and values


class _CachedRows:
    __slots__ = ("_rows",)
    rowcount = -1
    description: Sequence[Sequence[Any]] = ()

    def __init__(self, rows: Rows) -> None:
        self._rows = tuple(rows)

    def fetchone(self) -> Any:
        return self._rows[0] if self._rows else None

    def fetchall(self) -> list[Any]:
        return list(self._rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)


class CachingTx:
    """Wraps one transaction."""

    has_other_writers = True

    def __init__(self, tx: Tx, cache: QueryCache) -> None:
        self._tx, self._cache = tx, cache
        self._written: set[str] = set()  # Reads of these tables are not cached, as the write may be undone.
        self._hits: list[tuple[Rows, Rows]] = []  # the cached rows, and the server's

    def was_stale(self) -> bool:
        return any(cached.fetchall() != current.fetchall() for cached, current in self._hits)

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        self._invalidate(sql)
        current = self._tx.execute(sql, values)
        if not isinstance(sql, CachedRead) or sql.table in self._written:
            return current
        results, key = self._cache[sql.table], (sql, values)
        if cached := results.get(key):
            self._hits.append((cached, current))
            return cached
        if len(results) >= MOST_RESULTS_A_TABLE:
            results.clear()
        return results.setdefault(key, _CachedRows(current))

    def executemany(self, sql: str, rows: Iterable[Values], /) -> None:
        self._invalidate(sql)
        self._tx.executemany(sql, rows)

    def change_one(self, sql: str, values: Values, /) -> None:
        self._invalidate(sql)
        self._tx.change_one(sql, values)

    def rollback(self) -> None:
        self._tx.rollback()

    def _invalidate(self, sql: str) -> None:
        if isinstance(sql, Invalidating):
            self._written.add(sql.table)
            self._cache.pop(sql.table, None)
