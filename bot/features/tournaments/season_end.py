"""Open tournaments at a season's end. No member's chips carry over unless wallets are kept."""

from bot.bank.admin import THE_DEALER
from bot.bank.books import Books
from bot.bank.events import SeasonClosing, SeasonOver
from bot.features.tournaments import jobs, organising, pool
from bot.store.queries import tournaments
from bot.store.queries.tournaments import TournamentPhase


def return_buy_ins(books: Books, closing: SeasonClosing) -> None:
    """In the order of their numbers, which those that open again then keep."""
    for tournament in sorted(tournaments.unended(books.tx, books.server), key=lambda each: each.number):
        if closing.keep_wallets:
            pool.refund_for_season_end(books, tournament)
        elif tournament.buy_in and tournaments.count_entrants(books.tx, tournament):
            organising.cancel(books, THE_DEALER, tournament.number)
            if tournament.phase == TournamentPhase.OPEN:
                again = organising.open_copy(books, THE_DEALER, tournament, tournament.starts_at)
                jobs.show_now(books, again.number)


def carry_pools(books: Books, over: SeasonOver) -> None:
    for tournament in tournaments.unended(books.tx, books.server):
        pool.carry_over(books, tournament, over)
