"""The `tables` format as a whole: drawing each stage's tables, who goes on, and the order at the end."""

import secrets
from itertools import groupby
from random import Random

from bot.bank.books import Books
from bot.features.tournaments import contest, heats, jobs, ranking, table_kind
from bot.features.tournaments.plan import plan_of
from bot.features.tournaments.state import Contender, TournamentState
from bot.place import is_member
from bot.store.queries import tournaments
from bot.store.queries.ledger import Account
from bot.store.queries.tournaments import Entrant, SavedTournament


def at_the_tables(entrants: list[Entrant], stage: int) -> list[list[Entrant]]:
    """Each table's entrants, best first. A table that an error has cleared ranks by its last stacks."""

    def rank(each: Entrant) -> tuple[int, ...]:
        return -each.table_number, not ranking.forfeit_reason(each), *_at_own_table(each)

    in_stage = sorted((each for each in entrants if each.stage == stage), key=rank, reverse=True)
    return [list(table) for _, table in groupby(in_stage, lambda each: each.table_number)]


def going_on(tables: list[list[Entrant]]) -> list[Entrant]:
    """Two entrants from each table, or more if a late disqualification has left a tie for second."""
    found = []
    for table in tables:
        ranked = ranking.tiers([each for each in table if not ranking.forfeit_reason(each)], _at_own_table)
        found += [
            each for place, tier in ranking.with_places(ranked) if place <= ranking.GO_ON for each in tier
        ]
    return found


def final_order(entrants: list[Entrant], last_stage: int) -> list[list[Entrant]]:
    """The entrants who can win, in tiers: finalists by their place, and others by the stage they reached."""
    return ranking.tiers(
        [each for each in entrants if not ranking.forfeit_reason(each)],
        lambda each: (each.stage, *(_at_own_table(each) if each.stage == last_stage else ())),
    )


def _at_own_table(entrant: Entrant) -> ranking.Marks:
    return (
        (-entrant.table_place,) if entrant.table_place else (0, *ranking.marks(entrant.stack, entrant.out_at))
    )


def seat(books: Books, tournament: SavedTournament, entrants: list[Entrant]) -> None:
    """Begin the next stage, with fresh stacks."""
    tournament, plan = tournament._replace(stage=tournament.stage + 1), plan_of(tournament)
    drawn = ranking.draw(entrants, Random(secrets.token_bytes(32)))
    final = len(drawn) == 1
    places = (
        len(ranking.prizes(0, tournaments.count_entrants(books.tx, tournament))) if final else ranking.GO_ON
    )
    for number, table in enumerate(drawn, 1):
        contenders = [_contender(books, tournament, each, seat) for seat, each in enumerate(table, 1)]
        here = [each for each in contenders if not each.out_at]
        in_order = (*here, *(each for each in contenders if each.out_at))
        state = TournamentState(tournament.number, plan.hands, in_order, tournament.stage, final, places)
        ref = heats.ref_for(tournament, tournament.stage, number)
        table_kind.open_table(books, tournament, ref, state, contest.seats_for(here, len(table), 0), number)
        seated = (
            Entrant(each.ticket, each.user, tournament.stage, number, plan.stack, out_at=each.out_at)
            for each in contenders
        )
        tournaments.save_entrants(books.tx, tournament, seated)
    tournaments.save(books.tx, tournament)
    jobs.show_now(books, tournament.number)


def _contender(books: Books, tournament: SavedTournament, entrant: Entrant, seat: int) -> Contender:
    if not is_member(entrant.user):
        return Contender(entrant.ticket, seat, 0, out_at=ranking.ERASED)
    stack, bankroll = plan_of(tournament).stack, books.bankroll(tournament.bankroll)
    if (held := bankroll.wallet(entrant.user)) is None:
        bankroll.open_wallet(entrant.user, stack)
    else:
        ends = (Account.TREASURY, Account.WALLET) if held < stack else (Account.WALLET, Account.TREASURY)
        key = f"fresh stack:{tournament.number}:{tournament.stage}:{entrant.ticket}"
        bankroll.move(key, "fresh stack", entrant.user, *ends, abs(stack - held))
    out_at, absent = min(entrant.out_at, 0), heats.is_away(books, entrant.user)
    return Contender(entrant.ticket, seat, stack, *entrant.player, out_at, absent=absent)
