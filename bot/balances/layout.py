"""Finding the table in a file: its delimiter, its header, its columns and its rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from bot.balances.ids import is_long_id
from bot.balances.problems import Unreadable, quoted, refusal
from bot.refusal import Refusal

_HEADER_WITHIN_ROWS = 200

# Column names without case, spaces or punctuation. Ids and names are listed best first.
_SURE_IDS = ("userid", "discordid", "discorduserid", "memberid", "playerid")
_PEOPLE = ("user", "member", "player")
_IDS = (*_SURE_IDS, "uid", "id", *_PEOPLE)
_NAMES = ("name", "displayname", "username", "nickname", "nick", "membername", "playername", "tag", *_PEOPLE)
_BALANCES = re.compile(
    r"(total|current)?(balances?|bal|chips?|cash|money|coins?|amount|credits?|points|wallet|bank|funds|gold"
    r"|networth)?(balance)?(?<=.)"
)
_DISCORD_IDS = re.compile("(discord|snowflake)(user|member|account)?$")

# An id and an amount with anything between them, which is no title even if it is not split into cells.
_LIKE_A_ROW = re.compile(r"""\W*\d{15,}\W+\d[\d\W]*""")
_TEXT_AFTER_QUOTES = re.compile(r'(?m)(^|\t)"[^"\t\n]+" *[^"\s]')


class Layout(NamedTuple):
    delimiter: str
    rows_above: int  # Titles and the header.
    header: list[str]  # Blanks, if the file has none.
    user: int
    balance: int
    name: int | None


def find_layout(text: str, delimiters: str) -> Layout:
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


def _header_layout(top: list[list[str]], delimiter: str) -> Layout | None:
    for index, cells in enumerate(top):
        if is_long_id(next(filter(None, cells), "")):
            break  # The rows have begun, and taking a later header would drop them.
        keys = [_column_key(cell) for cell in cells]
        ids = [keys.index(key) for key in _IDS if key in keys]
        balances = [column for column, key in enumerate(keys) if key == "balance"] or [
            column for column, key in enumerate(keys) if _BALANCES.fullmatch(key)
        ]
        if not ids or not balances:
            continue
        if len(balances) > 1:
            names = " or ".join(quoted(cells[column]) for column in balances[:4])
            problem = f"the balance could be {names}. Name the right column, and no other, `balance`."
            raise refusal([(index + 1, problem)])

        # A database's own `id` may only count rows, with Discord's ids beside it under `user` or `discord`.
        below = next(filter(any, top[index + 1 :]), [])
        likely = [at for at in ids if keys[at] in _SURE_IDS or (at < len(below) and is_long_id(below[at]))]
        if not likely and "".join(below[ids[0] : ids[0] + 1]).strip().isdecimal():
            columns = enumerate(zip(keys, below, strict=False))
            likely = [at for at, (key, cell) in columns if _DISCORD_IDS.match(key) and is_long_id(cell)]
        user = (likely or ids)[0]
        if keys.count(keys[user]) > 1:
            raise refusal([(index + 1, f"two columns are named {quoted(cells[user])}. Rename one.")])
        name = next((keys.index(key) for key in _NAMES if key in keys and key != keys[user]), None)
        return Layout(delimiter, index + 1, cells, user, balances[0], name)
    return None


def _headerless_layout(top: list[list[str]], delimiter: str) -> Layout | None:
    for index, cells in enumerate(top):
        filled = [column for column, cell in enumerate(cells) if cell.strip()]
        if not filled:
            continue
        first = cells[filled[0]].strip()
        if len(filled) == 1 and not is_long_id(first):
            continue  # A title.
        if len(filled) <= 2 and (first.isdecimal() or is_long_id(first)):
            balance = max(filled[-1], filled[0] + 1)
            return Layout(delimiter, index, [""] * (balance + 1), filled[0], balance, None)
        break
    return None


def _column_key(cell: str) -> str:
    """`User ID`, `user_id` and `UserId (text)` are one name."""
    return re.sub(r"\([^()]*\)|[\W_]", "", unicodedata.normalize("NFKC", cell[:60]).casefold())


def records(text: str, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row that has something in it, with the number that a spreadsheet gives it."""
    file = io.StringIO(text, newline="")
    above = islice(csv.reader(file, delimiter=layout.delimiter, skipinitialspace=True), layout.rows_above)
    for number, cells in enumerate(above, 1):
        if not any(layout.header) and _LIKE_A_ROW.fullmatch(" ".join(cells)):
            raise refusal([(number, "its id and balance are not separated as in the other rows.")])
    # Programs that write tabs often quote nothing, so that a name such as `"Big" Al` stands as it is.
    bare = layout.delimiter == "\t" and _TEXT_AFTER_QUOTES.search(text, file.tell())
    # Strict, because a stray quote would otherwise swallow the rows below it without a word.
    reader = csv.reader(
        file, delimiter=layout.delimiter, skipinitialspace=True, strict=True, quotechar=None if bare else '"'
    )
    number, line = layout.rows_above, 0
    try:
        for number, cells in enumerate(reader, layout.rows_above + 1):
            if reader.line_num > line + 1 and _swallows_a_row(cells, layout):
                raise refusal([(number, "a quotation mark is not closed until a later row.")])
            line = reader.line_num
            if "".join(cells).strip() and cells != layout.header:
                yield number, cells
    except csv.Error:
        problem = "a quotation mark is not closed at the end of its cell, or a cell is far too long."
        raise refusal([(number + 1, problem)]) from None


def _swallows_a_row(cells: list[str], layout: Layout) -> bool:
    later = (line.split(layout.delimiter) for line in layout.delimiter.join(cells).splitlines()[1:])
    return any(len(row) >= len(layout.header) and is_long_id(row[layout.user]) for row in later)


def fit_to_header(cells: list[str], layout: Layout) -> None:
    """Pad a short row, and refuse one whose cells may have slipped out of their columns."""
    width, after = len(layout.header), layout.balance + 1
    if (
        layout.delimiter == ","
        and after < len(cells)
        and (len(cells) > width or not layout.header[after])
        and cells[after].strip()[:1].isdecimal()
    ):
        raise Unreadable("a comma splits a cell in two. Put quotes around a name or amount that has one.")
    if len(cells) > width and "".join(cells[width:]).strip():
        raise Unreadable(f"it has {len(cells)} cells, and the table has {width} columns.")
    cells += [""] * (width - len(cells))
