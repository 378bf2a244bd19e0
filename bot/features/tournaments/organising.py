"""Creating, starting, repeating and cancelling a tournament."""

from operator import attrgetter
from typing import ClassVar, Literal

from bot.bank.admin import THE_DEALER
from bot.bank.books import Books
from bot.bank.stored import Change
from bot.dealer.kinds import SHARED
from bot.features.tournaments import jobs, pool
from bot.features.tournaments.plan import MOST_OPEN, Format, TournamentOptions, buy_in_for, plan_for, plan_of
from bot.place import Place, is_member
from bot.store.queries import postings, standings, tables, tournaments
from bot.store.queries.tournaments import SavedTournament, TournamentPhase
from bot.text import times
from bot.text.messages import Message, msg, msg_in
from bot.text.refusal import Refusal

FEWEST_ENTRANTS = 2


class Organised(Change, frozen=True):
    kind: ClassVar[str] = "tournament"
    how: Literal["create", "start", "cancel", "remove"]
    number: int
    added: int = 0

    def message(self) -> Message:
        match self.how:
            case "create" if self.added:
                return msg_in(
                    "log",
                    "create tournament {number}, adding {added:chips}",
                    number=self.number,
                    added=self.added,
                )
            case "create":
                return msg_in("log", "create tournament {number}", number=self.number)
            case "start":
                return msg_in("log", "start tournament {number} early", number=self.number)
            case "cancel":
                return msg_in("log", "cancel tournament {number}", number=self.number)
            case "remove":
                return msg_in("log", "remove from tournament {number}", number=self.number)


def find(books: Books, number: int) -> SavedTournament:
    if found := tournaments.load(books.tx, books.server, number):
        return found
    raise Refusal("This server has no tournament {number}. `/tournament list` shows them.", number=number)


def period_of(tournament: SavedTournament) -> str:
    """The tournament's period name, under which the hall of fame keeps it."""
    return f"tournament {tournament.number}"


def create(books: Books, admin: int, place: Place, options: TournamentOptions) -> SavedTournament:
    """The caller posts the message. If its id is not saved soon, the `TournamentRunner` posts one."""
    terms = books.terms_at(place)
    SHARED.require_open(terms, place)
    plan = plan_for(options, terms, books.now)
    if len(tournaments.unended(books.tx, books.server)) >= MOST_OPEN:
        raise Refusal(
            "This server has {most} open tournaments, which is the limit. Cancel one, or let one end.",
            most=MOST_OPEN,
        )
    buy_in = buy_in_for(options, terms)
    template = SavedTournament(
        books.server,
        0,
        place.channel,
        place.parent,
        TournamentPhase.OPEN,
        buy_in,
        options.added,
        plan.stored,
        0,
    )
    tournament = open_copy(books, admin, template, plan.first_start)
    jobs.show_soon(books, tournament.number)
    return tournament


def open_the_next(books: Books, tournament: SavedTournament) -> None:
    """Open the next repeat, once, as sign-up closes. Dates missed during an outage are skipped."""
    plan = plan_of(tournament)
    if plan.repeat_days:
        after = max(tournament.starts_at, books.now + times.SOONEST_SECONDS)
        starts_at = times.next_start(plan.first_start, plan.repeat_days, after, books.time_zone)
        jobs.show_now(books, open_copy(books, THE_DEALER, tournament, starts_at).number)


def next_in_series(books: Books, tournament: SavedTournament) -> SavedTournament | None:
    """The repeat that is open for sign-up, if any. A plan has its first start, which tells series apart."""
    series = attrgetter("plan", "channel", "buy_in", "added")
    for each in tournaments.unended(books.tx, books.server):
        if each.phase == TournamentPhase.OPEN and series(each) == series(tournament):
            return each
    return None


def start_early(books: Books, admin: int, number: int | None) -> SavedTournament:
    tournament = find_unended(books, number, [TournamentPhase.OPEN])
    if tournament.phase != TournamentPhase.OPEN:
        raise Refusal("Tournament {number} has started already.", number=tournament.number)
    if tournaments.count_entrants(books.tx, tournament) < FEWEST_ENTRANTS:
        raise Refusal(
            "It takes two entrants to start, so tournament {number} is still open.", number=tournament.number
        )
    books.record(admin, Organised("start", tournament.number))
    return begin(books, tournament, books.now)


