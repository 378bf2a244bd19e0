"""Balances as CSV: reading what people and other bots save, and writing what reads back the same.

A file is read whole or refused whole. `1,250` and `1.250` can each mean two things, so amounts are read
last, once the rest of the column has shown which mark is the decimal one.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from bot.bank.amounts import plain_figures
from bot.chips import CEILING, CHIP, chips
from bot.refusal import Refusal
from bot.text import decode

MAX_BYTES = 20 * 1024 * 1024
MAX_ROWS = 500_000

_HEADER_WITHIN_ROWS = 200
_PROBLEMS_SHOWN = 5

# Column names without case, spaces or punctuation. Ids and names are listed best first.
_SURE_IDS = ("userid", "discordid", "discorduserid", "memberid", "playerid")
_PEOPLE = ("user", "member", "player")
_IDS = (*_SURE_IDS, "uid", "id", *_PEOPLE)
_NAMES = ("name", "displayname", "username", "nickname", "nick", "membername", "playername", "tag", *_PEOPLE)
_BALANCES = re.compile(
    r"(total|current)?(balances?|bal|chips?|cash|money|coins?|amount|credits?|points|wallet|bank|funds|gold"
    r"|networth)?(balance)?(?<=.)"
)

# The ways to mark an id as text, which a spreadsheet then leaves alone.
_ID_AS_TEXT = re.compile(r"""'([0-9]+)|="([0-9]+)"|<@!?([0-9]+)>""")
_SCIENTIFIC = re.compile(r"[0-9]+([.,][0-9]+)?[eE][+-]?[0-9]+")

# An amount's whole part and decimals, for each decimal mark.
_AMOUNT = {
    ".": re.compile(
        r"(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[ ']\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(?<=\d)"
    ),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,(\d+))?(?<=\d)"),
}
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NO_GROUPING = str.maketrans("", "", ",.' ")

# A spreadsheet that splits at semicolons or tabs starts a new cell in the middle of a name, so an
# apostrophe goes there too. Looking past apostrophes makes the escape reversible.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=(?:[^\S\t\r\n]|["'])*[-=+@\t\r\n＝＋－＠])"""
_ESCAPE = re.compile(_CELL_START + _FORMULA)
_UNESCAPE = re.compile(f"{_CELL_START}'{_FORMULA}")


class Row(NamedTuple):
    user: int
    balance: int
    name: str


class _Layout(NamedTuple):
    delimiter: str
    rows_above: int  # Titles and the header.
    header: list[str]  # Blanks, if the file has none.
    user: int
    balance: int
    name: int | None


class _Unreadable(Exception):
    """One cell's fault, worded to follow "Row 7: "."""


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"That file is too large. The limit is {MAX_BYTES // 2**20} MB, so it was not read.")


