"""Saying what is wrong with a file."""

from bot.refusal import Refusal

_PROBLEMS_SHOWN = 5


class Unreadable(Exception):
    """One cell's fault, worded to follow "Row 7: "."""


def refusal(problems: list[tuple[int, str]]) -> Refusal:
    lines = [f"Row {number}: {problem}" for number, problem in sorted(problems)[:_PROBLEMS_SHOWN]]
    if len(problems) > len(lines):
        lines.append(f"There are {len(problems):,} problems in all.")
    return Refusal("\n".join(["Nothing was imported.", *lines]))


def quoted(cell: str) -> str:
    """A cell's start, as inline code with nothing in it that Discord would act on."""
    safe = "".join(mark if mark.isalnum() or mark in " .,;'+-$%()/!" else "?" for mark in cell.strip()[:24])
    return f"`{safe}{'…' if len(cell.strip()) > 24 else ''}`"