def begin(books: Books, tournament: SavedTournament, at: int) -> SavedTournament:
    """Close the sign-up. The `TournamentRunner` then seats the tables."""
    open_the_next(books, tournament)
    plan, entrants = plan_of(tournament), tournaments.entrants(books.tx, tournament)
    if len(entrants) < FEWEST_ENTRANTS:
        return call_off(books, tournament, TournamentPhase.TOO_FEW)
    tournament = tournament._replace(phase=TournamentPhase.PLAYING, starts_at=at)
    if plan.format is Format.RACE:
        tournament = tournament._replace(ends_at=at + plan.window, stage=1)
        tournaments.save_entrants(books.tx, tournament, (each._replace(to_call=1) for each in entrants))
        jobs.show_now(books, tournament.number)
    tournaments.save(books.tx, tournament)
    jobs.run_now(books, tournament.number)
    return tournament


def cancel(books: Books, admin: int, number: int | None, keep_repeating: bool = False) -> SavedTournament:
    tournament = find_unended(books, number, [TournamentPhase.OPEN, TournamentPhase.PLAYING])
    books.record(admin, Organised("cancel", tournament.number))
    if keep_repeating and tournament.phase == TournamentPhase.OPEN:
        open_the_next(books, tournament)
    return call_off(books, tournament, TournamentPhase.CANCELLED)


def lose_channel(books: Books, channel: int) -> None:
    """Cancel tournaments that still need to post in a deleted channel. Others play on by their timeouts."""
    for tournament in tournaments.unended(books.tx, books.server):
        if channel in (tournament.channel, tournament.parent) and _needs_a_post(books, tournament):
            cancel(books, THE_DEALER, tournament.number)


def _needs_a_post(books: Books, tournament: SavedTournament) -> bool:
    live = tables.live_in(books.tx, books.server, tournament.bankroll)
    return tournament.phase == TournamentPhase.OPEN or any(
        not table.owner and not postings.load(books.tx, table.id).message for table in live
    )


def call_off(books: Books, tournament: SavedTournament, why: TournamentPhase) -> SavedTournament:
    """Refund every buy-in, and mark the entrants to be pinged."""
    pool.give_all_back(books, tournament)
    entrants = tournaments.entrants(books.tx, tournament)
    tournaments.save_entrants(
        books.tx, tournament, (each._replace(to_call=1) for each in entrants if is_member(each.user))
    )
    return end(books, tournament, why)


def called_off(number: int) -> Message:
    return msg("Tournament {number} was called off, and every buy-in went back.", number=number)


def end(books: Books, tournament: SavedTournament, phase: TournamentPhase) -> SavedTournament:
    """The pool must have been emptied. The `TournamentRunner` clears the tables."""
    ended = tournament._replace(phase=phase, ends_at=books.now)
    tournaments.save(books.tx, ended)
    standings.end_sitting_out(books.tx, books.server, period_of(tournament))
    jobs.run_now(books, tournament.number)
    jobs.show_now(books, tournament.number)
    return ended


def require_not_ended(tournament: SavedTournament) -> None:
    if tournament.phase == TournamentPhase.OVER:
        raise Refusal("Tournament {number} is over.", number=tournament.number)
    if tournament.has_ended:
        raise Refusal(called_off(tournament.number))


def open_copy(books: Books, admin: int, template: SavedTournament, starts_at: int) -> SavedTournament:
    number = tournaments.next_number(books.tx, books.server)
    tournament = template._replace(
        number=number, starts_at=starts_at, tickets=0, message=0, unposted_at=books.now
    )
    tournaments.save(books.tx, tournament)
    pool.add_prize(books, tournament)
    books.record(admin, Organised("create", number, tournament.added))
    books.schedule(jobs.RunTournament(number), starts_at)
    return tournament


def find_unended(books: Books, number: int | None, phases: list[TournamentPhase]) -> SavedTournament:
    """The tournament with this number or, with none given, the only one in these phases."""
    if number is not None:
        require_not_ended(tournament := find(books, number))
        return tournament
    found = [each for each in tournaments.unended(books.tx, books.server) if each.phase in phases]
    if not found:
        raise Refusal("No tournament is open. `/tournament create` makes one.")
    if len(found) > 1:
        raise Refusal(
            "Give the tournament's `number`: {numbers:or}.", numbers=[each.number for each in found]
        )
    return found[0]
