"""Discord's user ids, and what spreadsheets do to them."""

import re
from collections.abc import Sequence

from bot.balances.problems import Unreadable, quoted
from bot.bank.amounts import plain_figures

# The ways to mark an id as text, which a spreadsheet then leaves alone.
_ID_AS_TEXT = re.compile(r"""'([0-9]+)|="([0-9]+)"|<@!?([0-9]+)>""")
SCIENTIFIC = re.compile(r"[0-9]+([.,][0-9]+)?[eE][+-]?[0-9]+")


def is_long_id(cell: str) -> bool:
    return bool(re.fullmatch(r"""['="<@!]*\d{15,}(\.0+)?[">]?""", cell.strip()) or SCIENTIFIC.fullmatch(cell))


def read_id(cell: str) -> tuple[int, bool]:
    """The id, and whether it was marked as text."""
    digits = cell if cell.isascii() and cell.isdecimal() else plain_figures(cell)
    if marked := _ID_AS_TEXT.fullmatch(digits):
        digits = "".join(marked.groups(""))
    if digits.isdecimal() and len(digits) < 40 and 0 < int(digits) < 2**63:
        return int(digits), bool(marked)
    if not digits:
        raise Unreadable("the user id is missing.")
    if SCIENTIFIC.fullmatch(digits) or re.fullmatch(r"(?=.*\D)\d[\d,.' ]{16,}", digits):
        raise Unreadable(
            f"a spreadsheet mangled the id into {quoted(cell)}. "
            "Format the id column as text and paste the ids again."
        )
    raise Unreadable(f"{quoted(cell)} is not a Discord user id.")


def looks_rounded(user: int) -> bool:
    """Whether the id ends in zeros after a spreadsheet's 15 digits, as a true one does now and then."""
    return not looks_too_short(user) and not str(user)[15:].strip("0")


def looks_too_short(user: int) -> bool:
    return user < 10**16


def rounded(users: Sequence[int]) -> list[int]:
    """The ids that look rounded, if they are most of a file, or more than chance would make them."""
    zeroed, long = list(filter(looks_rounded, users)), sum(not looks_too_short(user) for user in users)
    return zeroed if len(zeroed) > min(long / 2, 1 + long / 20) else []
