"""The writer's cache of `CachedRead` results, which saves a click four round trips or so.

A job is given the cached rows at once. Each query that was answered so is still sent, once and without
waiting: when its table is about to be written, or else after the last job. If the results differ, the batch
runs again without the cache. So a host's own UPDATE, or a write that is not marked `Invalidating`, costs a
retry and never saves a wrong result.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from bot.store.tx import CachedRead, Invalidating, Rows, Tx, Values

T = TypeVar("T")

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
        self._hits = QueryCache(dict)  # which have not been sent yet
        self._checks: list[tuple[Rows, Rows]] = []  # the cached rows, and the server's

    def run(self, work: Callable[[Tx], T]) -> T:
        result = work(self)
        for table in list(self._hits):
            self._send_checks(table)
        return result

    def was_stale(self) -> bool:
        return any(cached.fetchall() != current.fetchall() for cached, current in self._checks)

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        self._invalidate(sql)
        if not isinstance(sql, CachedRead) or sql.table in self._written:
            return self._tx.execute(sql, values)
        results, key = self._cache[sql.table], (sql, values)
        if cached := results.get(key):
            return self._hits[sql.table].setdefault(key, cached)
        if len(results) >= MOST_RESULTS_A_TABLE:
            results.clear()
        return results.setdefault(key, _CachedRows(self._tx.execute(sql, values)))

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
            self._send_checks(sql.table)
            self._written.add(sql.table)
            self._cache.pop(sql.table, None)

    def _send_checks(self, table: str) -> None:
        self._checks += [(rows, self._tx.execute(*key)) for key, rows in self._hits.pop(table, {}).items()]
