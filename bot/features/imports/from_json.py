"""Finding the members in a JSON file, and laying them out as a table.

Bots keep a member either as an object with an id field, or under a key that is the id. Around that they put
any lists, wrappers and servers' ids, so the whole document is walked. Members that are reached by the same
kind of path make a section, and the sections that hold balances make the table.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from bot.features.imports import key_value, limits
from bot.features.imports.columns import (
    IDS,
    LONGEST_HEADING,
    NAMES,
    OWNERS,
    SAMPLE_ROWS,
    SERVERS,
    Cells,
    column_key,
    find_columns,
    holds,
    may_be_money,
)
from bot.features.imports.ids import is_long_id, looks_too_short
from bot.features.imports.joined_keys import Regrouped, without_ids
from bot.features.imports.json_text import JsonNumber
from bot.features.imports.numbers import is_amount
from bot.features.imports.problems import first_few, quoted, refusal
from bot.text.messages import Message, msg

_MEMBER_LISTS = ("users", "members", "players", "accounts")
_WRAPPERS = ("", "data", "economy", *_MEMBER_LISTS)  # keys that say nothing about the amounts inside
_LEVELS_SEARCHED = 3  # inside a member's object

# The columns for what the path to a member says, and for an amount that stands alone under an id.
_ID, _SERVER, _AMOUNT = "user_id", "guild_id", "balance"

Fields = dict[str, Any]


class _Member(NamedTuple):
    outer_id: str  # the last but one id on the path, which is a server's
    key: str  # the id that it is filed under, if it has no id field
    fields: Fields


class _Section:
    def __init__(self) -> None:
        self.members: list[_Member] = []
        self.names: dict[str, None] = {}  # the fields' names, in order
        self.bare = False  # Its amounts stand alone, as in {"bank": {"123…": 500}}.

    def balance_names(self) -> set[str]:
        first = (member.fields for member in self.members[:SAMPLE_ROWS])
        return {name for fields in first for name, value in fields.items() if _is_balance(name, value)}

    def has_unknown_amounts(self) -> bool:
        first = self.members[0].fields.items() if self.bare else ()
        return any(may_be_money(column_key(name)) and is_amount(_cell(value)) for name, value in first)


class JsonTable:
    def __init__(self, documents: list[Any], here: int, delimiter: str = ",") -> None:
        self.delimiter = delimiter
        self.footnote: Message | None = msg("In a JSON file, each member's entry counts as a row.")
        self._here = str(here)
        self._sections: defaultdict[tuple[str, ...], _Section] = defaultdict(_Section)
        self._walk(documents, (), ())

        used = self._sections_with_balances()
        # Lists of amounts under unknown names become columns too, so that the admin can choose them.
        unknown = [
            each for each in self._sections.values() if each not in used and each.has_unknown_amounts()
        ]
        self.is_sparse = used[0].bare and bool(unknown)
        if self.is_sparse:
            used += unknown
        self.notes = list(self._about_sections(used))
        self.warnings = list(_about_pages(documents))
        self._members = _merged(used) if len(used) > 1 else used[0].members
        limits.require_few_rows(len(self._members))

        names = {name: None for section in used for name in section.names}
        if len(names) > limits.MAX_COLUMNS:
            raise limits.TooWide
        from_path = []
        if any(member.key for member in self._members):
            from_path.append(_ID)
        if any(member.outer_id for member in self._members):
            from_path.append(_SERVER)
        taken = {column_key(name) for name in from_path}
        header = [*from_path, *(name for name in names if column_key(name) not in taken)]
        self._places = {name: column for column, name in enumerate(header)}
        self.sample: Sequence[Cells] = [cells for _, cells in islice(self.rows(), SAMPLE_ROWS)]
        self.columns = find_columns(header, self.sample, here, header_row=1)

    def rows(self) -> Iterator[tuple[int, Cells]]:
        places = self._places
        for row, (outer_id, key, fields) in enumerate(self._members, 1):
            cells = defaultdict(str, {places[name]: _cell(fields[name]) for name in fields if name in places})
            if key:
                cells[places[_ID]] = key
            if outer_id:
                cells[places[_SERVER]] = outer_id
            yield row, cells

    def check(self, row: int, cells: Cells, amounts: Sequence[int]) -> None:
        """JSON names every value, so none can slip into another column."""

    def is_text(self, cell: str) -> bool:
        return not isinstance(cell, JsonNumber)

    def _about_sections(self, used: list[_Section]) -> Iterator[Message]:
        taken = {_section_name(path): None for path, found in self._sections.items() if found in used}
        left_out = {_section_name(path): None for path, found in self._sections.items() if found not in used}
        if len(taken) > 1:
            parts = first_few([quoted(name) for name in taken])
            yield msg("Parts of the file that were read together: {parts:and}.", parts=parts)
        if left_out:
            parts = first_few([quoted(name) for name in left_out])
            yield msg("Parts of the file that were left out: {parts:and}.", parts=parts)

    def _walk(self, node: Any, path: tuple[str, ...], ids: tuple[str, ...]) -> None:
        """`path` has the keys that lead here, with `*` for each id, and `ids` has those ids."""
        if isinstance(node, list):
            if (stored := key_value.from_list(node, self._here)) is None:
                self._walk_list(node, path, ids)
                return
            node = stored
        fields = _flattened(node)
        if _id_field(fields, IDS) is not None and _is_member(node, fields):
            self._add(path, ids, "", fields)
            return
        if server := _id_field(fields, SERVERS) or _id_field(fields, IDS):
            ids = (*ids, server)
        # Among ids, another key may be a member's mistyped id, which must not be skipped silently.
        mostly_ids = sum(map(is_long_id, node)) * 2 >= len(node)
        for key, value in node.items():
            if is_long_id(key) or key.isdecimal() or (mostly_ids and _has_balance(value)):
                self._walk_keyed(key, value, path, ids)
            elif _has_balance(value) and _is_member_with_id(value):
                self._add((*path, "*"), ids, "", _flattened(value))  # It is filed under a name.
            elif isinstance(value, dict | list):
                self._walk(value, (*path, key), ids)
            elif mostly_ids or isinstance(node, Regrouped):
                self._section((*path, without_ids(key)))

    def _walk_list(self, items: list[Any], path: tuple[str, ...], ids: tuple[str, ...]) -> None:
        limits.require_few_rows(len(items))
        # In a list of members, one that lacks an id must not be skipped either.
        of_members = any(map(_is_member_with_id, items[:SAMPLE_ROWS]))
        for item in items:
            if isinstance(item, list) and item[1:] and isinstance(item[0], str) and is_long_id(item[0]):
                # JavaScript saves a Map as pairs of a key and a value.
                self._walk_keyed(item[0], item[1] if len(item) == 2 else item[1:], path, ids)
            elif isinstance(item, dict) and item and of_members:
                self._add(path, ids, "", _flattened(item))
            elif isinstance(item, dict | list) and item:
                self._walk(item, path, ids)
            elif item and of_members:
                self._add(path, ids, "", {})

    def _walk_keyed(self, key: str, value: Any, path: tuple[str, ...], ids: tuple[str, ...]) -> None:
        path = (*path, "*")
        if value is None:
            self._add(path, ids, key, {})
        elif not isinstance(value, dict | list):
            wrapper = next((part for part in reversed(path) if part != "*"), "")
            self._add(path, ids, key, {_AMOUNT if column_key(wrapper) in _WRAPPERS else wrapper: value})
            self._sections[path].bare = True
        elif isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
            self._add(path, ids, key, {f"value {number}": item for number, item in enumerate(value, 1)})
        elif isinstance(value, dict) and _is_member(value, fields := _flattened(value)):
            # Firebase files the members of a list under 0, 1, 2.
            is_index = not is_long_id(key) and _id_field(fields, IDS) is not None
            self._add(path, ids, "" if is_index else key, fields)
        else:
            self._walk(value, path, (*ids, key))

    def _add(self, path: tuple[str, ...], ids: tuple[str, ...], key: str, fields: Fields) -> None:
        # Red files everything under an id of its own, which is shorter than any of Discord's.
        outer_id = next(filter(_is_discord_id, reversed(ids)), "")
        if outer_id and key == self._here:
            outer_id, key = key, outer_id  # This bot files servers under members.
        section = self._section(path)
        section.members.append(_Member(outer_id, key, fields))
        section.names.update(dict.fromkeys(fields))
        limits.require_few_rows(len(section.members))
        if len(section.names) > limits.MAX_COLUMNS:
            raise limits.TooWide

    def _section(self, path: tuple[str, ...]) -> _Section:
        section = self._sections[path]
        if len(self._sections) > limits.MAX_COLUMNS:
            raise limits.TooWide
        return section

    def _sections_with_balances(self) -> list[_Section]:
        found = {path: section for path, section in self._sections.items() if section.members}
        if not found:
            raise refusal(
                msg(
                    "That JSON file has no members in it. Each needs an id, as a `user_id` field or as the "
                    "key that it is filed under, and a balance."
                )
            )

        def promise(path: tuple[str, ...]) -> tuple[bool, bool, int]:
            names = found[path].balance_names()
            # A log of payments has ids and an `amount` too.
            return bool(names), any(column_key(name) != "amount" for name in names), len(found[path].members)

        best = found[max(found, key=promise)]
        names = best.balance_names()
        return [
            section
            for section in found.values()
            if section is best
            or names & section.balance_names()
            or (best.bare and section.bare and section.balance_names())
        ]


def _about_pages(documents: list[Any]) -> Iterator[Message]:
    """UnbelievaBoat's API hands out a long leaderboard in pages, which may be saved end to end."""
    pages = documents[0].get("total_pages") if isinstance(documents[0], dict) else None
    if isinstance(pages, str) and re.fullmatch("[0-9]{1,9}", pages) and int(pages) > len(documents):
        yield msg(
            "The file holds {held} of the list's {pages} pages. Import the others too.",
            held=len(documents),
            pages=int(pages),
        )


