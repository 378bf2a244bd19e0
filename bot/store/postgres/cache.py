"""What the writer has read from tables that seldom change.

It spares a click four queries or so, each of which would be a round trip to PostgreSQL. An answer holds until
the writer changes that table, unless a host edits it by hand. SQLite says when that has happened. On
PostgreSQL the query is sent all the same, without waiting, and the answers are compared before the commit.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from bot.store.tx import Rows, Tx, Values

SELDOM_CHANGED = {"servers", "channels", "members", "periods", "erasures", "removals"}
MOST_REMEMBERED = 10_000  # of each table


class _Remembered:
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


class QueryCache:
    def __init__(self) -> None:
        self.answers: defaultdict[str, dict[tuple[str, Values], Rows]] = defaultdict(dict)  # by table

    def over(self, tx: Tx, *, verify: bool = False) -> "CachingTx":
        """For the length of one transaction."""
        return CachingTx(tx, self, verify)


class CachingTx:
    def __init__(self, tx: Tx, memory: QueryCache, verify: bool) -> None:
        self._tx, self._answers, self._verify = tx, memory.answers, verify
        self._written: set[str] = set()  # What is read of these may yet be undone.
        self._compared: dict[tuple[str, Values], tuple[Rows, Rows]] = {}  # remembered, and current

    def was_outdated(self) -> bool:
        return any(old.fetchall() != current.fetchall() for old, current in self._compared.values())

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        table = self._note(sql)
        if not table or table in self._written or not isinstance(values, tuple):
            return self._tx.execute(sql, values)
        answers, query = self._answers[table], (sql, values)
        if (rows := answers.get(query)) is None:
            if len(answers) >= MOST_REMEMBERED:
                answers.clear()
            rows = answers[query] = _Remembered(self._tx.execute(sql, values))
            self._compared.setdefault(query, (rows, rows))
        elif self._verify and query not in self._compared:
            self._compared[query] = rows, self._tx.execute(sql, values)
        return rows

    def executemany(self, sql: str, rows: Iterable[Values], /) -> None:
        self._note(sql)
        self._tx.executemany(sql, rows)

    def change_one(self, sql: str, values: Values, /) -> None:
        self._note(sql)
        self._tx.change_one(sql, values)

    def rollback(self) -> None:
        self._tx.rollback()

    def _note(self, sql: str) -> str:
        """Forget what the statement may change. Returns the table, if it is a query worth remembering."""
        read, written = _tables_of(sql)
        if written:
            self._written.add(written)
            self._answers.pop(written, None)
        return read


@lru_cache(maxsize=2048)
def _tables_of(sql: str) -> tuple[str, str]:
    if written := re.search(r"\b(?:INSERT\s+INTO|UPDATE|DELETE\s+FROM)\s+(\w+)", sql):
        return "", written[1] if written[1] in SELDOM_CHANGED else ""
    read = set(re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", sql))
    return read.pop() if len(read) == 1 and read <= SELDOM_CHANGED else "", ""
