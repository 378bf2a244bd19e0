"""What the writer has read from tables that seldom change.

Only a shard's owner writes its rows, so an answer holds until the writer changes that table. It spares a
click four queries or so, each of which would be a round trip to PostgreSQL.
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


class Memory:
    def __init__(self) -> None:
        self.answers: defaultdict[str, dict[tuple[str, Values], Rows]] = defaultdict(dict)  # by table

    def over(self, tx: Tx) -> Tx:
        """For the length of one transaction."""
        return _Remembering(tx, self)


class _Remembering:
    def __init__(self, tx: Tx, memory: Memory) -> None:
        self._tx, self._answers = tx, memory.answers
        self._written: set[str] = set()  # What is read of these may yet be undone.

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        table = self._note(sql)
        if not table or table in self._written or not isinstance(values, tuple):
            return self._tx.execute(sql, values)
        answers = self._answers[table]
        if (rows := answers.get((sql, values))) is None:
            if len(answers) >= MOST_REMEMBERED:
                answers.clear()
            rows = answers[sql, values] = _Remembered(self._tx.execute(sql, values))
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
