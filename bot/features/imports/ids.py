"""Discord's ids, and what spreadsheets and JavaScript do to them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from bot.features.imports.problems import Unreadable, quoted
from bot.text.amounts import plain_figures

# The ways to mark an id as text, which a spreadsheet then leaves alone.
_ID_AS_TEXT = re.compile(r"""'([0-9]+)|="([0-9]+)"|<@!?([0-9]+)>""")
SCIENTIFIC = re.compile(r"[0-9]{1,40}([.,][0-9]+)?[eE][+-]?[0-9]+")
_LONG_ID = re.compile(r"""['="<@!]*\d{15,40}(\.0+)?[">]?""")


def is_long_id(cell: str) -> bool:
    return bool(_LONG_ID.fullmatch(cell.strip()) or SCIENTIFIC.fullmatch(cell))


def unmarked(cell: str) -> tuple[str, bool]:
    """The cell without any marks that make it text, and whether it had them."""
    digits = cell if cell.isascii() and cell.isdecimal() else plain_figures(cell)
    if marked := _ID_AS_TEXT.fullmatch(digits):
        return "".join(marked.groups("")), True
    return digits, False


def read_id(cell: str, row: int) -> tuple[int, bool]:
    """The id, and whether it was marked as text."""
    digits, marked = unmarked(cell)
    if digits.isdecimal() and len(digits) < 40 and 0 < int(digits) < 2**63:
        return int(digits), marked
    if not digits:
        raise Unreadable("Row {row}: the user id is missing.", row=row)
    if SCIENTIFIC.fullmatch(digits) or re.fullmatch(r"(?=.*\D)\d[\d,.' ]{16,}", digits):
        raise Unreadable(
            "Row {row}: a spreadsheet mangled the id into {cell}. "
            "Format the id column as text and paste the ids again.",
            row=row,
            cell=quoted(cell),
        )
    raise Unreadable("Row {row}: {cell} is not a Discord user id.", row=row, cell=quoted(cell))


def looks_rounded(user: int) -> bool:
    """Whether the id ends in zeros after a spreadsheet's 15 digits, as a true one does now and then."""
    return not looks_too_short(user) and not str(user)[15:].strip("0")


def looks_too_short(user: int) -> bool:
    return user < 10**16


def rounded(users: Sequence[int]) -> list[int]:
    """The ids that look rounded, if they are most of a file, or more than chance would make them."""
    zeroed, long = list(filter(looks_rounded, users)), sum(not looks_too_short(user) for user in users)
    return zeroed if len(zeroed) > min(long / 2, 1 + long / 20) else []


def were_floats(users: Sequence[int]) -> bool:
    """Whether every id looks as if JavaScript had rounded it to a float.

    About one true id in fifty does too, so it takes three to be sure.
    """
    return len(users) >= 3 and all(user >= 10**17 and Decimal(repr(float(user))) == user for user in users)
