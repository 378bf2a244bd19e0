"""The public view of a tournament. A race's stacks are left out until it closes."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.dealer.step import TableRef
from bot.features.tournaments import heats, pool, races, ranking, stages
from bot.features.tournaments.entering import require_entrant, require_not_disqualified
from bot.features.tournaments.organising import find, require_not_ended
from bot.features.tournaments.plan import Format, Plan, plan_of
from bot.place import Player
from bot.store.queries import postings, tournaments
from bot.store.queries.postings import Posted
from bot.store.queries.tournaments import Entrant, SavedTournament, TournamentPhase
from bot.text.refusal import Refusal


class AtTable(NamedTuple):
    number: int
    entrants: list[Entrant]  # best first
    posted: Posted

    @property
    def has_finished(self) -> bool:
        return bool(self.entrants[0].table_place)

    @property
    def hands(self) -> int:
        return max(each.hands for each in self.entrants)


class TournamentView(NamedTuple):
    tournament: SavedTournament
    plan: Plan
    entrants: list[Entrant]  # by place once it is over, and until then in order of joining
    finished: list[Player]  # those who have finished a race
    tables: list[AtTable]  # the tables of the current stage
    time_zone: str

    @property
    def key(self) -> str:
        """The key of its post. A post that replaces a deleted message gets a new key."""
        return f"tournament {self.tournament.number} at {self.tournament.unposted_at}"

    @property
    def pool(self) -> int:
        return pool.size(self.tournament, len(self.entrants))

    @property
    def prizes(self) -> list[int]:
        return ranking.prizes(self.pool, len(self.entrants))


class TournamentSummary(NamedTuple):
    """A tournament in a list."""

    tournament: SavedTournament
    entrants: int
    winners: list[Player]


def load(books: Books, number: int) -> TournamentView:
    tournament = find(books, number)
    plan, entrants = plan_of(tournament), tournaments.entrants(books.tx, tournament)
    finished, at_tables = [], []
    if tournament.phase == TournamentPhase.OVER:
        entrants.sort(key=lambda each: each.place)
    elif plan.format is Format.RACE:
        finished = [each.player for each in entrants if races.has_finished(each, plan)]
        entrants = [Entrant(each.ticket, each.user, name=each.name) for each in entrants]
    elif tournament.phase == TournamentPhase.PLAYING and tournament.stage:
        for number, table in enumerate(stages.at_the_tables(entrants, tournament.stage), 1):
            ref = heats.ref_for(tournament, tournament.stage, number)
            at_tables.append(AtTable(number, table, postings.load(books.tx, ref.id)))
    return TournamentView(tournament, plan, entrants, finished, at_tables, books.time_zone)


def coming(books: Books) -> list[TournamentSummary]:
    """The tournaments that are open or being played."""
    return [_line(books, each) for each in tournaments.unended(books.tx, books.server)]


def past(books: Books, offset: int, limit: int) -> list[TournamentSummary]:
    return [_line(books, each) for each in tournaments.ended(books.tx, books.server, offset, limit)]


def table_for(books: Books, number: int, user: int) -> TableRef:
    """The table where the member plays now. In a race, this opens it."""
    tournament = find(books, number)
    require_not_ended(tournament)
    entrant = require_entrant(books, tournament, user)
    require_not_disqualified(tournament, entrant)
    if not tournament.stage:
        raise Refusal("Play begins {at:when}, and you will be pinged.", at=tournament.starts_at)
    if plan_of(tournament).format is Format.RACE:
        return races.own_table(books, tournament, entrant)
    if entrant.stage < tournament.stage or (entrant.table_place and not _goes_on(books, tournament, entrant)):
        raise Refusal("You did not go on from your table, but anybody can watch the others.")
    if entrant.table_place:
        raise Refusal("You are through. The next tables are drawn once all of this stage's have finished.")
    return heats.ref_for(tournament, entrant.stage, entrant.table_number)


def _goes_on(books: Books, tournament: SavedTournament, entrant: Entrant) -> bool:
    at_tables = stages.at_the_tables(tournaments.entrants(books.tx, tournament), tournament.stage)
    return entrant in stages.going_on(at_tables)


def _line(books: Books, tournament: SavedTournament) -> TournamentSummary:
    winners = [each.player for each in tournaments.winners(books.tx, tournament)]
    return TournamentSummary(tournament, tournaments.count_entrants(books.tx, tournament), winners)