def read_balances(data: bytes) -> list[Row]:
    """Read every row, or raise a `Refusal` that lists the first few problems by row."""
    require_small(len(data))
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise Refusal("That is a workbook or an archive. Save the sheet as CSV and send that.")
    text, delimiters = decode(data), ",;\t|"
    # A spreadsheet obeys this line and does not count it as a row.
    if declared := re.match(r'(?i)"?sep=([,;\t|])"?[,;\t ]*(?:\r\n?|\n)', text):
        text, delimiters = text[declared.end() :], declared[1]
    layout = _find_layout(text, delimiters)

    problems: list[tuple[int, str]] = []
    rows_by_user: dict[int, int] = {}
    bare_ids: list[int] = []
    entries: list[tuple[int, int, str, str]] = []
    for count, (number, cells) in enumerate(_records(text, layout), 1):
        if count > MAX_ROWS:
            raise Refusal(f"That file has too many rows. The limit is {MAX_ROWS:,}.")
        try:
            _fit_to_header(cells, layout)
            user, marked_as_text = _read_id(cells[layout.user])
            if (first := rows_by_user.setdefault(user, number)) != number:
                raise _Unreadable(f"the id {user} is repeated from row {first}.")
        except _Unreadable as problem:
            problems.append((number, str(problem)))
            continue
        if not marked_as_text:
            bare_ids.append(user)
        name = "" if layout.name is None else cells[layout.name].strip(" ")
        entries.append((number, user, plain_figures(cells[layout.balance]), name))

    if zeroed := _zeroed(bare_ids):
        advice = "Format the id column as text and paste the ids again. If this id is right, put ' before it."
        problems.append((rows_by_user[zeroed[0]], f"a spreadsheet rounded the id {zeroed[0]}. {advice}"))
        problems += [(rows_by_user[user], f"the id {user} is rounded too.") for user in zeroed[1:]]

    convention = _find_convention([(entry[0], entry[2]) for entry in entries], layout.delimiter)
    rows = []
    for number, user, amount, name in entries:
        try:
            balance = _read_amount(amount, convention)
            rows.append(Row(user, balance, _UNESCAPE.sub(r"\1", name) if "'" in name else name))
        except _Unreadable as problem:
            problems.append((number, str(problem)))

    if problems:
        raise _refusal(problems)
    if not rows:
        raise Refusal("That file has a header but no balances under it.")
    return rows


def write_balances(rows: Iterable[tuple[int, str, int, int]]) -> bytes:
    """Write (user, name, balance, staked) rows. The byte-order mark tells Excel that this is UTF-8."""
    rows = list(rows)
    # In a tiny server, true ids can happen to look rounded. Marked as text, they still import.
    unlucky = set(_zeroed([row[0] for row in rows]))
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(("user_id", "name", "balance", "staked"))
    for user, name, balance, staked in rows:
        amounts = [chips(amount).replace(",", "") for amount in (balance, staked)]
        writer.writerow((f"'{user}" if user in unlucky else user, _ESCAPE.sub(r"\1'", name), *amounts))
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _refusal(problems: list[tuple[int, str]]) -> Refusal:
    lines = [f"Row {number}: {problem}" for number, problem in sorted(problems)[:_PROBLEMS_SHOWN]]
    if len(problems) > len(lines):
        lines.append(f"There are {len(problems):,} problems in all.")
    return Refusal("\n".join(["Nothing was imported.", *lines]))


def _quoted(cell: str) -> str:
    """A cell's start, as inline code with nothing in it that Discord would act on."""
    safe = "".join(mark if mark.isalnum() or mark in " .,;'+-$%()/!" else "?" for mark in cell.strip()[:24])
    return f"`{safe}{'…' if len(cell.strip()) > 24 else ''}`"


# Finding the table


def _find_layout(text: str, delimiters: str) -> _Layout:
    """Take the delimiter that makes a header appear or, failing that, rows of an id and an amount."""
    tops: dict[str, list[list[str]]] = {delimiter: [] for delimiter in delimiters}
    file = io.StringIO(text, newline="")
    for delimiter, top in tops.items():
        file.seek(0)
        with suppress(csv.Error):  # The wrong delimiter can make nonsense of the quotes.
            top.extend(
                islice(csv.reader(file, delimiter=delimiter, skipinitialspace=True), _HEADER_WITHIN_ROWS)
            )

    for find in (_header_layout, _headerless_layout):
        for delimiter, top in tops.items():
            if layout := find(top, delimiter):
                return layout
    if not text.strip():
        raise Refusal("That file is empty.")
    raise Refusal(
        "That file has no header row with an id column and a balance column. "
        "Name them `user_id` and `balance`, and save it as CSV."
    )


