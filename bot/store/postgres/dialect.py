"""Rewriting a query's placeholders for PostgreSQL."""

import re
from functools import lru_cache

_TOKENS = re.compile(r"(?P<quoted>'[^']*')|\?(?P<number>\d*)|(?<!:):(?P<name>[a-z_]+)|(?P<user>\buser\b)")


@lru_cache(maxsize=2048)
def translate(sql: str) -> tuple[str, list[str]]:
    """The query with `$1` placeholders, and the names of its values in that order, if they have names."""
    names: list[str] = []
    highest = 0

    def replace(token: re.Match[str]) -> str:
        nonlocal highest
        if token["quoted"]:
            return token[0]
        if token["user"]:  # Unquoted, it is a keyword that gives the name of the login.
            return '"user"'
        if token["name"]:
            names.extend({token["name"]} - set(names))
            return f"${names.index(token['name']) + 1}"
        number = int(token["number"] or highest + 1)
        highest = max(highest, number)
        return f"${number}"

    return _TOKENS.sub(replace, sql), names
