"""Bringing the leaderboards up to date, which no click waits for. `bot/store/queries/scores.py` does the sums."""

from collections import Counter
from contextlib import suppress

from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.bank.events import ChipsMoved
from bot.runtime.workers import Tasks
from bot.store.errors import StorageError
from bot.store.queries import scores

ROWS_A_STEP = 45  # Most members have three. A step holds up the writer for about two milliseconds.
MOST_MOVEMENTS = 4000  # between two catch-ups in a server, so that whoever looks next has little to wait for


async def catch_up(bank: Bank, server: int) -> None:
    """Before reading scores."""
    after = 0
    while users := await bank.read(server, _next_members, after):
        await bank.write(server, _score, users)
        after = users[1]


async def try_to_catch_up(bank: Bank, server: int) -> None:
    """For where older scores are better than none."""
    with suppress(StorageError):
        await catch_up(bank, server)


def keep_up(bank: Bank, tasks: Tasks) -> None:
    movements: Counter[int] = Counter()  # by server

    def count(moved: ChipsMoved) -> None:
        movements[moved.server] += 1
        if movements[moved.server] == MOST_MOVEMENTS:
            del movements[moved.server]
            tasks.start(try_to_catch_up(bank, moved.server))

    bank.listeners.after(ChipsMoved, count)


def _next_members(books: Books, after: int) -> tuple[int, int] | None:
    return scores.next_unscored(books.tx, books.server, after, ROWS_A_STEP)


def _score(books: Books, users: tuple[int, int]) -> None:
    scores.catch_up(books.tx, books.server, users)
