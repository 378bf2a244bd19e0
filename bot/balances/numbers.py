"""A column of balances. `1,250` and `1.250` can each mean two things, so the whole column decides."""

import re
from typing import NamedTuple

from bot.balances.ids import SCIENTIFIC
from bot.balances.problems import Unreadable, quoted
from bot.chips import CEILING, CHIP, chips

# An amount's whole part and decimals, for each decimal mark.
_AMOUNT = {
    ".": re.compile(
        r"(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[ ']\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(?<=\d)"
    ),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,(\d+))?(?<=\d)"),
}
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NO_GROUPING = str.maketrans("", "", ",.' ")


class _Convention(NamedTuple):
    decimal_mark: str | None
    shown_by: str = ""  # The row and amount that settled it.
    pads_decimals: bool = False  # It writes 0.500, so its 1.250 is not a thousand and more.


def find_convention(amounts: list[tuple[int, str]], delimiter: str) -> _Convention:
    marked = [(number, text) for number, text in amounts if "." in text or "," in text]
    for number, text in marked:
        marks = [mark for mark, pattern in _AMOUNT.items() if pattern.fullmatch(text)]
        if len(marks) == 1:
            padded = re.compile(rf"(0|.{{4,}})[{marks[0]}]\d{{3}}")
            pads = any(padded.fullmatch(other) for _, other in marked)
            return _Convention(marks[0], f"{quoted(text)} in row {number}", pads)

    # No amount has three decimals, so 1,250 is a thousand and more. A point could still be a program's
    # decimal point, except between semicolons, which spreadsheets use where the comma is decimal.
    for number, text in marked:
        if "," in text and _EITHER_WAY.fullmatch(text):
            return _Convention(".", f"{quoted(text)} in row {number}")
    return _Convention("," if delimiter == ";" else None)


def read_amount(text: str, convention: _Convention) -> int:
    if text.isdecimal():
        whole, decimals = text, ""
    else:
        mark = convention.decimal_mark
        parts = _AMOUNT[mark or "."].fullmatch(text)
        if not parts:
            raise Unreadable(_why_not_an_amount(text, convention))
        whole, decimals = parts[1].translate(_NO_GROUPING), parts[2] or ""
        if len(decimals) == 3 and not convention.pads_decimals and _EITHER_WAY.fullmatch(text):
            beside = f" beside {convention.shown_by}" if mark else ""
            raise Unreadable(
                f"{quoted(text)} is ambiguous{beside}. Write {whole}{decimals}, or at most two decimals."
            )
        if decimals[2:].strip("0"):
            raise Unreadable(f"{quoted(text)} has more than two decimals.")

    # The length is checked first because Python refuses to convert thousands of digits.
    if len(whole) > 40 or (amount := int(whole or 0) * CHIP + int(decimals[:2].ljust(2, "0"))) > CEILING:
        raise Unreadable(f"{quoted(text)} is over the largest balance, {chips(CEILING)}.")
    return amount


def _why_not_an_amount(text: str, convention: _Convention) -> str:
    if not text:
        return "the balance is missing. Write 0 for none."
    if re.fullmatch(r"[-(]\D?\d.*|\d[\d,.' ]*-", text):
        return f"{quoted(text)} is negative."
    if SCIENTIFIC.fullmatch(text):
        return f"{quoted(text)} may have been rounded by a spreadsheet. Write all its digits."
    if any(pattern.fullmatch(text) for pattern in _AMOUNT.values()):
        return f"{quoted(text)} is ambiguous beside {convention.shown_by}. Use one decimal mark throughout."
    return f"{quoted(text)} is not an amount."
