"""One table of the `tables` format, a heat or the final: its seats, its absent players and its play-off."""

from math import ceil

from msgspec.structs import replace

from bot.bank.admin import THE_DEALER
from bot.bank.books import DAY_SECONDS, Books
from bot.dealer import dealing, playing, shuffling
from bot.dealer.events import RoundSettled
from bot.dealer.step import Step, TableRef
from bot.dealer.table import Seat, Table
from bot.features.tournaments import contest, jobs, organising, ranking
from bot.features.tournaments.plan import Format
from bot.features.tournaments.state import Contender, TournamentState
from bot.features.tournaments.table_kind import (
    RealTournamentKind,
    record_hand,
    state_of,
    table_id,
    tournament_of,
)
from bot.place import Player, is_member
from bot.store.queries import tournaments
from bot.store.queries.tournaments import Entrant, SavedTournament
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal

ARRIVAL_SECONDS = 120  # for the first bet, since everybody has to find the table
SHORTEST_BET_SECONDS = 30  # A tournament's bet takes more thought than a channel's.
PAUSE_SECONDS = 10  # between hands while nobody is waited for, so that the result can be read
MOST_MISSED = 2
LONGEST_UNSEEN_SECONDS = DAY_SECONDS  # A table that cannot be posted for this long cancels the tournament.
SEALED = 1  # shown in a view in place of a bet's amount


class Heat(RealTournamentKind):
    name = "heat"
    format = Format.TABLES

    def thread_name(self, ref: TableRef, ordinal: int) -> Message:
        return msg("Tournament {number} · table {table}", number=-ref.bankroll, table=ordinal)

    def ref_for(self, tournament: SavedTournament, entrant: Entrant) -> TableRef:
        return ref_for(tournament, entrant.stage, entrant.table_number)

    def deals_now(self, table: Table) -> bool:
        return table.has_bets and not table.waited_for

    def seconds_to_bet(self, table: Table) -> int:
        if not table.number:
            return ARRIVAL_SECONDS
        return max(table.terms.bet_seconds, SHORTEST_BET_SECONDS) if table.waited_for else PAUSE_SECONDS

    def bets_close_at(self, table: Table) -> float:
        return table.clock_started + self.seconds_to_bet(table)

    def contender_for(self, step: Step, user: int) -> Contender:
        contender = state_of(step).of(user)
        if not step.table.seats:
            raise Refusal("This table has finished.")
        # An erased member's stack goes a moment before their seat does.
        if contender is None or step.books.bankroll(step.ref.bankroll).wallet(user) is None:
            raise Refusal("You have no seat at this table, but anybody can watch.")
        if contender.out_at == ranking.DISQUALIFIED:
            raise Refusal("You were removed from tournament {number}.", number=-step.ref.bankroll)
        if contender.out_at:
            raise Refusal("You are out: your stack is below the minimum bet.")
        if not step.table.seat_of(user):
            raise Refusal("This hand is a play-off between others.")
        return contender

    def seat_for(self, step: Step, player: Player) -> Seat:
        step.books.admit(player)
        seat = step.table.seat_of(player.id)
        assert seat is not None
        return seat

    def after_tap(self, step: Step, user: int) -> None:
        if (contender := state_of(step).of(user)) and not is_away(step.books, user):
            contest.change(step, replace(contender, late=False, missed=0, absent=False))
            if seat := step.table.seat_of(user):
                seat.away = seat.leaving = False

    def recheck_players(self, step: Step) -> None:
        table = step.table
        if table.kind_state is None:
            return
        if not table.seats:
            _sync_disqualified(step)
            return
        if 0 < table.unseen_since < step.now - LONGEST_UNSEEN_SECONDS:
            if not (tournament := tournament_of(step)).has_ended:
                organising.cancel(step.books, THE_DEALER, tournament.number)
            return
        _sync_presence(step)
        if table.playing:
            playing.advance(step, table.playing)
            return
        _unseat_those_out(step)
        if contest.are_enough(table, len(table.seats)):
            dealing.deal_if_ready(step)
        else:
            for seat in table.seats:
                step.return_bet(seat)
            _next_hand_or_finish(step)

    def before_deal(self, step: Step) -> None:
        """Stake the minimum for every seat that has no bet."""
        _sync_presence(step)
        _unseat_those_out(step)
        for seat in step.table.seats:
            contender = state_of(step).of(seat.user)
            assert contender is not None
            if seat.bet:
                contest.change(step, replace(contender, never_bet=False))
            else:
                seat.bet = step.table.terms.min_bet
                step.stake("bet", seat.user, seat.bet)
                never_bet = contender.never_bet or not step.table.number
                contest.change(step, replace(contender, late=True, never_bet=never_bet))
        if not step.table.seats:
            _next_hand_or_finish(step)

    def after_round(self, step: Step, settled: RoundSettled) -> None:
        table = step.table
        assert table.round is not None
        timed_out = {decision.box for decision in table.round.decisions if decision.timed_out}
        played = record_hand(step, settled, {each.user: each for each in state_of(step).contenders})
        contest.enter_hand(
            step,
            [
                replace(each, late=False, missed=each.missed + 1 if each.late or each.box in timed_out else 0)
                for each in played
            ],
        )
        _sync_presence(step)
        _next_hand_or_finish(step)

    def as_shown(self, step: Step) -> Table:
        table = super().as_shown(step)
        for seat in table.seats:
            seat.bet = SEALED if seat.bet else 0
        if table.kind_state and not table.seats:
            _recall_names(step, table, table.kind_state)
        return table


