"""One member's own record: totals, bankroll and past rounds."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.messages import msg
from bot.refusal import Refusal
from bot.store import history, standings
from bot.store.history import Play
from bot.store.standings import Totals

CHART_POINTS = 100
HEAVIEST_SPOT = 12


class Stats(NamedTuple):
    season: int
    totals: Totals
    balance: int
    bankroll: list[tuple[int, int]]  # (round, balance after it), from round 0


def stats(books: Books, user: int) -> Stats:
    totals = standings.totals(books.tx, books.server, user, str(books.season))
    last = totals.rounds
    numbers = sorted({1 + (last - 1) * step // CHART_POINTS for step in range(CHART_POINTS + 1)})
    sampled = history.balances_after(books.tx, books.server, user, books.season, numbers)
    bankroll = [(0, max(balance - net, 0)) for _, balance, net in sampled[:1]]
    bankroll += [(number, balance) for number, balance, _ in sampled]
    return Stats(books.season, totals, books.balance(user), bankroll)


def past_rounds(books: Books, user: int, offset: int, limit: int) -> tuple[int, list[Play]]:
    """This season's number, and a page of rounds from any season."""
    return books.season, history.newest_plays(books.tx, books.server, user, offset, limit)


def past_round(books: Books, user: int, season: int, number: int) -> Play:
    play = history.play(books.tx, books.server, user, season, number)
    if play is None:
        raise Refusal(msg("That round is no longer in your history."))
    return play


def weak_spots(books: Books, user: int) -> dict[str, int]:
    return history.weak_spots(books.tx, books.server, user)


def note_answer(books: Books, user: int, spot: str, *, right: bool) -> None:
    """It takes three right answers to make up for a wrong one."""
    history.weigh_spot(books.tx, books.server, user, spot, -1 if right else 3, HEAVIEST_SPOT)