def _cell(value: Any) -> str:
    if isinstance(value, str):
        if len(value) > limits.MAX_ROW_LENGTH:
            raise limits.TooWide
        return value
    if value is None:
        return ""
    return json.dumps(value) if isinstance(value, bool) else "(…)"


def _flattened(node: Fields, levels: int = _LEVELS_SEARCHED) -> Fields:
    """Flatten {"user": {"id": …}} to `user.id`. An inner object with no useful field stays as it is."""
    if levels == 1 or not any(isinstance(value, dict) for value in node.values()):
        return node
    fields = {}
    for name, value in node.items():
        inner = _flattened(value, levels - 1) if isinstance(value, dict) and not is_long_id(name) else {}
        # Anything inside `bank` may be the amount, and anything beside `economy.cash` a part of it.
        if not (holds(column_key(name)) or (column_key(name) in OWNERS and _has_balance(inner))):
            inner = {key: item for key, item in inner.items() if _is_known(key.rpartition(".")[2])}
        outer = name[:LONGEST_HEADING]  # It is copied for each field inside.
        fields.update({f"{outer}.{key}": item for key, item in inner.items()} or {name: value})
    return fields


def _is_known(name: str) -> bool:
    key = column_key(name)
    return key in IDS or key in NAMES or holds(key) is not None


