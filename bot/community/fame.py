"""The hall of fame. Any feature can enter the result of a kind of `Occasion` that it defines."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.stored import Occasion
from bot.store import honours
from bot.store.honours import Honour

__all__ = ["Entry", "Honour", "enter", "newest", "placed"]


class Entry(NamedTuple):
    occasion: Occasion
    honours: list[Honour]


def enter(books: Books, occasion: Occasion, result: Sequence[Honour], *, at: int | None = None) -> bool:
    """Give `result` best first. False if it is empty or the occasion has one already, which never changes."""
    if not result or placed(books, occasion):
        return False
    honours.add(books.tx, books.server, occasion.kind, occasion.details, at or books.now, result)
    return True


def placed(books: Books, occasion: Occasion) -> list[Honour]:
    return honours.of_occasion(books.tx, books.server, occasion.kind, occasion.details)


def newest(books: Books, offset: int, limit: int) -> list[Entry]:
    return [
        Entry(Occasion.from_row(*row), honours.of_occasion(books.tx, books.server, *row))
        for row in honours.occasions(books.tx, books.server, offset, limit)
    ]
