"""A finished day's results, which are announced, and its answers."""

from typing import ClassVar, NamedTuple

from bot.bank.books import DAY_SECONDS, Books
from bot.features.challenge import attempts, days
from bot.features.challenge.days import HandTally
from bot.features.challenge.puzzle import Puzzle
from bot.features.community.news import News, announce
from bot.features.records.boards import CHALLENGE
from bot.features.records.periods import DayOver
from bot.place import Player
from bot.store.queries import challenges, standings
from bot.store.queries.standings import BoardKey

BEST_PLAYERS = 5


class Finisher(NamedTuple):
    player: Player
    score: int
    grid: str  # empty for a member who has deleted their data


class Results(NamedTuple):
    day: int
    best: list[Finisher]
    puzzles: list[Puzzle]
    hardest: int
    record: HandTally  # of the hardest hand
    streak: int  # the server's


class ChallengeOver(News, frozen=True):
    kind: ClassVar[str] = "challenge"
    fresh_seconds: ClassVar[int] = DAY_SECONDS
    day: int
    period: str

    def still_holds(self, books: Books) -> bool:
        was_played = standings.size(books.tx, self._board(books)) > 0
        return was_played and books.terms.economy.challenge and days.today(books) == self.day + 1

    def look_up(self, books: Books) -> Results:
        best = []
        for each in standings.page(books.tx, self._board(books), 0, BEST_PLAYERS):
            attempt = challenges.load_attempt(books.tx, books.server, each.user, self.day)
            best.append(
                Finisher(Player(each.user, each.name or ""), each.score, attempt.grid if attempt else "")
            )
        records, saved = days.hand_records(books, self.day), challenges.load(books.tx, books.server, self.day)
        hand = days.hardest(records)
        return Results(
            self.day,
            best,
            days.puzzles_of(books, self.day),
            hand,
            records[hand],
            saved.streak if saved else 0,
        )

    def _board(self, books: Books) -> BoardKey:
        return BoardKey(books.server, self.period, CHALLENGE.key)


def announce_results(books: Books, over: DayOver) -> None:
    news = ChallengeOver(over.day.first_day, over.day.period)
    if news.still_holds(books):
        announce(books, f"challenge:{news.day}", news)


def answers(books: Books, user: int, day: int) -> tuple[list[Puzzle], str]:
    """The day's puzzles and the member's own grid. Until the day is over, they must have finished."""
    if day >= days.today(books) and not attempts.load(books, user, day).is_finished:
        raise days.gone()
    attempt = challenges.load_attempt(books.tx, books.server, user, day)
    return days.puzzles_of(books, day), attempt.grid if attempt else ""