def _id_field(fields: Fields, keys: Sequence[str]) -> str | None:
    found = (value for name, value in fields.items() if isinstance(value, str) and column_key(name) in keys)
    return max(found, key=is_long_id, default=None)


def _has_balance(node: Any) -> bool:
    return isinstance(node, dict) and any(_is_balance(name, value) for name, value in node.items())


def _is_balance(name: str, value: Any) -> bool:
    return isinstance(value, str) and holds(column_key(name)) is not None and _is_like_an_amount(value)


def _is_like_an_amount(value: str) -> bool:
    """A bank of `9k` counts as an amount, so that it is refused and not skipped."""
    return is_amount(value) or value[:1].isdecimal()


def _is_member(node: Fields, fields: Fields) -> bool:
    """Whether an object that has an id is a member's, and not a server's with members inside it."""
    lists = [
        value
        for name, value in node.items()
        if isinstance(value, dict | list) and column_key(name) in _MEMBER_LISTS
    ]
    if _has_balance(fields):
        return not any(map(_leads_to_ids, lists))
    return not (lists or any(map(is_long_id, node)) or any(map(_leads_to_ids, node.values())))


def _is_member_with_id(node: Any) -> bool:
    if not isinstance(node, dict):
        return False
    fields = _flattened(node)
    return _id_field(fields, IDS) is not None and _is_member(node, fields)


def _leads_to_ids(node: Any, levels: int = _LEVELS_SEARCHED) -> bool:
    if not levels or not isinstance(node, dict | list):
        return False
    if isinstance(node, list):
        return any(_leads_to_ids(item, levels - 1) for item in node)
    if any(map(is_long_id, node)) or (is_long_id(_id_field(node, IDS) or "") and _has_balance(node)):
        return True
    return any(_leads_to_ids(value, levels - 1) for value in node.values())


def _is_discord_id(text: str) -> bool:
    return is_long_id(text) and not (text.isdecimal() and len(text) < 40 and looks_too_short(int(text)))


def _section_name(path: tuple[str, ...]) -> str:
    return ".".join(part for part in path if part != "*") or "(top level)"


def _merged(sections: list[_Section]) -> list[_Member]:
    """One row for a member who has a wallet in one section and a bank in another."""
    members: list[_Member] = []
    filed: dict[tuple[str, str], Fields] = {}
    for member in (member for section in sections for member in section.members):
        earlier = filed.setdefault((member.outer_id, member.key), member.fields)
        if member.key and earlier is not member.fields and earlier.keys().isdisjoint(member.fields):
            earlier.update(member.fields)
        else:
            members.append(member)
    return members
