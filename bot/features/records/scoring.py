"""Updating the leaderboards' scores in the background."""

from collections import Counter
from contextlib import suppress

from bot.bank.books import Books
from bot.bank.events import ChipsMoved
from bot.features import Core
from bot.features.leaderboard import Record
from bot.store.errors import StorageError
from bot.store.queries import scores, standings

ROWS_A_STEP = 45  # Most members have three. A step holds up the writer for about two milliseconds.
NEAR_ROWS = 3 * ROWS_A_STEP
BACKLOG_SECONDS = 10 * 60
MOST_MOVEMENTS = 4000  # chip movements between catch-ups, so that the next reader has little to wait for


class Scorer:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._movements: Counter[int] = Counter()  # by server
        self._cleared_at: Counter[int] = Counter()

    def update(self, books: Books, users: tuple[int, int] = scores.EVERYBODY) -> None:
        """Rescore a range of members, within a transaction."""
        records = [Record(books, *row) for row in standings.unscored(books.tx, books.server, users)]
        new_scores = {
            scores.Key(record.user, record.period, board.key): score
            for record in records
            for board in self._core.leaderboards.values()
            if (score := board.score(record)) is not None
        }
        scores.save(books.tx, books.server, users, new_scores)

    async def catch_up(self, server: int) -> None:
        """`update`, a few members at a time. Call it before reading scores."""
        bank, after = self._core.bank, 0
        while users := await bank.read(server, _next_members, after):
            await bank.write(server, self.update, users)
            after = users[1]

    async def try_to_catch_up(self, server: int) -> None:
        """`catch_up`, for callers to whom old scores are better than an error."""
        with suppress(StorageError):
            await self.catch_up(server)

    async def catch_up_if_near(self, server: int) -> bool:
        """`catch_up` if it is quick, and say so. A larger backlog is cleared in the background, seldom."""
        bank = self._core.bank
        if is_near := await bank.read(server, _is_near):
            await self.catch_up(server)
        elif bank.clock() >= self._cleared_at[server] + BACKLOG_SECONDS:
            self._catch_up_in_background(server)
        return is_near

    def count_movement(self, moved: ChipsMoved) -> None:
        self._movements[moved.server] += 1
        if self._movements[moved.server] == MOST_MOVEMENTS:
            self._catch_up_in_background(moved.server)

    def _catch_up_in_background(self, server: int) -> None:
        self._movements[server], self._cleared_at[server] = 0, int(self._core.bank.clock())
        self._core.tasks.start(self.try_to_catch_up(server))


def _next_members(books: Books, after: int) -> tuple[int, int] | None:
    return scores.next_unscored(books.tx, books.server, after, ROWS_A_STEP)


def _is_near(books: Books) -> bool:
    return not scores.has_more_unscored_than(books.tx, books.server, NEAR_ROWS)
