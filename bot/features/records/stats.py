"""One member's own record: totals, results and past rounds."""

from typing import NamedTuple

from bot.bank.bankrolls import Holding
from bot.bank.books import Books
from bot.engine.shoe import Shoe
from bot.place import Player
from bot.store.queries import felts, history, shoes, standings
from bot.store.queries.history import Play
from bot.store.queries.standings import Totals
from bot.text.refusal import Refusal

CHART_POINTS = 100


class Stats(NamedTuple):
    season: int
    totals: Totals
    holding: Holding
    results: list[tuple[int, int]]  # (round, the result from play by then), from round 0
    tournament_hands: int  # in all seasons; no other figure counts them
    felt: str = ""

    @property
    def not_from_play(self) -> int:
        """Starting chips, dailies, bailouts, gifts, grants and imports, less what was given or taken away."""
        return self.holding.total - self.totals.net


def stats(books: Books, user: int) -> Stats:
    """The results are a sample, which always has the last round, the peak and the low in it."""
    whose = books.tx, books.server, user
    totals, extremes = standings.totals(*whose, str(books.season)), standings.extremes(*whose, books.season)
    results = []
    if totals.rounds:
        evenly = (totals.rounds * step // CHART_POINTS for step in range(CHART_POINTS + 1))
        numbers = [*evenly, extremes.peak_round, extremes.low_round]
        results = [(0, 0), *history.results_after(*whose, books.season, numbers)]
    return Stats(
        books.season,
        totals,
        books.holding(user),
        results,
        history.count_tournament_hands(*whose),
        felts.in_use(*whose),
    )


class Rounds(NamedTuple):
    season: int  # the current season
    plays: list[Play]


def past_rounds(books: Books, user: int, offset: int, limit: int) -> Rounds:
    """A page of rounds from any season or tournament, newest first."""
    plays = history.newest_of_any_bankroll(books.tx, books.server, user, offset, limit)
    return Rounds(books.season, plays)


def costliest_rounds(books: Books, user: int, offset: int, limit: int) -> Rounds:
    """A page of this season's rounds, by what their mistakes and timeouts cost."""
    plays = history.costliest_plays(books.tx, books.server, user, books.season, offset, limit)
    return Rounds(books.season, plays)


def past_round(books: Books, user: int, season: int, number: int) -> Play:
    """Season 0 is the current one."""
    play = history.play(books.tx, books.server, user, season or books.season, number)
    if play is None and season < 0:
        raise Refusal("That hand is no longer on record.")
    if play is None:
        raise Refusal(
            "There is no round {number} on record for {user:member} in season {season}.",
            number=number,
            user=user,
            season=season or books.season,
        )
    return play


def players_of(books: Books, play: Play) -> dict[int, Player]:
    return history.players_of(books.tx, play)


def shoe_of(books: Books, play: Play) -> Shoe | None:
    """It may still be in play, so it is only for the coach."""
    return shoes.shuffled(books.tx, {play.shoe}).get(play.shoe)
