"""What tournaments' tables have in common: their ids, their terms, their bets and their record."""

import hashlib
from abc import abstractmethod
from enum import StrEnum
from typing import ClassVar

from msgspec.structs import replace

from bot.bank.books import Books
from bot.bank.terms import Economy, Terms
from bot.dealer import bet_sizes, dealing, lifecycle, shuffling
from bot.dealer.events import RoundSettled, Settlement
from bot.dealer.preparing import prepare
from bot.dealer.step import Kind, Step, TableRef
from bot.dealer.table import Seat, Table
from bot.features import Core
from bot.features.tournaments import ranking
from bot.features.tournaments.organising import find, require_not_ended
from bot.features.tournaments.plan import Format, plan_of
from bot.features.tournaments.state import Contender, TournamentState
from bot.place import Place, Player, is_member
from bot.store.queries import history, tables, tournaments
from bot.store.queries.tournaments import Entrant, SavedTournament
from bot.text.amounts import check_amount, parse_amount
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal

_NO_ECONOMY = Economy(starting_chips=0, bailout=0)


class Tap(StrEnum):
    MIN = "min"
    SAME = "same"
    MAX = "max"


class TournamentKind(Kind):
    """A table that plays for a tournament's chips, under the terms that it was opened with."""

    state_type = TournamentState
    takes_bookings = False
    keeps_seats = True

    def players(self, table: Table) -> list[Player]:
        return (
            [each.player for each in table.kind_state.contenders if is_member(each.user)]
            if table.kind_state
            else []
        )

    def forget_players(self, table: Table) -> None:
        if table.kind_state:
            table.kind_state, table.notices = table.kind_state.without_names(), ()

    def terms(self, step: Step) -> Terms:
        return Terms(
            step.table.rules, step.table.terms, _NO_ECONOMY, language=step.books.terms_at(step.place).language
        )

    def require_open(self, terms: Terms, place: Place) -> None:
        raise Refusal("This is a tournament's table. `/blackjack` finds you an ordinary one.")

    @abstractmethod
    def contender_for(self, step: Step, user: int) -> Contender:
        """The user's place at this table. Refuses a member who has no bet to make here."""

    @abstractmethod
    def seat_for(self, step: Step, player: Player) -> Seat:
        """The seat of a member who is about to bet. Refuses one who is banned or taking a break."""

    def require_under_way(self, step: Step) -> None:
        return

    async def before_bet(self, core: Core, ref: TableRef) -> None:
        """Do what is too slow for the bet's own transaction."""
        return


class RealTournamentKind(TournamentKind):
    """A table of a tournament that members have entered, whose stacks are in the ledger."""

    format: ClassVar[Format]

    def label(self, ref: TableRef, ordinal: int) -> Message:
        return msg("Your table in tournament {number}", number=-ref.bankroll)

    def tables_of(self, books: Books, place: Place, user: int) -> list[TableRef]:
        return [
            self.ref_for(tournament, entrant)
            for tournament in tournaments.unended(books.tx, books.server)
            if plan_of(tournament).format is self.format
            and (entrant := tournaments.entrant(books.tx, tournament, user))
        ]

    def as_shown(self, step: Step) -> Table:
        table = step.table.draft()
        if table.kind_state and not table.seats:
            closed = 0 < table.kind_state.closes_at <= step.now
            called_off = tournament_of(step).was_called_off
            table.kind_state = replace(table.kind_state, race_closed=closed, called_off=called_off)
        return table

    def require_under_way(self, step: Step) -> None:
        require_not_ended(tournament_of(step))

    @abstractmethod
    def ref_for(self, tournament: SavedTournament, entrant: Entrant) -> TableRef:
        """The entrant's latest table, which may not have been opened yet."""


def table_id(tournament: SavedTournament, stage: int, number: int) -> int:
    """A negative id, so that it is no channel's, and far from any bankroll's."""
    digest = hashlib.sha256(b"%d %d %d %d" % (tournament.server, tournament.number, stage, number)).digest()
    return -(1 << 62 | int.from_bytes(digest[:8]) >> 2)