def _header_layout(top: list[list[str]], delimiter: str) -> _Layout | None:
    for index, cells in enumerate(top):
        if _is_long_id(next(filter(None, cells), "")):
            break  # The rows have begun, and taking a later header would drop them.
        keys = [_column_key(cell) for cell in cells]
        ids = [keys.index(key) for key in _IDS if key in keys]
        balances = [column for column, key in enumerate(keys) if key == "balance"] or [
            column for column, key in enumerate(keys) if _BALANCES.fullmatch(key)
        ]
        if not ids or not balances:
            continue
        if len(balances) > 1:
            names = " or ".join(_quoted(cells[column]) for column in balances[:4])
            problem = f"the balance could be {names}. Name the right column, and no other, `balance`."
            raise _refusal([(index + 1, problem)])

        # A database's own `id` may only count rows, with Discord's ids beside it under `user`.
        below = next(filter(any, top[index + 1 :]), [])
        likely = [at for at in ids if keys[at] in _SURE_IDS or (at < len(below) and _is_long_id(below[at]))]
        user = (likely or ids)[0]
        if keys.count(keys[user]) > 1:
            raise _refusal([(index + 1, f"two columns are named {_quoted(cells[user])}. Rename one.")])
        name = next((keys.index(key) for key in _NAMES if key in keys and key != keys[user]), None)
        return _Layout(delimiter, index + 1, cells, user, balances[0], name)
    return None


def _headerless_layout(top: list[list[str]], delimiter: str) -> _Layout | None:
    for index, cells in enumerate(top):
        filled = [column for column, cell in enumerate(cells) if cell.strip()]
        if not filled:
            continue
        first = cells[filled[0]].strip()
        if len(filled) == 1 and not _is_long_id(first):
            continue  # A title.
        if len(filled) <= 2 and (first.isdecimal() or _is_long_id(first)):
            balance = max(filled[-1], filled[0] + 1)
            return _Layout(delimiter, index, [""] * (balance + 1), filled[0], balance, None)
        break
    return None


def _column_key(cell: str) -> str:
    """`User ID`, `user_id` and `UserId (text)` are one name."""
    return re.sub(r"\([^()]*\)|[\W_]", "", unicodedata.normalize("NFKC", cell[:60]).casefold())


