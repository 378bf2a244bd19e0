"""Who won a finished week, month, season or tournament, and the hall of fame that keeps them."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.calendar import Span
from bot.features.leaderboard import Leaderboard
from bot.features.records.boards import CHALLENGE, CHIPS, PROFIT, SKILL
from bot.features.records.periods import SEASON
from bot.place import ERASED_PLAYER, is_member
from bot.store.queries import periods, standings
from bot.store.queries.periods import Honour, SavedPeriod
from bot.store.queries.standings import BoardKey

PLACES = 3
TOURNAMENT, PRIZE = "tournament", "prize"  # stored in place of a span and of a leaderboard's key
MOST_ON_A_BOARD = 10  # Members who tie share a rank, and a new season begins with everybody level.
_FOR_SKILL = (CHALLENGE.key, SKILL.key)


class Podium(NamedTuple):
    period: SavedPeriod
    honours: list[Honour]

    @property
    def places(self) -> list[Honour]:
        return [each for each in self.honours if each.board not in _FOR_SKILL]

    @property
    def most_skilful(self) -> list[Honour]:
        return [each for each in self.honours if each.board in _FOR_SKILL]

    @property
    def winners(self) -> list[Honour]:
        return [each for each in self.places if each.rank == 1]


def current_podium(books: Books, period: SavedPeriod) -> Podium:
    if period.span == Span.DAY:
        return Podium(period, leaders(books, period, CHALLENGE, PLACES))
    if period.span != SEASON and period.cut:
        return Podium(period, [])  # A period that was cut short has no champion.
    # Where wallets are kept, the chips board would crown the same member for ever.
    by_chips = period.span == SEASON and not period.kept_wallets
    places = leaders(books, period, CHIPS if by_chips else PROFIT, PLACES)
    # Anybody who knows the chart ties on the skill board, so it is used only if nobody played the challenge.
    sharpest = leaders(books, period, CHALLENGE, 1) or leaders(books, period, SKILL, 1)
    return Podium(period, places + sharpest)


def leaders(books: Books, period: SavedPeriod, board: Leaderboard, lowest_rank: int) -> list[Honour]:
    """The top ranks among members who made a profit, so that dailies or the smallest loss win no medal."""
    key = BoardKey(books.server, period.period, board.key)
    if board is CHIPS:
        scores = standings.best_in_profit(books.tx, key, MOST_ON_A_BOARD)
    else:
        scores = [each for each in standings.page(books.tx, key, 0, MOST_ON_A_BOARD) if each.score > 0]
    ranked = [
        Honour(
            board.key,
            1 + sum(other.score > each.score for other in scores),
            each.user if is_member(each.user) else ERASED_PLAYER.id,
            each.name or "",
            each.score,
        )
        for each in scores
    ]
    return [each for each in ranked if each.rank <= lowest_rank]


def frozen(books: Books, period: str) -> Podium | None:
    saved = periods.load(books.tx, books.server, period)
    return Podium(saved, periods.honours(books.tx, books.server, period)) if saved else None


def hall_of_fame(books: Books, span: Span | str, offset: int, limit: int) -> list[Podium]:
    """A page of past podiums, newest first."""
    return [
        Podium(each, periods.honours(books.tx, books.server, each.period))
        for each in periods.honoured(books.tx, books.server, span, offset, limit)
    ]
