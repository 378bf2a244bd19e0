"""Joining a tournament, and withdrawing from it."""

from bot.bank.amounts import TooFewChips
from bot.bank.books import Books
from bot.bank.economy import with_way_back
from bot.bank.events import MemberErased
from bot.community.podiums import PRIZE
from bot.messages import msg
from bot.place import Player
from bot.refusal import Refusal
from bot.store import standings, tournaments
from bot.store.standings import BoardKey
from bot.store.tournaments import Entrant, Phase, SavedTournament
from bot.tournaments import pool, work
from bot.tournaments.organising import find, period_of, require_not_ended
from bot.tournaments.plan import MOST_ENTRANTS, Format, plan_of


def join(books: Books, number: int, player: Player) -> None:
    tournament = find(books, number)
    plan = plan_of(tournament)
    require_not_ended(tournament)
    books.admit(player)
    if tournaments.entrant(books.tx, tournament, player.id):
        raise Refusal(msg("You are in tournament {number} already.", number=number))
    if not _takes_entries(books, tournament):
        raise Refusal(msg("It is too late to join tournament {number}.", number=number))
    if standings.is_sitting_out(books.tx, BoardKey(books.server, period_of(tournament), PRIZE), player.id):
        raise Refusal(msg("You have had your one attempt at this race."))
    if tournaments.count_entrants(books.tx, tournament) >= (most := MOST_ENTRANTS[plan.format]):
        raise Refusal(msg("The tournament is full: it takes {most} entrants.", most=most))
    if (balance := books.balance(player.id)) < tournament.buy_in:
        too_few = msg(
            "The buy-in is {buy_in:amount}, and you have {balance:chips}.",
            buy_in=tournament.buy_in,
            balance=balance,
        )
        raise with_way_back(books, player.id, TooFewChips(too_few))
    entrant = Entrant(tournament.tickets + 1, player.id, stack=plan.stack)
    tournaments.save(books.tx, tournament._replace(tickets=entrant.ticket))
    tournaments.save_entrants(books.tx, tournament, [entrant])
    pool.take_buy_in(books, tournament, entrant)
    work.show_soon(books, number)


def withdraw(books: Books, number: int, user: int) -> None:
    tournament = find(books, number)
    require_not_ended(tournament)
    entrant = require_entrant(books, tournament, user)
    if not _takes_entries(books, tournament):
        raise Refusal(msg("It is too late to withdraw from tournament {number}.", number=number))
    if entrant.stage:
        raise Refusal(msg("There is no withdrawing from a race after your first hand."))
    _strike_off(books, tournament, entrant)


def require_entrant(books: Books, tournament: SavedTournament, user: int) -> Entrant:
    if entrant := tournaments.entrant(books.tx, tournament, user):
        return entrant
    if _takes_entries(books, tournament):
        raise Refusal(
            msg("You are not in tournament {number}. Press **Join** to enter.", number=tournament.number)
        )
    raise Refusal(msg("You are not in tournament {number}, but anybody can watch.", number=tournament.number))


def forget(books: Books, _: MemberErased) -> None:
    """Before the start an erased member is struck off. After it they stay, as nobody, and rank last."""
    for tournament in tournaments.unended(books.tx, books.server):
        for entrant in tournaments.entrants(books.tx, tournament):
            if not entrant.user and tournament.phase == Phase.OPEN:
                _strike_off(books, tournament, entrant)
            elif not entrant.user:
                work.show_soon(books, tournament.number)


def _takes_entries(books: Books, tournament: SavedTournament) -> bool:
    if plan_of(tournament).format is Format.RACE and tournament.phase == Phase.PLAYING:
        return books.now < tournament.ends_at
    return tournament.phase == Phase.OPEN


def _strike_off(books: Books, tournament: SavedTournament, entrant: Entrant) -> None:
    pool.refund(books, tournament, entrant)
    tournaments.remove_entrant(books.tx, tournament, entrant.ticket)
    work.show_soon(books, tournament.number)
