"""Writing balances, with no id that a spreadsheet would round and no name that it would run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from bot.chips import chips

EXPORT_HEADER = ("user_id", "name", "balance", "staked")

# A spreadsheet that splits at semicolons or tabs starts a new cell in the middle of a name, so an
# apostrophe goes there too. Looking past apostrophes makes the escape reversible.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=(?:[^\S\t\r\n]|["'])*[-=+@\t\r\n＝＋－＠])"""
_ESCAPE = re.compile(_CELL_START + _FORMULA)
_UNESCAPE = re.compile(f"{_CELL_START}'{_FORMULA}")
# A spreadsheet would save the name 007 as 7, and 1/2 as a date.
_LIKE_A_NUMBER = re.compile(r"'*[$(.]?[0-9][-0-9 .,:/%)eE]*")


def write_balances(rows: Iterable[tuple[int, str, int, int]]) -> bytes:
    """Write (user, name, balance, staked) rows."""
    return write_table(EXPORT_HEADER, ((user, name, *map(bare, amounts)) for user, name, *amounts in rows))


def write_table(header: Sequence[str], rows: Iterable[tuple[int, str, *tuple[str, ...]]]) -> bytes:
    """Rows that begin with an id and a name. The byte-order mark tells Excel that this is UTF-8."""
    data = io.BytesIO()
    with io.TextIOWrapper(data, encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows((f"'{user}", _escape(name), *rest) for user, name, *rest in rows)
        file.flush()
        return data.getvalue()


def bare(amount: int) -> str:
    return chips(amount).replace(",", "")


def _escape(name: str) -> str:
    return f"'{name}" if _LIKE_A_NUMBER.fullmatch(name) else _ESCAPE.sub(r"\1'", name)


def unescape(name: str) -> str:
    if "'" not in name:
        return name
    return name[1:] if _LIKE_A_NUMBER.fullmatch(name) else _UNESCAPE.sub(r"\1", name)
