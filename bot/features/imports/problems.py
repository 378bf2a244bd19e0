"""Error messages for a file that cannot be imported."""

import unicodedata
from bisect import insort

from bot.text.markup import one_line
from bot.text.messages import Message, joined, layout, msg, plural
from bot.text.refusal import Refusal

_PROBLEMS_SHOWN = 5
_NAMES_SHOWN = 8
_LONGEST_QUOTE = 24


class Unreadable(Refusal):
    """An error in one row."""


class Problems:
    """Counts a file's errors, and keeps the first few."""

    def __init__(self) -> None:
        self.count = 0
        self._first: list[tuple[int, Message]] = []

    def add(self, row: int, message: Message) -> None:
        self.count += 1
        insort(self._first, (row, message), key=lambda problem: problem[0])
        del self._first[_PROBLEMS_SHOWN:]

    def refusal(self, footnote: Message | None = None) -> Refusal:
        lines = [message for _, message in self._first]
        if self.count > len(lines):
            lines.append(
                plural("There is {count} problem in all.", "There are {count} problems in all.", self.count)
            )
        return refusal(*lines, footnote)


def refusal(*causes: Message | None) -> Refusal:
    return Refusal(joined("\n", msg("Nothing was imported."), *causes))


def repeated_key(key: str) -> Refusal:
    return refusal(msg("The key {key} is repeated in that file. Keep one of them.", key=quoted(key)))


def first_few(names: list[Message]) -> list[Message]:
    """A list that is short enough to show, and says how many it lacks."""
    if len(names) <= _NAMES_SHOWN:
        return names
    return [*names[:_NAMES_SHOWN], plural("{count} more", "{count} more", len(names) - _NAMES_SHOWN)]


def quoted(cell: str) -> Message:
    """A cell's start, as inline code with nothing in it that Discord would act on."""
    return layout("`{text:raw}`", text=excerpt(cell) or " ")


def excerpt(cell: str) -> str:
    cell = cell.strip()
    safe = "".join(mark if _is_harmless(mark) else "?" for mark in cell[:_LONGEST_QUOTE])
    return one_line(f"{safe}…" if len(cell) > _LONGEST_QUOTE else safe)


def _is_harmless(mark: str) -> bool:
    return mark.isalnum() or mark in " .,;'+-_$%()/!∞" or unicodedata.category(mark) in ("Mc", "Mn", "Sc")
