"""Joining a tournament, and every way of leaving it: by choice, a break, a ban, a deletion or staff."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.economy import with_bailout_offer
from bot.bank.events import MemberBarred, MemberErased
from bot.features.community.podiums import PRIZE
from bot.features.tournaments import jobs, pool, ranking
from bot.features.tournaments.organising import Organised, find, find_unended, period_of, require_not_ended
from bot.features.tournaments.plan import MOST_ENTRANTS, Format, plan_of
from bot.place import Player, is_member
from bot.store.queries import standings, tournaments
from bot.store.queries.standings import BoardKey
from bot.store.queries.tournaments import Entrant, SavedTournament, TournamentPhase
from bot.text.amounts import TooFewChips
from bot.text.messages import msg
from bot.text.refusal import Refusal


class Entries(NamedTuple):
    """What a break or a deletion would do to a member's entries, by tournament number."""

    withdrawn: list[int]
    forfeited: list[int]


def join(books: Books, number: int, player: Player) -> None:
    tournament = find(books, number)
    plan = plan_of(tournament)
    require_not_ended(tournament)
    books.admit(player)
    if tournaments.entrant(books.tx, tournament, player.id):
        raise Refusal("You are in tournament {number} already.", number=number)
    if not _takes_entries(books, tournament):
        raise Refusal("It is too late to join tournament {number}.", number=number)
    if standings.is_sitting_out(books.tx, _prize_board(tournament), player.id):
        raise Refusal("You are out of tournament {number}, and have only one attempt.", number=number)
    if tournaments.count_entrants(books.tx, tournament) >= (most := MOST_ENTRANTS[plan.format]):
        raise Refusal("The tournament is full: it takes {most} entrants.", most=most)
    if (balance := books.balance(player.id)) < tournament.buy_in:
        too_few = msg(
            "The buy-in is {buy_in:amount}, and you have {balance:chips}.",
            buy_in=tournament.buy_in,
            balance=balance,
        )
        raise with_bailout_offer(books, player.id, TooFewChips(too_few))
    entrant = Entrant(tournament.tickets + 1, player.id, stack=plan.stack)
    tournaments.save(books.tx, tournament._replace(tickets=entrant.ticket))
    tournaments.save_entrants(books.tx, tournament, [entrant])
    pool.take_buy_in(books, tournament, entrant)
    jobs.show_soon(books, number)


def withdraw(books: Books, number: int, user: int) -> None:
    tournament = find(books, number)
    require_not_ended(tournament)
    entrant = require_entrant(books, tournament, user)
    if not _takes_entries(books, tournament):
        raise Refusal("It is too late to withdraw from tournament {number}.", number=number)
    if entrant.stage:
        raise Refusal("There is no withdrawing from a race after your first hand.")
    _refund_and_remove(books, tournament, entrant)


def require_entrant(books: Books, tournament: SavedTournament, user: int) -> Entrant:
    if entrant := tournaments.entrant(books.tx, tournament, user):
        return entrant
    if _takes_entries(books, tournament):
        raise Refusal(
            "You are not in tournament {number}. Press **Join** to enter.", number=tournament.number
        )
    raise Refusal("You are not in tournament {number}, but anybody can watch.", number=tournament.number)


def require_not_disqualified(tournament: SavedTournament, entrant: Entrant) -> None:
    if entrant.out_at == ranking.DISQUALIFIED:
        raise Refusal("You were removed from tournament {number}.", number=tournament.number)


def entries_of(books: Books, user: int) -> list[tuple[SavedTournament, Entrant]]:
    """The member's entries in tournaments that have not ended, less any disqualified ones."""
    return [
        (tournament, entrant)
        for tournament in tournaments.unended(books.tx, books.server)
        if (entrant := tournaments.entrant(books.tx, tournament, user))
        and entrant.out_at != ranking.DISQUALIFIED
    ]