def open_table(
    books: Books,
    tournament: SavedTournament,
    ref: TableRef,
    state: TournamentState,
    seats: tuple[Seat, ...],
    ordinal: int,
) -> None:
    plan, shoe = plan_of(tournament), shuffling.current_tag(books, ref)
    table = Table(shoe, rules=plan.rules, terms=plan.table, seats=seats, ordinal=ordinal, kind_state=state)
    table.unseen_since = books.now if seats else 0
    table.language = books.terms_at(ref.place).language
    tables.save(books.tx, ref.as_saved(0, bool(seats), lifecycle.encode(table)))


def tournament_of(step: Step) -> SavedTournament:
    return find(step.books, -step.ref.bankroll)


def state_of(step: Step) -> TournamentState:
    state: TournamentState | None = step.table.kind_state
    if state is None:  # The saved table was unreadable, and has been cleared.
        raise Refusal("This table has finished.")
    return state


def bettor(step: Step, user: int, after_hand: int) -> Contender:
    kind_of(step.ref).require_under_way(step)
    dealing.require_betting(step, after_hand)
    return kind_of(step.ref).contender_for(step, user)


def bet(step: Step, player: Player, asked: Tap | str, after_hand: int, bet_id: int) -> None:
    """Stake a bet in place of any that was waiting. Bets are sealed, so no refusal reveals the old one."""
    contender = bettor(step, player.id, after_hand)
    seat = kind_of(step.ref).seat_for(step, player)
    prepare(step)
    step.restake(seat, _amount(step, contender, asked))
    seat.bet_id = seat.bet_id or bet_id
    step.ref.kind.after_tap(step, player.id)
    dealing.deal_if_ready(step)


def record_hand(step: Step, settled: RoundSettled, by_user: dict[int, Contender]) -> list[Contender]:
    """Add the hand to its players' history and to the standings, and return the updated players."""
    books, table, tournament = step.books, step.table, tournament_of(step)
    rows = tournaments.holders(books.tx, tournament, (each.ticket for each in by_user.values()))
    after = []
    for settlement in settled.settlements:
        user, box, _, result, stack = settlement
        history.add_tournament_hand(
            books.tx, books.server, user, tournament.number, settled.shoe, box, result.net, stack
        )
        played = after_settling(table, by_user[user], settlement)
        is_removed = rows[played.ticket].out_at == ranking.DISQUALIFIED
        after.append(replace(played, out_at=ranking.DISQUALIFIED) if is_removed else played)
    tournaments.save_entrants(
        books.tx,
        tournament,
        (
            rows[each.ticket]._replace(
                stack=each.stack, out_at=forfeit_reason(each) or each.out_at, hands=table.number
            )
            for each in after
        ),
    )
    return after


def after_settling(table: Table, contender: Contender, settlement: Settlement) -> Contender:
    assert table.round is not None
    stack, box = settlement.balance, settlement.box
    out_at = table.number if stack < table.terms.min_bet else 0
    return replace(contender, stack=stack, out_at=out_at, last_bet=table.round.boxes[box].bet, box=box)


def forfeit_reason(contender: Contender) -> int:
    """`ranking.forfeit_reason`, for a contender."""
    if contender.out_at < 0:
        return contender.out_at
    return ranking.NO_BET if contender.never_bet else 0


def kind_of(ref: TableRef) -> TournamentKind:
    if not isinstance(ref.kind, TournamentKind):
        raise Refusal("That table has gone. `/blackjack` or `/solo` finds you another.")
    return ref.kind


def _amount(step: Step, contender: Contender, asked: Tap | str) -> int:
    limits, stack = step.table.terms, contender.stack
    if isinstance(asked, Tap):
        wanted = {Tap.MIN: limits.min_bet, Tap.SAME: contender.last_bet, Tap.MAX: limits.max_bet}[asked]
        return bet_sizes.within(wanted, limits, stack)
    if bet_sizes.is_sum(asked):
        amount = bet_sizes.evaluate(asked, contender.last_bet)
        return check_amount(amount, balance=stack, lowest=limits.min_bet, highest=limits.max_bet)
    return parse_amount(asked, balance=stack, lowest=limits.min_bet, highest=limits.max_bet)
