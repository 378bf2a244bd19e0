"""A key-value store's one table, saved as CSV or as a JSON list, read as the object that it stands for."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from bot.features.imports.columns import Cells, FileTable, key_and_value
from bot.features.imports.joined_keys import is_joined, nested
from bot.features.imports.json_text import parse_json
from bot.features.imports.limits import require_few_rows
from bot.features.imports.problems import Unreadable, refusal, repeated_key
from bot.text.messages import msg
from bot.text.refusal import Refusal


def from_table(table: FileTable, here: str) -> dict[str, Any] | None:
    """Return None if it is an ordinary table."""
    columns = table.columns
    if found := key_and_value(columns.header):
        key, value = found
        if not any(is_joined(cells[key].strip()) or _is_json(cells[value]) for _, cells in table.rows()):
            return None
        return _as_object(_pairs(table, key, [value], lambda cells: _decoded(cells[value], here)), here)

    # Some bots have ordinary columns under a key such as `<server>-<user>`.
    if columns.server is not None or not all(
        is_joined(cells[columns.user].strip()) for cells in table.sample
    ):
        return None
    named = {name: at for at, name in enumerate(columns.header) if at != columns.user}
    if len(named) < len(columns.header) - 1:
        return None  # Two columns with one name cannot both be fields.
    pairs = _pairs(
        table, columns.user, columns.numeric, lambda cells: {name: cells[named[name]] for name in named}
    )
    return _as_object(pairs, here)


def _pairs(
    table: FileTable, key: int, amounts: list[int], value_of: Callable[[Cells], Any]
) -> Iterator[tuple[str, Any]]:
    for count, (row, cells) in enumerate(table.rows(), 1):
        require_few_rows(count)
        try:
            table.check(row, cells, amounts)
            yield cells[key].strip(), value_of(cells)
        except Unreadable as problem:
            raise refusal(problem.message) from None
        except Refusal:
            raise refusal(msg("Row {row}: the JSON in it is damaged or cut short.", row=row)) from None


def from_list(items: list[Any], here: str) -> dict[str, Any] | None:
    """For `[{"id": key, "value": …}]` and `[[key, …]]`. None if it is an ordinary list."""
    pairs, only_pairs = [], all(isinstance(item, dict) and len(item) == 2 for item in items)
    for item in items:
        if isinstance(item, dict) and (found := key_and_value(list(item))):
            values = list(item.values())
            item = [values[at] for at in found]
        if not (isinstance(item, list) and len(item) == 2 and isinstance(item[0], str)):
            return None
        pairs.append(item)
    if not any(
        is_joined(key) or _is_json(value) or (only_pairs and isinstance(value, dict)) for key, value in pairs
    ):
        return None
    return _as_object(((key, _decoded(value, here)) for key, value in pairs), here)


def _is_json(value: Any) -> bool:
    return isinstance(value, str) and value.lstrip().startswith(("{", "[", '"'))


def _decoded(value: Any, here: str) -> Any:
    """Some versions of quick.db encode a value twice, and the text inside may be no JSON at all."""
    if _is_json(value):
        value = parse_json(value, here)[0]
    return parse_json(value, here)[0] if isinstance(value, str) and value.startswith('{"') else value


def _as_object(pairs: Iterable[tuple[str, Any]], here: str) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise repeated_key(key)
        fields[key] = value
    return nested(fields, here)
