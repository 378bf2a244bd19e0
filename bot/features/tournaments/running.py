"""Advancing a tournament. Each step is one transaction, which reads what is due from the books."""

from collections.abc import Set
from typing import ClassVar, NamedTuple

from bot.bank.books import Books
from bot.dealer.kinds import ref_of
from bot.dealer.step import TableRef
from bot.features.community.news import News, announce
from bot.features.community.podiums import MOST_ON_A_BOARD, PLACES, PRIZE, TOURNAMENT
from bot.features.records.badge_events import BadgeEvent
from bot.features.records.badges import record_badge_event
from bot.features.tournaments import entering, heats, organising, pool, races, ranking, stages
from bot.features.tournaments.plan import Format, plan_of
from bot.place import is_member
from bot.store.queries import periods, shoes, tables, tournaments
from bot.store.queries.ledger import Account
from bot.store.queries.periods import Honour, SavedPeriod
from bot.store.queries.tournaments import Entrant, SavedTournament, TournamentPhase

# A table that finishes schedules the next step at once. This polling finds one that an error has cleared.
WATCH_SECONDS = 60
CLOSING_SECONDS = 10
LATE_SECONDS = 60  # A race that starts later than this, after an outage, still gets its whole window.
PLACES_LOOKED_UP = 20  # Each costs a request, and no lower place is paid.


class TournamentWon(News, frozen=True):
    kind: ClassVar[str] = "tournament"
    period: str
    number: int
    channel: int

    @property
    def podium_of(self) -> str:
        return self.period

    @property
    def own_channel(self) -> int:
        return self.channel


class Next(NamedTuple):
    at: int | None
    to_play: tuple[TableRef, ...] = ()
    to_close: tuple[TableRef, ...] = ()
    to_look_up: frozenset[int] = frozenset()


def advance(books: Books, number: int, looked_up: Set[int]) -> Next:
    """Take the tournament's next step.

    Discord does not tell the bot who leaves a server. So nobody goes on or wins until they are in
    `looked_up`: the caller asks Discord about `to_look_up`, and calls again.
    """
    tournament = tournaments.load(books.tx, books.server, number)
    if tournament is None:  # The server is being erased.
        return Next(None)
    if tournament.phase == TournamentPhase.OPEN:
        if books.now < tournament.starts_at:
            return Next(tournament.starts_at)
        on_time = books.now < tournament.starts_at + LATE_SECONDS
        tournament = organising.begin(books, tournament, tournament.starts_at if on_time else books.now)
    if tournament.phase == TournamentPhase.PLAYING and plan_of(tournament).format is Format.TABLES:
        if not tournament.stage:
            stages.seat(books, tournament, tournaments.entrants(books.tx, tournament))
        elif not _live(books, tournament) and (users := _end_stage(books, tournament, looked_up)):
            return Next(books.now, to_look_up=users)
        return Next(books.now + WATCH_SECONDS, to_play=_live(books, tournament))
    if tournament.phase == TournamentPhase.PLAYING and books.now < tournament.ends_at:
        return Next(tournament.ends_at)
    if live := _live(books, tournament):
        return Next(books.now + CLOSING_SECONDS, to_close=live)
    if tournament.phase == TournamentPhase.PLAYING and (users := _close_race(books, tournament, looked_up)):
        return Next(books.now, to_look_up=users)
    _clear_up(books, tournament)
    return Next(None)


def tables_with_disqualified(books: Books, number: int) -> set[TableRef]:
    """Includes finished tables, since they show who goes on or wins."""
    tournament = tournaments.load(books.tx, books.server, number)
    if tournament is None or plan_of(tournament).format is Format.RACE:
        return set()
    return {
        heats.ref_for(tournament, each.stage, each.table_number)
        for each in tournaments.with_out_at(books.tx, tournament, ranking.DISQUALIFIED)
        if each.stage
    }


def _live(books: Books, tournament: SavedTournament) -> tuple[TableRef, ...]:
    kinds = {kind.name: kind for kind in (heats.HEAT, races.RACE)}
    return tuple(ref_of(each, kinds) for each in tables.live_in(books.tx, books.server, tournament.bankroll))


