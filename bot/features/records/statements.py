"""A member's ledger as an admin reads it: each movement, the wallet after it, and the rounds between.

Neither the running balance nor a round's number is stored in the ledger. Both come from walking back from
the present: each movement is undone in turn, and each stake that was settled is the round before the last.
"""

from typing import NamedTuple

from bot.bank.bankrolls import Holding
from bot.bank.books import Books
from bot.store.queries import history, ledger, standings
from bot.store.queries.history import Play
from bot.store.queries.ledger import Account, Entry


class Movement(NamedTuple):
    entry: Entry
    channel: int
    change: int
    wallet: int  # after the movement
    rounds: list[Play]  # the round that it paid out, and any that were lost before the next movement


class Statement(NamedTuple):
    season: int
    holding: Holding
    movements: list[Movement]  # newest first
    more: bool


def statement(books: Books, user: int, offset: int, limit: int) -> Statement:
    whose = books.tx, books.server, user
    wallets = ledger.wallets_of(*whose)
    rounds_left = {
        season: standings.totals(*whose, str(season)).rounds for season in wallets
    }  # still to pass
    movements: list[Movement] = []
    lost: list[Play] = []
    passed = 0

    def next_round(season: int) -> list[Play]:
        play = history.play(*whose, season, rounds_left[season]) if passed >= offset else None
        rounds_left[season] -= 1
        return [play] if play else []

    paid_out = False
    for entry, channel in ledger.newest_entries(*whose):
        season = entry.bankroll
        if entry.kind == "settle":
            # A payout comes straight after its settlement, so that round has been counted already.
            lost += [] if paid_out else next_round(season)
            paid_out = False
            continue
        if len(movements) == limit:
            return Statement(books.season, books.holding(user), movements, more=True)
        paid_out = entry.kind == "payout"
        rounds, lost = lost + next_round(season) if paid_out else lost, []
        change = entry.amount if entry.target == Account.WALLET else -entry.amount
        if passed >= offset:
            movements.append(Movement(entry, channel, change, wallets[season], rounds))
        wallets[season] -= change
        passed += 1
    return Statement(books.season, books.holding(user), movements, more=False)
