"""Taking a tournament to its next moment. Each is one transaction, which reads what is due from the books."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.community.news import TournamentWon, announce
from bot.community.podiums import MOST_ON_A_BOARD, PLACES, PRIZE, TOURNAMENT
from bot.dealer.kinds import TableRef, ref_of
from bot.records.badges import note_feat
from bot.records.feats import Feat
from bot.store import periods, shoes, tables, tournaments
from bot.store.ledger import Account
from bot.store.periods import Honour, SavedPeriod
from bot.store.tournaments import Entrant, Phase, SavedTournament
from bot.tournaments import organising, pool, races, ranking, stages
from bot.tournaments.plan import Format, plan_of

# A table that finishes says so at once. One that a fault has cleared is found this long after at most.
WATCH_SECONDS = 60
CLOSING_SECONDS = 10
LATE_SECONDS = 60  # A race that starts later than this, after an outage, still gets its whole window.


class Next(NamedTuple):
    at: int | None
    to_play: tuple[TableRef, ...] = ()
    to_close: tuple[TableRef, ...] = ()


def advance(books: Books, number: int) -> Next:
    tournament = tournaments.load(books.tx, books.server, number)
    if tournament is None:  # The server is being erased.
        return Next(None)
    if tournament.phase == Phase.OPEN:
        if books.now < tournament.starts_at:
            return Next(tournament.starts_at)
        on_time = books.now < tournament.starts_at + LATE_SECONDS
        tournament = organising.begin(books, tournament, tournament.starts_at if on_time else books.now)
    if tournament.phase == Phase.PLAYING and plan_of(tournament).format is Format.TABLES:
        if not _live(books, tournament):
            _end_stage(books, tournament)
        return Next(books.now + WATCH_SECONDS, to_play=_live(books, tournament))
    if tournament.phase == Phase.PLAYING and books.now < tournament.ends_at:
        return Next(tournament.ends_at)
    if live := _live(books, tournament):
        return Next(books.now + CLOSING_SECONDS, to_close=live)
    if tournament.phase == Phase.PLAYING:
        _close_race(books, tournament)
    _clear_up(books, tournament)
    return Next(None)


def _live(books: Books, tournament: SavedTournament) -> tuple[TableRef, ...]:
    return tuple(map(ref_of, tables.live_in(books.tx, books.server, tournament.bankroll)))


def _end_stage(books: Books, tournament: SavedTournament) -> None:
    entrants = tournaments.entrants(books.tx, tournament)
    if not tournament.stage:
        stages.seat(books, tournament, entrants)
    elif len(finished := stages.at_the_tables(entrants, tournament.stage)) > 1:
        stages.seat(books, tournament, stages.going_on(finished))
    else:
        _finish(books, tournament, stages.final_order(entrants, tournament.stage))


def _close_race(books: Books, tournament: SavedTournament) -> None:
    entrants = tournaments.entrants(books.tx, tournament)
    if len(entrants) < organising.FEWEST_ENTRANTS:  # The others withdrew before their first hands.
        organising.call_off(books, tournament, Phase.TOO_FEW)
    else:
        _finish(books, tournament, races.at_the_close(entrants, plan_of(tournament)))


def _finish(books: Books, tournament: SavedTournament, ranked: list[list[Entrant]]) -> None:
    placed = [each._replace(place=place) for place, tier in ranking.with_places(ranked) for each in tier]
    won = ranking.share_out(pool.size(tournament, len(placed)), [len(tier) for tier in ranked])
    placed = [each._replace(prize=prize) for each, prize in zip(placed, won, strict=True)]
    tournaments.save_entrants(books.tx, tournament, placed)
    for each in placed:
        pool.pay_prize(books, tournament, each)
    organising.end(books, tournament, Phase.OVER)
    _honour(books, tournament, placed)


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
        if each.place == 1 and each.user:
            note_feat(books, each.user, Feat.TOURNAMENT_WON)
    announce(books, period, TournamentWon(period, tournament.number, tournament.channel))


def _clear_up(books: Books, tournament: SavedTournament) -> None:
    """The stacks go back to the tournament's own treasury, and any shoe that is left can be checked."""
    bankroll = books.bankroll(tournament.bankroll)
    entrants = [each for each in tournaments.entrants(books.tx, tournament) if each.user]
    for each in entrants:
        key, stack = f"stack back:{tournament.number}:{each.ticket}", bankroll.balance(each.user)
        bankroll.move(key, "stack back", each.user, Account.WALLET, Account.TREASURY, stack)
    bankroll.close_wallets(each.user for each in entrants)
    shoes.spoil_at_idle_tables(books.tx, books.server, tournament.channel, bankroll.id)
