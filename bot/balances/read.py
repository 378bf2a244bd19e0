"""Reading balances. A file is read whole or refused whole."""

import gzip
import io
import re
import zlib
from typing import NamedTuple

from bot.balances.ids import read_id, rounded
from bot.balances.layout import find_layout, fit_to_header, records
from bot.balances.numbers import find_convention, read_amount
from bot.balances.problems import Unreadable, refusal
from bot.balances.write import unescape
from bot.bank.amounts import plain_figures
from bot.refusal import Refusal
from bot.text import decode

MAX_BYTES = 20 * 1024 * 1024
MAX_ROWS = 500_000
LONGEST_NAME = 32  # as in Discord


class Row(NamedTuple):
    user: int
    balance: int
    name: str


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"That file is too large. The limit is {MAX_BYTES // 2**20} MB, so it was not read.")


def read_balances(data: bytes) -> list[Row]:
    """Read every row, or raise a `Refusal` that lists the first few problems by row."""
    require_small(len(data))
    if data.startswith(b"\x1f\x8b"):
        data = _decompress(data)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal("That is a workbook or an archive. Save the sheet as CSV and send that.")
    text, delimiters = decode(data), ",;\t|"
    # A spreadsheet obeys this line and does not count it as a row.
    if declared := re.match(r'(?i)"?sep=([,;\t|])"?[,;\t ]*(?:\r\n?|\n)', text):
        text, delimiters = text[declared.end() :], declared[1]
    layout = find_layout(text, delimiters)

    problems: list[tuple[int, str]] = []
    rows_by_user: dict[int, int] = {}
    bare_ids: list[int] = []
    entries: list[tuple[int, int, str, str]] = []
    for count, (number, cells) in enumerate(records(text, layout), 1):
        if count > MAX_ROWS:
            raise Refusal(f"That file has too many rows. The limit is {MAX_ROWS:,}.")
        try:
            fit_to_header(cells, layout)
            user, marked_as_text = read_id(cells[layout.user])
            if (first := rows_by_user.setdefault(user, number)) != number:
                raise Unreadable(f"the id {user} is repeated from row {first}.")
        except Unreadable as problem:
            problems.append((number, str(problem)))
            continue
        if not marked_as_text:
            bare_ids.append(user)
        name = "" if layout.name is None else cells[layout.name].strip(" ")
        entries.append((number, user, plain_figures(cells[layout.balance]), name))

    if zeroed := rounded(bare_ids):
        advice = "Format the id column as text and paste the ids again. If this id is right, put ' before it."
        problems.append((rows_by_user[zeroed[0]], f"a spreadsheet rounded the id {zeroed[0]}. {advice}"))
        problems += [(rows_by_user[user], f"the id {user} is rounded too.") for user in zeroed[1:]]

    convention = find_convention([(entry[0], entry[2]) for entry in entries], layout.delimiter)
    rows = []
    for number, user, amount, name in entries:
        try:
            balance = read_amount(amount, convention)
            rows.append(Row(user, balance, unescape(name)[:LONGEST_NAME]))
        except Unreadable as problem:
            problems.append((number, str(problem)))

    if problems:
        raise refusal(problems)
    if not rows:
        raise Refusal("That file has a header but no balances under it.")
    return rows


def _decompress(data: bytes) -> bytes:
    """An export comes compressed if it is over Discord's limit."""
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Refusal("That compressed file is damaged or cut short.") from None
    require_small(len(data))
    return data
