"""A race: each entrant's own table, and the order at the close."""

from msgspec.structs import replace

from bot.bank.books import Books
from bot.dealer import shuffling
from bot.dealer.events import RoundSettled
from bot.dealer.step import Step, TableRef
from bot.dealer.table import Seat, Table
from bot.features.tournaments import jobs, ranking, table_kind
from bot.features.tournaments.entering import require_entrant, require_not_disqualified
from bot.features.tournaments.plan import Format, Plan, plan_of
from bot.features.tournaments.state import Contender, TournamentState
from bot.features.tournaments.table_kind import RealTournamentKind, state_of, tournament_of
from bot.place import Player
from bot.store.queries import tables, tournaments
from bot.store.queries.tournaments import Entrant, SavedTournament
from bot.text.refusal import Refusal


class Race(RealTournamentKind):
    """Between hands this table has no seat and no clock, so an entrant can take the whole window."""

    name = "race"
    format = Format.RACE
    private = True

    def ref_for(self, tournament: SavedTournament, entrant: Entrant) -> TableRef:
        table_id = table_kind.table_id(tournament, 1, entrant.ticket)
        return TableRef(table_id, tournament.place, self, tournament.bankroll, entrant.user)

    def deals_now(self, table: Table) -> bool:
        return table.has_bets

    def contender_for(self, step: Step, user: int) -> Contender:
        tournament, state = tournament_of(step), state_of(step)
        (contender,) = state.contenders
        entrant = require_entrant(step.books, tournament, user)
        require_not_disqualified(tournament, entrant)
        if entrant.ticket != contender.ticket:
            raise Refusal("This table is from before you withdrew. Press **Play** for your new one.")
        if state.over:
            raise Refusal("You have had your one attempt at this race.")
        if step.now >= tournament.ends_at:
            raise Refusal("The race has closed.")
        return contender

    def seat_for(self, step: Step, player: Player) -> Seat:
        step.books.admit(player)
        tournament = tournament_of(step)
        entrant = require_entrant(step.books, tournament, player.id)
        if not entrant.stage:
            step.books.bankroll(tournament.bankroll).open_wallet(player.id, entrant.stack)
            tournaments.save_entrants(step.tx, tournament, [entrant._replace(stage=1)])
        step.table.seats = (Seat(player.id, player.name),)
        return step.table.seats[0]

    def after_round(self, step: Step, settled: RoundSettled) -> None:
        table, state = step.table, state_of(step)
        (after,) = table_kind.record_hand(step, settled, {table.players[0].id: state.contenders[0]})
        over = bool(after.out_at) or table.number >= state.hands
        table.kind_state = replace(state, contenders=(after,), over=over, last_shoe=table.shoe.id)
        table.seats = ()
        if over:
            shuffling.retire_if_dealt_from(step)
            jobs.show_soon(step.books, state.tournament)


RACE = Race()


def own_table(books: Books, tournament: SavedTournament, entrant: Entrant) -> TableRef:
    """Open the table before the first bet, so that its shoe's commitment is shown first."""
    ref = RACE.ref_for(tournament, entrant)
    if tables.load(books.tx, ref.id) is None:
        plan = plan_of(tournament)
        state = TournamentState(
            tournament.number,
            plan.hands,
            (Contender(entrant.ticket, 1, plan.stack),),
            closes_at=tournament.ends_at,
        )
        table_kind.open_table(books, tournament, ref, state, seats=(), ordinal=1)
    return ref


def has_finished(entrant: Entrant, plan: Plan) -> bool:
    return entrant.out_at > 0 or entrant.hands >= plan.hands


def at_the_close(entrants: list[Entrant], plan: Plan) -> list[list[Entrant]]:
    """The entrants who can win, in tiers, best first, after charging them for unplayed hands."""
    closed = []
    for each in entrants:
        if not ranking.forfeit_reason(each):
            stack, out_at = ranking.after_unplayed_hands(
                each.stack, each.hands, plan.hands, plan.table.min_bet
            )
            closed.append(each._replace(stack=stack, out_at=out_at))
    return ranking.tiers(closed, lambda each: ranking.marks(each.stack, each.out_at))
