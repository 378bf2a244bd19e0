"""A tournament's jobs. `runner.py` handles them."""

from typing import ClassVar

from bot.bank.books import Books
from bot.bank.stored import Job

# Discord limits edits to one message, and tightly if the message is old.
SHOW_SECONDS = 10


class RunTournament(Job, frozen=True):
    """Do whatever is next: the start, a stage, the prizes, or clearing up."""

    kind: ClassVar[str] = "run tournament"
    number: int


class ShowTournament(Job, frozen=True):
    kind: ClassVar[str] = "show tournament"
    number: int


def run_now(books: Books, number: int) -> None:
    books.schedule(RunTournament(number), books.now)


def show_now(books: Books, number: int) -> None:
    books.schedule(ShowTournament(number), books.now)


def show_soon(books: Books, number: int) -> None:
    books.schedule_within(ShowTournament(number), SHOW_SECONDS)
