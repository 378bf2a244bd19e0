"""A day's challenge: saving its puzzles, reading them, and how the server has done on each."""

from typing import ClassVar, NamedTuple

import msgspec

from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.calendar import Span
from bot.bank.scheduler import run_in_steps
from bot.bank.stored import Job
from bot.features.challenge.puzzle import BEST, HANDS, Puzzle
from bot.features.records import periods
from bot.store.queries import challenges
from bot.store.queries.challenges import SavedChallenge
from bot.text.refusal import Refusal

KEPT_SECONDS = 7 * DAY_SECONDS
ROWS_A_STEP = 200


class ForgetChallenge(Job, frozen=True):
    kind: ClassVar[str] = "forget challenge"
    day: int


class HandTally(NamedTuple):
    """How the server has done on one hand."""

    right: int
    players: int

    @property
    def share_right(self) -> float:
        return self.right / self.players if self.players else 1


def today(books: Books) -> int:
    """Unlike the date, this never goes back when the time zone changes."""
    return periods.under_way(books, Span.DAY).first_day


def save_today(books: Books, puzzles: list[Puzzle]) -> None:
    day = periods.open_today(books)
    challenges.save(
        books.tx, books.server, SavedChallenge(day.first_day, msgspec.json.encode(puzzles).decode())
    )
    books.schedule(ForgetChallenge(day.first_day), day.ends_at + KEPT_SECONDS)


def puzzles_of(books: Books, day: int) -> list[Puzzle]:
    if (saved := challenges.load(books.tx, books.server, day)) is None:
        raise gone()
    return msgspec.json.decode(saved.puzzles, type=list[Puzzle])


def gone() -> Refusal:
    return Refusal("That challenge is no longer on record. `/challenge` opens today's.")


def hand_records(books: Books, day: int) -> list[HandTally]:
    grids = challenges.grids(books.tx, books.server, day).items()
    return [
        HandTally(
            right=sum(players for grid, players in grids if grid[hand : hand + 1] == BEST),
            players=sum(players for grid, players in grids if len(grid) > hand),
        )
        for hand in range(HANDS)
    ]


def hardest(records: list[HandTally]) -> int:
    """The hand that most players got wrong, or the later of two."""
    return min(reversed(range(HANDS)), key=lambda hand: records[hand].share_right)


def count_in_streak(books: Books, day: int) -> None:
    """Record that somebody in the server finished on that day."""
    saved, before = (challenges.load(books.tx, books.server, each) for each in (day, day - 1))
    if saved and not saved.streak:
        challenges.save(books.tx, books.server, saved._replace(streak=before.streak + 1 if before else 1))


async def forget(bank: Bank, server: int, job: ForgetChallenge) -> int | None:
    return await run_in_steps(
        bank, server, lambda books: challenges.remove_some(books.tx, server, job.day, ROWS_A_STEP)
    )