def _records(text: str, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row that has something in it, with the number that a spreadsheet gives it."""
    file = io.StringIO(text, newline="")
    for _ in islice(csv.reader(file, delimiter=layout.delimiter, skipinitialspace=True), layout.rows_above):
        pass
    # Strict, because a stray quote would otherwise swallow the rows below it without a word.
    reader = csv.reader(file, delimiter=layout.delimiter, skipinitialspace=True, strict=True)
    number = layout.rows_above
    try:
        for number, cells in enumerate(reader, layout.rows_above + 1):
            if "".join(cells).strip() and cells != layout.header:
                yield number, cells
    except csv.Error:
        problem = "a quotation mark is not closed at the end of its cell, or a cell is far too long."
        raise _refusal([(number + 1, problem)]) from None


def _fit_to_header(cells: list[str], layout: _Layout) -> None:
    """Pad a short row, and refuse one whose cells may have slipped out of their columns."""
    width, after = len(layout.header), layout.balance + 1
    if (
        layout.delimiter == ","
        and after < len(cells)
        and (len(cells) > width or not layout.header[after])
        and cells[after].strip()[:1].isdecimal()
    ):
        raise _Unreadable("a comma splits a cell in two. Put quotes around a name or amount that has one.")
    if len(cells) > width and "".join(cells[width:]).strip():
        raise _Unreadable(f"it has {len(cells)} cells, and the table has {width} columns.")
    cells += [""] * (width - len(cells))


# Ids


def _is_long_id(cell: str) -> bool:
    return bool(
        re.fullmatch(r"""['="<@!]*\d{15,}(\.0+)?[">]?""", cell.strip()) or _SCIENTIFIC.fullmatch(cell)
    )


def _read_id(cell: str) -> tuple[int, bool]:
    """The id, and whether it was marked as text."""
    digits = cell if cell.isascii() and cell.isdecimal() else plain_figures(cell)
    if marked := _ID_AS_TEXT.fullmatch(digits):
        digits = "".join(marked.groups(""))
    if digits.isdecimal() and len(digits) < 40 and 0 < int(digits) < 2**63:
        return int(digits), bool(marked)
    if not digits:
        raise _Unreadable("the user id is missing.")
    if _SCIENTIFIC.fullmatch(digits) or re.fullmatch(r"(?=.*\D)\d[\d,.' ]{16,}", digits):
        raise _Unreadable(
            f"a spreadsheet mangled the id into {_quoted(cell)}. "
            "Format the id column as text and paste the ids again."
        )
    raise _Unreadable(f"{_quoted(cell)} is not a Discord user id.")


def _zeroed(users: Sequence[int]) -> list[int]:
    """The ids cut to a spreadsheet's 15 digits. A true id can end in zeros, but most of a file cannot."""
    long = [user for user in users if user >= 10**16]
    zeroed = [user for user in long if not str(user)[15:].strip("0")]
    return zeroed if 2 * len(zeroed) > len(long) else []


# Amounts


class _Convention(NamedTuple):
    decimal_mark: str | None
    shown_by: str = ""  # The row and amount that settled it.
    pads_decimals: bool = False  # It writes 0.500, so its 1.250 is not a thousand and more.


def _find_convention(amounts: list[tuple[int, str]], delimiter: str) -> _Convention:
    marked = [(number, text) for number, text in amounts if "." in text or "," in text]
    for number, text in marked:
        marks = [mark for mark, pattern in _AMOUNT.items() if pattern.fullmatch(text)]
        if len(marks) == 1:
            padded = re.compile(rf"(0|.{{4,}})[{marks[0]}]\d{{3}}")
            pads = any(padded.fullmatch(other) for _, other in marked)
            return _Convention(marks[0], f"{_quoted(text)} in row {number}", pads)

    # No amount has three decimals, so 1,250 is a thousand and more. A point could still be a program's
    # decimal point, except between semicolons, which spreadsheets use where the comma is decimal.
    for number, text in marked:
        if "," in text and _EITHER_WAY.fullmatch(text):
            return _Convention(".", f"{_quoted(text)} in row {number}")
    return _Convention("," if delimiter == ";" else None)


def _read_amount(text: str, convention: _Convention) -> int:
    if text.isdecimal():
        whole, decimals = text, ""
    else:
        mark = convention.decimal_mark
        parts = _AMOUNT[mark or "."].fullmatch(text)
        if not parts:
            raise _Unreadable(_why_not_an_amount(text, convention))
        whole, decimals = parts[1].translate(_NO_GROUPING), parts[2] or ""
        if len(decimals) == 3 and not convention.pads_decimals and _EITHER_WAY.fullmatch(text):
            beside = f" beside {convention.shown_by}" if mark else ""
            raise _Unreadable(
                f"{_quoted(text)} is ambiguous{beside}. Write {whole}{decimals}, or at most two decimals."
            )
        if decimals[2:].strip("0"):
            raise _Unreadable(f"{_quoted(text)} has more than two decimals.")

    # The length is checked first because Python refuses to convert thousands of digits.
    if len(whole) > 40 or (amount := int(whole or 0) * CHIP + int(decimals[:2].ljust(2, "0"))) > CEILING:
        raise _Unreadable(f"{_quoted(text)} is over the largest balance, {chips(CEILING)}.")
    return amount


def _why_not_an_amount(text: str, convention: _Convention) -> str:
    if not text:
        return "the balance is missing. Write 0 for none."
    if re.fullmatch(r"[-(]\D?\d.*|\d[\d,.' ]*-", text):
        return f"{_quoted(text)} is negative."
    if _SCIENTIFIC.fullmatch(text):
        return f"{_quoted(text)} may have been rounded by a spreadsheet. Write all its digits."
    if any(pattern.fullmatch(text) for pattern in _AMOUNT.values()):
        return f"{_quoted(text)} is ambiguous beside {convention.shown_by}. Use one decimal mark throughout."
    return f"{_quoted(text)} is not an amount."
