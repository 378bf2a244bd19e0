"""Entering a finished round in its players' history and running totals."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.events import Event, Listeners, SeasonOver
from bot.engine.payouts import Outcome, Result
from bot.features.records import periods
from bot.store.queries import history, standings
from bot.store.queries.standings import Tally


class Settlement(NamedTuple):
    """One player's part in a finished round."""

    user: int
    box: int
    staked: int
    result: Result
    balance: int  # all the player's chips after the payout, with any that are on another bet


class RoundSettled(Event, frozen=True):
    table_id: int
    bankroll: int
    shoe: int  # of which it is the newest round
    settlements: tuple[Settlement, ...]


def keep_records(listeners: Listeners) -> None:
    listeners.during(RoundSettled, _enter_round)
    listeners.during(SeasonOver, periods.end_with_the_season)


def _enter_round(books: Books, settled: RoundSettled) -> None:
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
