"""Entering a finished round in its players' history and running totals."""

from bot.bank.books import Books
from bot.dealer.events import RoundSettled
from bot.engine.payouts import Outcome, Result
from bot.features.records import periods
from bot.store.queries import history, standings
from bot.store.queries.standings import Tally


def enter_round(books: Books, settled: RoundSettled) -> None:
    if settled.bankroll != books.season:
        return  # Only a season's chips count toward a member's record.
    tx, server, season = books.tx, books.server, books.season
    under_way = periods.for_a_round(books)
    for user, box, staked, result, balance in settled.settlements:
        standings.add_round(tx, server, user, under_way, _tally(staked, result))
        history.add_play(tx, server, user, season, settled.shoe, box, result.net, balance)


def _tally(staked: int, result: Result) -> Tally:
    blackjacks, pushes = result.outcomes.count(Outcome.BLACKJACK), result.outcomes.count(Outcome.PUSH)
    wins = blackjacks + result.outcomes.count(Outcome.WIN) + result.outcomes.count(Outcome.CHARLIE)
    return Tally(wins, pushes, len(result.outcomes) - wins - pushes, blackjacks, staked, result.net)
