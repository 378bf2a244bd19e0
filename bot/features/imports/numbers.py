"""Columns of amounts. `1,250` and `1.250` can each mean two things, so all of a file's amounts decide."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from bot.chips import CEILING, CHIP
from bot.features.imports.ids import SCIENTIFIC
from bot.features.imports.problems import Unreadable, quoted
from bot.text.amounts import plain_figures
from bot.text.messages import Message, msg

# An amount's whole part and decimals, for each decimal mark.
_AMOUNT = {
    ".": re.compile(
        r"(\d*+|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[ ']\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(?<=\d)"
    ),
    ",": re.compile(r"(\d*+|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:[ ']\d{3})+))(?:,(\d+))?(?<=\d)"),
}
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NO_GROUPING = str.maketrans("", "", ",.' ")
_NEGATIVE = re.compile(r"-(.+)|\((.+)\)|(.+)-")
_INFINITE = re.compile(r"(?i)\+?(inf|infinity|∞)")
_NOTHING = ("", "null", "none", r"\n")  # The last is how database dumps write NULL.


class WrittenAmount(NamedTuple):
    """An amount as it is written, less its sign and any currency symbol."""

    digits: str
    negative: bool


class Convention(NamedTuple):
    decimal_mark: str | None
    shown_by: str = ""  # the amount that settled it
    shown_in_row: int = 0
    pads_decimals: bool = False  # The file writes 0.500, so its 1.250 is not 1,250.


def figure_of(cell: str) -> WrittenAmount:
    if cell.isascii() and cell.isdecimal():
        return WrittenAmount(cell, negative=False)
    text = plain_figures(cell)
    if signed := _NEGATIVE.fullmatch(text):
        return WrittenAmount(plain_figures("".join(signed.groups(""))), negative=True)
    return WrittenAmount(text, negative=False)


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _NOTHING


def is_amount(cell: str) -> bool:
    """Whether the cell is an amount with either decimal mark."""
    digits = figure_of(cell).digits
    return any(pattern.fullmatch(digits) for pattern in (*_AMOUNT.values(), _INFINITE, SCIENTIFIC))


def find_convention(cells: Iterable[tuple[int, str]], delimiter: str) -> Convention:
    """Work out the file's decimal mark. `cells` are the amounts, each with its row."""
    settled, grouped, padded_with = None, None, set()
    for row, cell in cells:
        if cell.isdecimal():
            continue
        digits = figure_of(cell).digits
        if settled is None:
            marks = [mark for mark, pattern in _AMOUNT.items() if pattern.fullmatch(digits)]
            if len(marks) == 1:
                settled = Convention(marks[0], digits, row)
            elif grouped is None and "," in digits and _EITHER_WAY.fullmatch(digits):
                grouped = Convention(".", digits, row)
        if padded := re.fullmatch(r"(?:0|.{4,})([.,])\d{3}", digits):
            padded_with.add(padded[1])

    if settled:
        return settled._replace(pads_decimals=settled.decimal_mark in padded_with)
    # No amount has three decimals, so the comma in 1,250 is for thousands. A point could still be a program's
    # decimal point, except between semicolons, which spreadsheets use where the comma is decimal.
    return grouped or Convention("," if delimiter == ";" else None)


def read_amount(cell: str, row: int, convention: Convention) -> Decimal:
    """The amount in chips, exactly as written: it may be negative, infinite, or finer than a hundredth."""
    if cell.isdecimal():
        return Decimal(cell)
    digits, negative = figure_of(cell)
    size = _read_size(digits, cell, row, convention)
    return -size if negative else size


def _read_size(digits: str, cell: str, row: int, convention: Convention) -> Decimal:
    parts = _AMOUNT[convention.decimal_mark or "."].fullmatch(digits)
    if not parts:
        if _INFINITE.fullmatch(digits):
            return Decimal("Infinity")
        # A spreadsheet may have rounded 1.2E+09, which matters only under the ceiling.
        if SCIENTIFIC.fullmatch(digits) and (size := float(digits.replace(",", "."))) * CHIP > CEILING:
            return Decimal(repr(size))
        raise Unreadable(_why_not_an_amount(digits, cell, row, convention))

    whole, decimals = parts[1].translate(_NO_GROUPING), parts[2] or ""
    if len(decimals) == 3 and not convention.pads_decimals and _EITHER_WAY.fullmatch(digits):
        raise Unreadable(_ambiguous(cell, whole + decimals, row, convention))
    # Longer decimals are a program's arithmetic, and are rounded. Three may be thousands, badly typed.
    if len(decimals) == 3 and not decimals.endswith("0"):
        raise Unreadable("Row {row}: {cell} has more than two decimals.", row=row, cell=quoted(cell))
    return Decimal(f"{whole or 0}.{decimals}")


def _ambiguous(cell: str, ungrouped: str, row: int, convention: Convention) -> Message:
    if not convention.shown_by:
        return msg(
            "Row {row}: {cell} is ambiguous. Write {digits:raw}, or at most two decimals.",
            row=row,
            cell=quoted(cell),
            digits=ungrouped,
        )
    return msg(
        "Row {row}: {cell} is ambiguous beside {other} in row {other_row}. "
        "Write {digits:raw}, or at most two decimals.",
        row=row,
        cell=quoted(cell),
        other=quoted(convention.shown_by),
        other_row=convention.shown_in_row,
        digits=ungrouped,
    )


def _why_not_an_amount(digits: str, cell: str, row: int, convention: Convention) -> Message:
    if SCIENTIFIC.fullmatch(digits):
        return msg(
            "Row {row}: {cell} may have been rounded by a spreadsheet. Write all its digits.",
            row=row,
            cell=quoted(cell),
        )
    if any(pattern.fullmatch(digits) for pattern in _AMOUNT.values()):
        return msg(
            "Row {row}: {cell} is ambiguous beside {other} in row {other_row}. "
            "Use one decimal mark throughout.",
            row=row,
            cell=quoted(cell),
            other=quoted(convention.shown_by),
            other_row=convention.shown_in_row,
        )
    return msg("Row {row}: {cell} is not an amount.", row=row, cell=quoted(cell))
