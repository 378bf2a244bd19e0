"""Parsing JSON within the limits, with every number kept as it is written."""

import json
import re
from collections import Counter
from decimal import Decimal
from functools import partial
from typing import Any

from bot.features.imports import limits
from bot.features.imports.joined_keys import nested
from bot.features.imports.problems import refusal, repeated_key
from bot.text.messages import msg
from bot.text.refusal import Refusal

# A title or a header can begin with a bracket too, but not like this.
_START = re.compile(r"""\s*(\{\s*(["'}/]|\w+\s*:)|\[\s*([\[{\]/]|("[^"]*"|\d+)\s*(,|]\s*$))|//|/\*)""")
_SPACE = re.compile(r"\s*")


class JsonNumber(str):
    """A whole number that the file has without quotes."""

    __slots__ = ()


def is_json(text: str) -> bool:
    start = _START.match(text)
    return bool(start) and (not text.lstrip().startswith("/") or text.rstrip().endswith(("}", "]")))


def parse_json(text: str, here: str) -> list[Any]:
    """The file's one document, or its many if it has one on each line."""
    if sum(map(text.count, ",[{")) > limits.MAX_JSON_VALUES:
        raise Refusal("That file has too many values. The limit is {limit}.", limit=limits.MAX_JSON_VALUES)
    # Numbers stay text, since an id has more digits than a float holds.
    decoder = json.JSONDecoder(
        object_pairs_hook=partial(_object, here),
        parse_int=JsonNumber,
        parse_float=_decimal,
        parse_constant=str,
        strict=False,
    )
    documents: list[Any] = []
    position = 0
    try:
        while (position := _end_of_space(text, position)) < len(text):
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
            limits.require_few_rows(len(documents))
    except json.JSONDecodeError as error:
        raise refusal(
            msg(
                "That JSON file is damaged or cut short at line {line}, column {column}. "
                "JSON allows no comments, single quotes or trailing commas.",
                line=error.lineno,
                column=error.colno,
            )
        ) from None
    except RecursionError:
        raise _too_deep() from None
    level = [document for document in documents if isinstance(document, dict | list)]
    for _ in range(limits.MAX_JSON_DEPTH):
        inside = (item for node in level for item in (node.values() if isinstance(node, dict) else node))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise _too_deep()
    return documents


def _end_of_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _too_deep() -> Refusal:
    return Refusal(
        "That file is nested too deeply. The limit is {limit} levels.", limit=limits.MAX_JSON_DEPTH
    )


def _object(here: str, pairs: list[tuple[str, Any]]) -> Any:
    limits.require_few_rows(len(pairs))
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise repeated_key(key)
    if len(pairs) == 1 and pairs[0][0].startswith(("$number", "$oid", "$date")):
        return pairs[0][1]  # MongoDB wraps a number as {"$numberLong": "5"}.
    return nested(fields, here)


def _decimal(number: str) -> str:
    """Rewrite a JSON number so that its decimal point cannot be read as a thousands separator."""
    if re.fullmatch(r"-?[\d.]{1,30}[eE](-\d\d?|\+?(0?\d|1[0-4]))", number):
        number = f"{Decimal(number):f}"
    return f"{number}0" if re.search(r"\.\d{3}$", number) else number