HEAT = Heat()


def ref_for(tournament: SavedTournament, stage: int, number: int) -> TableRef:
    return TableRef(table_id(tournament, stage, number), tournament.place, HEAT, tournament.bankroll)


def come_back(step: Step, player: Player) -> None:
    contender = state_of(step).of(player.id)
    if contender is None or not contender.absent:
        raise Refusal("That button is for a player whom this table has stopped waiting for.")
    step.books.admit(player)
    HEAT.after_tap(step, player.id)


def is_away(books: Books, user: int) -> bool:
    """Whether the member is banned, taking a break, or known to have left the server."""
    return books.is_barred(user) or bool(books.member(user).absent)


def _unseat_those_out(step: Step) -> None:
    still_in = {each.user for each in state_of(step).contenders if not each.out_at}
    for seat in step.table.seats:
        if seat.user not in still_in:
            step.return_bet(seat)
    step.table.seats = tuple(seat for seat in step.table.seats if seat.user in still_in)


def _sync_disqualified(step: Step) -> None:
    state = state_of(step)
    rows = tournaments.holders(step.tx, tournament_of(step), (each.ticket for each in state.contenders))
    for each in state.contenders:
        row = rows[each.ticket]
        if row.out_at == ranking.DISQUALIFIED and row.stage == state.stage and each.out_at >= 0:
            contest.change(step, replace(each, out_at=ranking.DISQUALIFIED))


def _sync_presence(step: Step) -> None:
    _sync_disqualified(step)
    bankroll = step.books.bankroll(step.ref.bankroll)
    for each in state_of(step).contenders:
        if not is_member(each.user):
            continue
        if bankroll.wallet(each.user) is None:  # The member has deleted their data.
            contest.change(step, replace(each, user=0, name="", stack=0, out_at=ranking.ERASED))
            continue
        absent = each.missed >= MOST_MISSED or each.out_at < 0 or is_away(step.books, each.user)
        contest.change(step, replace(each, absent=absent))
        if seat := step.table.seat_of(each.user):
            seat.away = seat.leaving = absent  # The dealer stands for a seat that is leaving.


def _next_hand_or_finish(step: Step) -> None:
    """Between hands: seat those who play the next one, or finish."""
    table, tournament, to_play = step.table, tournament_of(step), contest.next_to_play(step)
    everybody = len(state_of(step).contenders)
    table.seats = () if tournament.has_ended else contest.seats_for(to_play, everybody, table.number)
    if not to_play:
        contest.finish(step)
        contenders = state_of(step).contenders
        ranked = ranking.with_places(ranking.tiers(contenders, contest.marks_of))
        rows = tournaments.holders(step.tx, tournament, (each.ticket for each in contenders))
        placed = (rows[each.ticket]._replace(table_place=place) for place, tier in ranked for each in tier)
        tournaments.save_entrants(step.tx, tournament, placed)
        # What comes next tells how the hand ended, so it waits for the dealer's draws to be shown.
        step.books.schedule(
            jobs.RunTournament(tournament.number), step.books.now + ceil(table.reveal_seconds)
        )
    if not table.seats:
        shuffling.retire_if_dealt_from(step)
    jobs.show_soon(step.books, tournament.number)


def _recall_names(step: Step, table: Table, state: TournamentState) -> None:
    """Put the names back for display. A finished table is saved without them, so erasure can skip it."""
    rows = tournaments.holders(step.tx, tournament_of(step), (each.ticket for each in state.contenders))
    table.kind_state = state.with_changed(
        replace(each, user=rows[each.ticket].user, name=rows[each.ticket].name) for each in state.contenders
    )
    by_box = {each.box: each.player for each in table.kind_state.contenders}
    table.players = tuple(by_box.get(box, player) for box, player in enumerate(table.players))
