"""The transaction that a job is given, on either database.

Queries are written in the SQL that SQLite and PostgreSQL share, with `?`, `?1` or `:name` for values.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self

Values = Sequence[Any] | Mapping[str, Any]


class _TableSql(str):
    table: str

    def __new__(cls, table: str, sql: str) -> Self:
        self = super().__new__(cls, sql)
        self.table = table
        return self


class CachedRead(_TableSql):
    """A query of one table that rarely changes. On PostgreSQL, the writer caches its result."""


class Invalidating(_TableSql):
    """A statement that drops the `CachedRead` results of the table it writes. See postgres/cache.py."""


class NoSuchRow(Exception):
    """A statement that had to change a row found none."""


class Rows(Protocol):
    """On PostgreSQL, reading them costs a round trip. A statement whose result is not read costs none."""

    @property
    def rowcount(self) -> int: ...

    @property
    def description(self) -> Sequence[Sequence[Any]]:
        """For each column, a sequence that begins with its name."""

    def fetchone(self) -> Any: ...

    def fetchall(self) -> list[Any]: ...

    def __iter__(self) -> Iterator[Any]: ...


class Tx(Protocol):
    has_other_writers: bool  # False while no other program is known to have written to the database

    def execute(self, sql: str, values: Values = ..., /) -> Rows: ...

    def executemany(self, sql: str, rows: Iterable[Values], /) -> object: ...

    def change_one(self, sql: str, values: Values, /) -> None:
        """Raises `NoSuchRow` unless it changes a row. Unlike reading `rowcount`, it costs no round trip."""

    def rollback(self) -> None: ...


def upsert(table: str, key: Sequence[str], others: Sequence[str]) -> str:
    """A statement that saves a row, given the values of its key and then the others."""
    columns = (*key, *others)
    sql = f"""INSERT INTO {table} ({", ".join(columns)}) VALUES ({", ".join("?" * len(columns))})
              ON CONFLICT ({", ".join(key)})
              DO UPDATE SET {", ".join(f"{column} = excluded.{column}" for column in others)}"""
    return Invalidating(table, sql)
