"""A member's one attempt at a day's challenge. The last move and the prize are saved in one transaction."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.calendar import Span
from bot.chips import CHIP
from bot.dealer.kinds import SHARED
from bot.engine.round import Move
from bot.features.challenge import days
from bot.features.challenge.days import HandTally
from bot.features.challenge.puzzle import FULL_SCORE, HANDS, Line, Puzzle, lines_of
from bot.features.records import periods
from bot.features.records.badge_events import BadgeEvent
from bot.features.records.badges import record_badge_event
from bot.features.records.boards import CHALLENGE
from bot.place import Place, Player
from bot.store.queries import challenges, scores, standings
from bot.store.queries.challenges import SavedAttempt
from bot.store.queries.ledger import Account
from bot.store.queries.standings import BoardKey
from bot.text.refusal import Refusal

DAYS_FOR_A_BADGE = 7


class Attempt(NamedTuple):
    saved: SavedAttempt
    puzzles: list[Puzzle]
    over: list[Line]  # the moves of each hand that is over
    line: Line  # the moves of the hand in play

    @property
    def day(self) -> int:
        return self.saved.day

    @property
    def is_finished(self) -> bool:
        return len(self.over) == HANDS

    @property
    def score(self) -> int:
        return sum(map(Puzzle.points, self.puzzles, self.over))

    @property
    def grid(self) -> str:
        return "".join(map(Puzzle.square, self.puzzles, self.over))


class DayStanding(NamedTuple):
    """A finished attempt among the others of its day."""

    rank: int  # 0 once the day is over
    players: int
    hands: list[HandTally]
    next_at: int


def begin(books: Books, player: Player, puzzles: list[Puzzle] | None = None) -> Attempt | None:
    """Begin or resume today's attempt. If the day has no puzzles yet, use these, or else return None."""
    _admit(books, player)
    today = periods.under_way(books, Span.DAY)
    day, board = today.first_day, BoardKey(books.server, today.period, CHALLENGE.key)
    if standings.is_sitting_out(books.tx, board, player.id):
        raise Refusal(
            "You have had today's attempt. The next challenge is ready {at:when}.", at=today.ends_at
        )
    if challenges.load(books.tx, books.server, day) is None:
        if puzzles is None:
            return None
        days.save_today(books, puzzles)
    if challenges.load_attempt(books.tx, books.server, player.id, day) is None:
        challenges.save_attempt(books.tx, books.server, SavedAttempt(player.id, day))
    return load(books, player.id, day)


def load(books: Books, user: int, day: int) -> Attempt:
    if (saved := challenges.load_attempt(books.tx, books.server, user, day)) is None:
        raise days.gone()
    return _replayed(saved, days.puzzles_of(books, day))


def resume(books: Books, player: Player, day: int) -> Attempt:
    _admit(books, player)
    return load(books, player.id, day)


def play(books: Books, player: Player, day: int, hand: int, turn: int, move: Move) -> Attempt:
    """`hand` and `turn` name the decision that the player saw, so a second tap changes nothing."""
    attempt = resume(books, player, day)
    is_current = not attempt.is_finished and (hand, turn) == (len(attempt.over), len(attempt.line))
    if not is_current or move not in attempt.puzzles[hand].choices(attempt.line):
        return attempt
    attempt = _replayed(
        attempt.saved._replace(moves=f"{attempt.saved.moves} {move}".strip()), attempt.puzzles
    )
    saved = _finish(books, attempt) if attempt.is_finished else attempt.saved
    attempt = attempt._replace(saved=saved._replace(grid=attempt.grid))
    challenges.save_attempt(books.tx, books.server, attempt.saved)
    return attempt


def prize(daily: int, score: int) -> int:
    return daily + daily * score // FULL_SCORE // CHIP * CHIP


def standing(books: Books, attempt: Attempt) -> DayStanding:
    today = periods.under_way(books, Span.DAY)
    board = BoardKey(books.server, today.period, CHALLENGE.key)
    own = standings.score_of(books.tx, board, attempt.saved.user) if today.first_day == attempt.day else None
    rank = standings.rank(books.tx, board, own) if own else 0
    return DayStanding(
        rank, standings.size(books.tx, board), days.hand_records(books, attempt.day), today.ends_at
    )


def claim_share(books: Books, player: Player, day: int, place: Place) -> Attempt:
    """This is saved before the post is sent, so that a double tap cannot post twice."""
    attempt = resume(books, player, day)
    SHARED.require_open(books.terms_at(place), place)
    if not attempt.is_finished:
        raise days.gone()
    if attempt.saved.shared:
        raise Refusal("You have shared this result already.")
    challenges.save_attempt(books.tx, books.server, attempt.saved._replace(shared=1))
    return attempt


def _admit(books: Books, player: Player) -> None:
    if not books.terms.economy.challenge:
        raise Refusal("The challenge is turned off.")
    books.admit(player)


def _replayed(saved: SavedAttempt, puzzles: list[Puzzle]) -> Attempt:
    return Attempt(saved, puzzles, *lines_of(puzzles, [Move(each) for each in saved.moves.split()]))


def _finish(books: Books, attempt: Attempt) -> SavedAttempt:
    """An attempt that ends after midnight is paid and keeps a streak, but has no rank: answers are out."""
    user, day, score = attempt.saved.user, attempt.day, attempt.score
    paid = prize(books.terms.economy.daily, score)
    books.season_bankroll.pay_out(f"challenge:{day}:{user}", "challenge", user, Account.TREASURY, paid)
    before = challenges.load_attempt(books.tx, books.server, user, day - 1)
    streak = before.streak + 1 if before else 1
    if streak >= DAYS_FOR_A_BADGE:
        record_badge_event(books, user, BadgeEvent.CHALLENGE_STREAK)
    if day == days.today(books):
        counted_in = (periods.open_today(books).period, *periods.for_a_round(books))
        keys = [scores.Key(user, period, CHALLENGE.key) for period in counted_in]
        scores.add_points(books.tx, books.server, keys, score)
        days.count_in_streak(books, day)
        if score == FULL_SCORE:
            record_badge_event(books, user, BadgeEvent.PERFECT_CHALLENGE)
    return attempt.saved._replace(streak=streak, paid=paid)
