"""Keys with ids inside, such as `money_<user>` and `<user>_<server>`, as key-value stores like quick.db have.

They are taken apart into nested objects, `{"money": {server: {user: …}}}`, which the JSON reader knows.
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from bot.features.imports.columns import column_key, holds
from bot.features.imports.ids import is_long_id
from bot.features.imports.problems import quoted, refusal, repeated_key
from bot.text.messages import msg

_SHORTEST_ID, _LONGEST_KEY = 17, 200
_ID = re.compile(r"(?<![0-9])[0-9]{17,19}(?![0-9])")
_WORD = re.compile(r"[^\W_]+")
_LABELS = ("guild", "server", "user", "member", "keyv")  # words that say nothing about the value


class Regrouped(dict[str, Any]):
    """An object whose keys were taken apart. A plain value left in it may be a balance with a damaged key."""


class _KeyedValue(NamedTuple):
    key: str
    ids: list[str]
    value: Any


def without_ids(key: str) -> str:
    return _ID.sub("*", key)


def is_joined(key: str) -> bool:
    return _SHORTEST_ID < len(key) < _LONGEST_KEY and not is_long_id(key) and len(_ID.findall(key)) in (1, 2)


def nested(fields: dict[str, Any], here: str) -> dict[str, Any]:
    """`here` is the id of the server that is importing."""
    if not any(map(is_joined, fields)):
        return fields
    result = Regrouped()
    by_pattern: defaultdict[str, list[_KeyedValue]] = defaultdict(list)
    for key, value in fields.items():
        if is_joined(key):
            by_pattern[without_ids(key)].append(_KeyedValue(key, _ID.findall(key), value))
        else:
            result[key] = value

    servers = {here}
    for entries in by_pattern.values():
        if (position := _server_position(entries, {here})) is not None:
            servers.update(entry.ids[position] for entry in entries)

    for pattern, entries in by_pattern.items():
        name = "_".join(word for word in _WORD.findall(pattern) if word.lower() not in _LABELS)
        position = _server_position(entries, servers)
        for key, ids, value in entries:
            if len(ids) == 2 and position is None:
                _require_no_balance(key, name, value)
                result[key] = value
            elif len(ids) == 1 and ids[0] in servers and not isinstance(value, dict):
                result[key] = value  # A server's own setting, or its own bank.
            else:
                path = ids[::-1] if position else ids
                _put(result, [name, *path] if name else path, key, value)
    return result


def _server_position(entries: list[_KeyedValue], servers: set[str]) -> int | None:
    """Which of the keys' two ids is the server's: one that is known to be, or the one that varies less."""
    if len(entries[0].ids) == 1:
        return None
    first, second = ({entry.ids[position] for entry in entries} for position in (0, 1))
    if first.isdisjoint(servers) != second.isdisjoint(servers):
        return int(first.isdisjoint(servers))
    return None if len(first) == len(second) else int(len(second) < len(first))


def _require_no_balance(key: str, name: str, value: Any) -> None:
    names = [name, *value] if isinstance(value, dict) else [name]
    if any(holds(column_key(each)) for each in names):
        raise refusal(
            msg(
                "Nothing says which id in {key} is the member's. Take the server's id out of each key.",
                key=quoted(key),
            )
        )


def _put(node: dict[str, Any], path: list[str], key: str, value: Any) -> None:
    for part in path[:-1]:
        while not isinstance(node.get(part, {}), dict):
            part += "_"  # The name has a value of its own.
        node = node.setdefault(part, {})
    if path[-1] in node:
        raise repeated_key(key)
    node[path[-1]] = value
