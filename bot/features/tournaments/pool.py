"""Every movement of the season's chips into and out of a tournament's pool.

Every key names the tournament and the ticket, so the ledger itself refuses a second payment.
"""

from bot.bank.bankrolls import Bankroll
from bot.bank.books import Books
from bot.bank.events import SeasonOver
from bot.place import is_member
from bot.store.queries import tournaments
from bot.store.queries.ledger import Account
from bot.store.queries.tournaments import Entrant, SavedTournament


def size(tournament: SavedTournament, entrants: int) -> int:
    return tournament.added + tournament.buy_in * entrants


def add_prize(books: Books, tournament: SavedTournament) -> None:
    _move(books.season_bankroll, tournament, "added prize", Account.TREASURY, Account.POOL, tournament.added)


def take_buy_in(books: Books, tournament: SavedTournament, entrant: Entrant, *, again: bool = False) -> None:
    key = _key("buy-in", tournament, entrant.ticket)
    books.season_bankroll.move(
        f"{key}:{books.season}" if again else key,
        "buy-in",
        entrant.user,
        Account.WALLET,
        Account.POOL,
        tournament.buy_in,
        table_id=tournament.bankroll,
    )


def refund(books: Books, tournament: SavedTournament, entrant: Entrant) -> None:
    _pay(books, tournament, entrant, "buy-in refund", tournament.buy_in)


def pay_prize(books: Books, tournament: SavedTournament, entrant: Entrant) -> None:
    _pay(books, tournament, entrant, "prize", entrant.prize)


def give_all_back(books: Books, tournament: SavedTournament) -> None:
    for entrant in tournaments.entrants(books.tx, tournament):
        refund(books, tournament, entrant)
    _move(
        books.season_bankroll, tournament, "prize not won", Account.POOL, Account.TREASURY, tournament.added
    )


def refund_for_season_end(books: Books, tournament: SavedTournament) -> None:
    """Return the buy-ins as a season that keeps its wallets ends, so that its final standings count them."""
    for entrant in _members_in(books, tournament):
        key = f"{_key('buy-in out', tournament, entrant.ticket)}:{books.season}"
        books.season_bankroll.pay_out(
            key, "buy-in refund", entrant.user, Account.POOL, tournament.buy_in, table_id=tournament.bankroll
        )


def carry_over(books: Books, tournament: SavedTournament, over: SeasonOver) -> None:
    """Fill the new season's pool. Refunded members pay again, and the treasury carries the rest across."""
    lent = _members_in(books, tournament) if over.keep_wallets else []
    for entrant in lent:
        take_buy_in(books, tournament, entrant, again=True)
    amount = size(tournament, tournaments.count_entrants(books.tx, tournament) - len(lent))
    _move(books.bankroll(over.season), tournament, "pool out", Account.POOL, Account.TREASURY, amount)
    _move(books.season_bankroll, tournament, "pool in", Account.TREASURY, Account.POOL, amount)


def _members_in(books: Books, tournament: SavedTournament) -> list[Entrant]:
    """The entrants who paid a buy-in and have not been erased."""
    entrants = tournaments.entrants(books.tx, tournament) if tournament.buy_in else []
    return [each for each in entrants if is_member(each.user)]


def _pay(books: Books, tournament: SavedTournament, entrant: Entrant, kind: str, amount: int) -> None:
    """Pay an entrant from the pool. An erased member's share goes to the treasury, as their wallet did."""
    key, season, table_id = _key(kind, tournament, entrant.ticket), books.season_bankroll, tournament.bankroll
    if not is_member(entrant.user):
        season.move(key, kind, 0, Account.POOL, Account.TREASURY, amount, table_id=table_id)
    elif amount:
        season.pay_out(key, kind, entrant.user, Account.POOL, amount, table_id=table_id)


def _move(
    bankroll: Bankroll, tournament: SavedTournament, kind: str, source: Account, target: Account, amount: int
) -> None:
    key = _key(kind, tournament, bankroll.id)
    bankroll.move(key, kind, 0, source, target, amount, table_id=tournament.bankroll)


def _key(kind: str, tournament: SavedTournament, which: int) -> str:
    return f"{kind}:{tournament.number}:{which}"