def at_stake(books: Books, user: int, *, keeps_results: bool) -> Entries:
    """With `keeps_results`, as for a break, an entry with no hands left to play is not forfeited."""
    entries = Entries([], [])
    for tournament, entrant in entries_of(books, user):
        if _can_withdraw(books, tournament, entrant):
            entries.withdrawn.append(tournament.number)
        elif not keeps_results or _has_hands_left(tournament, entrant):
            entries.forfeited.append(tournament.number)
    return entries


def remove(books: Books, admin: int, number: int | None, player: Player) -> tuple[int, bool]:
    """Remove an entrant for good. Returns the tournament's number, and whether the buy-in was refunded."""
    tournament = find_unended(books, number, [TournamentPhase.OPEN, TournamentPhase.PLAYING])
    entrant = tournaments.entrant(books.tx, tournament, player.id)
    if entrant is None or entrant.out_at == ranking.DISQUALIFIED:
        raise Refusal(
            "{member:name} is not in tournament {number}.", member=player.name, number=tournament.number
        )
    books.record(admin, Organised("remove", tournament.number), player.id)
    if refunded := _can_withdraw(books, tournament, entrant):
        _refund_and_remove(books, tournament, entrant)
        standings.sit_out(books.tx, player.id, [_prize_board(tournament)])
    else:
        disqualify(books, tournament, entrant)
    return tournament.number, refunded


def bar(books: Books, barred: MemberBarred) -> None:
    """A ban or a break withdraws the member while that is possible. After that, a ban disqualifies them."""
    for tournament, entrant in entries_of(books, barred.user):
        if _can_withdraw(books, tournament, entrant):
            _refund_and_remove(books, tournament, entrant)
        elif books.member(barred.user).banned:
            disqualify(books, tournament, entrant)
        else:
            jobs.run_now(books, tournament.number)  # A table that is not posted yet must not ping them.


def forget(books: Books, _: MemberErased) -> None:
    """Withdraw an erased member if that is still possible. Otherwise they stay, nameless, and rank last."""
    for tournament in tournaments.unended(books.tx, books.server):
        for entrant in tournaments.entrants(books.tx, tournament):
            if not is_member(entrant.user) and _can_withdraw(books, tournament, entrant):
                _refund_and_remove(books, tournament, entrant)
            elif not is_member(entrant.user):
                jobs.run_now(books, tournament.number)
                jobs.show_soon(books, tournament.number)


def disqualify(books: Books, tournament: SavedTournament, entrant: Entrant) -> None:
    """The buy-in stays in the pool. The `TournamentRunner` updates the entrant's table."""
    tournaments.save_entrants(books.tx, tournament, [entrant._replace(out_at=ranking.DISQUALIFIED)])
    jobs.run_now(books, tournament.number)
    jobs.show_soon(books, tournament.number)


def _prize_board(tournament: SavedTournament) -> BoardKey:
    return BoardKey(tournament.server, period_of(tournament), PRIZE)


def _can_withdraw(books: Books, tournament: SavedTournament, entrant: Entrant) -> bool:
    return _takes_entries(books, tournament) and not entrant.stage


def _has_hands_left(tournament: SavedTournament, entrant: Entrant) -> bool:
    plan = plan_of(tournament)
    if plan.format is Format.RACE:
        return not entrant.out_at and entrant.hands < plan.hands
    return entrant.stage == tournament.stage and entrant.table_place <= ranking.GO_ON


def _takes_entries(books: Books, tournament: SavedTournament) -> bool:
    if plan_of(tournament).format is Format.RACE and tournament.phase == TournamentPhase.PLAYING:
        return books.now < tournament.ends_at
    return tournament.phase == TournamentPhase.OPEN


def _refund_and_remove(books: Books, tournament: SavedTournament, entrant: Entrant) -> None:
    pool.refund(books, tournament, entrant)
    tournaments.remove_entrant(books.tx, tournament, entrant.ticket)
    jobs.show_soon(books, tournament.number)