def _end_stage(books: Books, tournament: SavedTournament, looked_up: Set[int]) -> frozenset[int]:
    """Return the users to look up first, if any. So do `_close_race` and `_finish`."""
    entrants = _entrants_for_ranking(books, tournament)
    finished = stages.at_the_tables(entrants, tournament.stage)
    going_on = stages.going_on(finished)
    if len(finished) == 1 or len(going_on) < organising.FEWEST_ENTRANTS:
        ranked = stages.final_order(entrants, tournament.stage) if going_on else []
        return _finish(books, tournament, entrants, ranked, looked_up)
    if not (users := frozenset(each.user for each in going_on) - looked_up):
        stages.seat(books, tournament, going_on)
    return users


def _close_race(books: Books, tournament: SavedTournament, looked_up: Set[int]) -> frozenset[int]:
    entrants = _entrants_for_ranking(books, tournament)
    enough = len(entrants) >= organising.FEWEST_ENTRANTS  # Entrants can withdraw until their first hand.
    ranked = races.at_the_close(entrants, plan_of(tournament)) if enough else []
    return _finish(books, tournament, entrants, ranked, looked_up)


def _entrants_for_ranking(books: Books, tournament: SavedTournament) -> list[Entrant]:
    for each in tournaments.banned_or_gone(books.tx, tournament):
        if not ranking.forfeit_reason(each):
            entering.disqualify(books, tournament, each)
    return tournaments.entrants(books.tx, tournament)


def _finish(
    books: Books,
    tournament: SavedTournament,
    entrants: list[Entrant],
    ranked: list[list[Entrant]],
    looked_up: Set[int],
) -> frozenset[int]:
    """Pay the prizes. `ranked` has the entrants who can win, and the others share last place."""
    placed = [each._replace(place=place) for place, tier in ranking.with_places(ranked) for each in tier]
    if not placed:
        organising.call_off(books, tournament, TournamentPhase.TOO_FEW)
        return frozenset()
    leaders = [each for index, each in enumerate(placed) if index < PLACES_LOOKED_UP or each.place <= PLACES]
    if users := frozenset(each.user for each in leaders) - looked_up:
        return users
    last = [
        each._replace(place=len(placed) + 1, out_at=reason)
        for each in entrants
        if (reason := ranking.forfeit_reason(each))
    ]
    won = ranking.share_out(pool.size(tournament, len(entrants)), [len(tier) for tier in ranked], len(last))
    placed = [each._replace(prize=prize) for each, prize in zip(placed, won, strict=True)]
    tournaments.save_entrants(books.tx, tournament, placed + last)
    for each in placed:
        pool.pay_prize(books, tournament, each)
    organising.end(books, tournament, TournamentPhase.OVER)
    _honour(books, tournament, placed)
    return frozenset()


def _honour(books: Books, tournament: SavedTournament, placed: list[Entrant]) -> None:
    period = organising.period_of(tournament)
    saved = SavedPeriod(
        period, TOURNAMENT, books.today, tournament.number, tournament.starts_at, books.now, frozen=1
    )
    periods.save(books.tx, books.server, saved)
    podium = [each for each in placed if each.place <= PLACES][:MOST_ON_A_BOARD]
    honours = (Honour(PRIZE, each.place, each.user, each.name, each.prize) for each in podium)
    periods.add_honours(books.tx, books.server, period, honours)
    for each in placed:
        if each.place == 1:
            record_badge_event(books, each.user, BadgeEvent.TOURNAMENT_WON)
    announce(books, period, TournamentWon(period, tournament.number, tournament.channel))


def _clear_up(books: Books, tournament: SavedTournament) -> None:
    """Return the stacks to the tournament's treasury, and retire its shoes so that they can be checked."""
    bankroll = books.bankroll(tournament.bankroll)
    entrants = [each for each in tournaments.entrants(books.tx, tournament) if is_member(each.user)]
    for each in entrants:
        key, stack = f"stack back:{tournament.number}:{each.ticket}", bankroll.balance(each.user)
        bankroll.move(key, "stack back", each.user, Account.WALLET, Account.TREASURY, stack)
    bankroll.close_wallets(each.user for each in entrants)
    shoes.spoil_at_idle_tables(books.tx, books.server, tournament.channel, bankroll.id)
