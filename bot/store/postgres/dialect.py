"""What a query needs on its way to PostgreSQL: its kind of placeholder, and types for its values."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from psycopg.postgres import types

_BIGINT, _TEXT, _BYTES, _FLOAT = (types[name].oid for name in ("int8", "text", "bytea", "float8"))
_ANY = 0
_MARKS = re.compile(r"(?P<quoted>'[^']*')|\?(?P<number>\d*)|(?<!:):(?P<name>[a-z_]+)|(?P<reserved>\buser\b)")


class PgStatement(NamedTuple):
    sql: bytes
    names: tuple[str, ...]  # of its values, if they have names


@lru_cache(maxsize=2048)
def translate(sql: str) -> PgStatement:
    names: list[str] = []
    highest = 0

    def respell(mark: re.Match[str]) -> str:
        nonlocal highest
        if mark["quoted"]:
            return mark[0]
        if mark["reserved"]:  # Bare, it would be the name of PostgreSQL's own account.
            return '"user"'
        if mark["name"]:
            names.extend({mark["name"]} - set(names))
            return f"${names.index(mark['name']) + 1}"
        number = int(mark["number"] or highest + 1)
        highest = max(highest, number)
        return f"${number}"

    return PgStatement(_MARKS.sub(respell, sql).encode(), tuple(names))


def encode(values: Iterable[Any]) -> tuple[tuple[int, ...], list[bytes | None]]:
    """Their types, and each as text. They travel apart from the statement."""
    kinds: list[int] = []
    texts: list[bytes | None] = []
    for value in values:
        if isinstance(value, int):
            kind, text = _BIGINT, b"%d" % value
        elif isinstance(value, str):  # PostgreSQL's text cannot hold a NUL.
            kind, text = _TEXT, value.replace("\0", "\N{REPLACEMENT CHARACTER}").encode()
        elif isinstance(value, bytes):
            kind, text = _BYTES, b"\\x" + value.hex().encode()
        elif isinstance(value, float):
            kind, text = _FLOAT, repr(value).encode()
        elif value is None:
            kind, text = _ANY, None
        else:
            raise TypeError(f"A query cannot take a {type(value).__name__}.")
        kinds.append(kind)
        texts.append(text)
    return tuple(kinds), texts
