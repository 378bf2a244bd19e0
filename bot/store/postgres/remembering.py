"""The writer's connection, which remembers what it has read from tables that seldom change.

Only a shard's owner writes its rows, so an answer holds until this connection writes to that table. A click
would otherwise make a round trip for each of them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from bot.store.postgres.address import Address
from bot.store.postgres.link import Link
from bot.store.tx import Rows, Values

SELDOM_CHANGED = {"servers", "channels", "members", "periods", "erasures", "removals"}
MOST_REMEMBERED = 10_000  # of each table


class _Remembered:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows.fetchall()
        self.rowcount = len(self._rows)
        self.description: Sequence[Sequence[Any]] = ()

    def fetchone(self) -> Any:
        return self._rows[0] if self._rows else None

    def fetchall(self) -> list[Any]:
        return self._rows.copy()

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)


class RememberingLink(Link):
    def __init__(self, address: Address) -> None:
        self._answers: defaultdict[str, dict[tuple[str, Values], Rows]] = defaultdict(dict)  # by table
        self._written: set[str] = set()  # in this transaction, so what is read of them may yet be undone
        super().__init__(address)

    def begin(self) -> None:
        self._written.clear()
        self.execute("BEGIN")

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        table = self._note(sql)
        if not table or table in self._written or not isinstance(values, tuple):
            return super().execute(sql, values)
        answers = self._answers[table]
        if (sql, values) not in answers:
            if len(answers) >= MOST_REMEMBERED:
                answers.clear()
            answers[sql, values] = _Remembered(super().execute(sql, values))
        return answers[sql, values]

    def executemany(self, sql: str, rows: Iterable[Values], /) -> None:
        self._note(sql)
        super().executemany(sql, rows)

    def change_one(self, sql: str, values: Values, /) -> None:
        self._note(sql)
        super().change_one(sql, values)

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
        return "", written[1]
    read = set(re.findall(r"\b(?:FROM|JOIN)\s+(\w+)", sql))
    return read.pop() if len(read) == 1 and read <= SELDOM_CHANGED else "", ""
