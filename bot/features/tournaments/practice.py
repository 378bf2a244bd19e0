"""A practice tournament: one member's private table, against three computer rivals.

Nothing about it is in the ledger or among the tournaments. Its stacks are in the table's own state, and it
has no clock, so it lies on disk until the next tap.
"""

import secrets
from random import Random

from msgspec import field
from msgspec.structs import replace

from bot.bank.bankrolls import Bankroll
from bot.bank.books import Books
from bot.coach.advice import Position
from bot.coach.chart import Chart, strategy_chart
from bot.coach.rivals import Character, SeenSeat, Situation, choose_bets
from bot.dealer import lifecycle, shuffling
from bot.dealer.events import RoundSettled
from bot.dealer.kinds import SHARED, ref_of
from bot.dealer.step import Step, TableRef
from bot.dealer.table import Seat, Table
from bot.engine.round import Move
from bot.features import Core
from bot.features.tournaments import contest
from bot.features.tournaments.plan import Format, Plan, TournamentOptions, plan_for
from bot.features.tournaments.state import Contender, TournamentState
from bot.features.tournaments.table_kind import TournamentKind, after_settling, state_of
from bot.place import FIRST_COMPUTER_ID, Place, Player, Requester
from bot.store.queries import tables
from bot.store.queries.ledger import Account
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal

NO_BANKROLL = -(2**31)  # It is no season's, and beyond any tournament's.

RIVALS = {
    Player(FIRST_COMPUTER_ID, "Moss"): Character.CAUTIOUS,
    Player(FIRST_COMPUTER_ID - 1, "Blaze"): Character.BOLD,
    Player(FIRST_COMPUTER_ID - 2, "Vega"): Character.SHARP,
}


class PracticeState(TournamentState, frozen=True, omit_defaults=True):
    held: dict[int, tuple[int, int]] = field(default_factory=dict)  # by user: (free, staked)
    chart: Chart | None = None  # The rivals play by this, so that a move needs no worker.
    rival_bets: dict[Character, int] = field(default_factory=dict)  # for the hand after `bets_after`
    bets_after: int = -1


class _Stacks(Bankroll):
    """A bankroll that keeps its balances in the table's state."""

    def __init__(self, step: Step) -> None:
        super().__init__(step.books, NO_BANKROLL)
        self._step = step

    def move(
        self, key: str, kind: str, user: int, source: Account, target: Account, amount: int, **_: object
    ) -> None:
        state, change = _state(self._step), {source: -amount, target: amount}
        wallet, staked = state.held[user]
        held = wallet + change.get(Account.WALLET, 0), staked + change.get(Account.STAKE, 0)
        self._step.table.kind_state = replace(state, held=state.held | {user: held})

    def _held(self, user: int) -> tuple[int, int]:
        return _state(self._step).held[user]


class Practice(TournamentKind):
    name = "practice"
    state_type = PracticeState
    private = True
    has_clock = False

    def label(self, ref: TableRef, ordinal: int) -> Message:
        return msg("Practice tournament")

    def tables_of(self, books: Books, place: Place, user: int) -> list[TableRef]:
        saved = tables.newest_owned(books.tx, books.server, user, self.name)
        return [ref_of(saved, {self.name: self})] if saved else []

    def bankroll(self, step: Step) -> Bankroll:
        return _Stacks(step)

    def deals_now(self, table: Table) -> bool:
        return table.has_bets

    def contender_for(self, step: Step, user: int) -> Contender:
        contender = state_of(step).of(user)
        if contender is None or not step.table.seats:
            raise Refusal("This table has finished.")
        return contender

    def seat_for(self, step: Step, player: Player) -> Seat:
        step.books.require_not_barred(step.books.member(player.id))
        seat = step.table.seat_of(player.id)
        assert seat is not None
        return seat

    async def before_bet(self, core: Core, ref: TableRef) -> None:
        """Have the rivals choose their bets, before the member's is known."""
        hand, situations = await core.dealer.ask(ref, _situations)
        if situations:
            bets = await core.workers.quick.run_for(
                Requester(ref.place.server, ref.owner), choose_bets, situations
            )
            await core.dealer.ask(ref, _seal_bets, hand, bets)

    def computer_bet(self, step: Step, seat: Seat) -> int:
        state = _state(step)
        if state.bets_after != step.table.number:  # A whole hand went by while the rivals were choosing.
            raise Refusal("That round has been dealt already. The table shows where things stand.")
        return state.rival_bets[RIVALS[seat.player]]

    def computer_move(self, position: Position, kind_state: PracticeState) -> Move:
        assert kind_state.chart is not None
        return kind_state.chart.move(position)

    def after_round(self, step: Step, settled: RoundSettled) -> None:
        table, by_user = step.table, {each.user: each for each in state_of(step).contenders}
        contest.enter_hand(
            step, [after_settling(table, by_user[each.user], each) for each in settled.settlements]
        )
        to_play = contest.next_to_play(step)
        if any(each.user == step.ref.owner for each in to_play):
            table.seats = contest.seats_for(to_play, len(by_user), table.number)
            return
        contest.finish(step)
        table.seats, table.kind_state = (), replace(_state(step), chart=None)
        shuffling.retire_if_dealt_from(step)

    def forget_players(self, table: Table) -> None:
        """The names stay, since erasing the member deletes this table."""

    def as_shown(self, step: Step) -> Table:
        table = step.table.draft()
        if table.kind_state:
            table.kind_state = replace(table.kind_state, rival_bets={})
            by_box = {each.box: each.player for each in table.kind_state.contenders}
            if not table.seats:
                table.players = tuple(by_box[box] for box in range(len(table.players)))
        return table


PRACTICE = Practice()


async def find_or_open(core: Core, place: Place, player: Player, hands: int | None, new_id: int) -> TableRef:
    """The member's unfinished practice, unless they ask for another number of hands, or else a new one."""
    plan = await core.bank.read(place.server, _plan, place, hands)
    if unfinished := await core.bank.read(place.server, _unfinished, player, hands):
        return unfinished
    chart = await core.workers.slow.run_for(Requester(place.server, player.id), strategy_chart, plan.rules)
    ref = TableRef(new_id, place, PRACTICE, NO_BANKROLL, player.id)
    return await core.bank.write(place.server, _open, ref, player, plan, chart)


def _unfinished(books: Books, player: Player, hands: int | None) -> TableRef | None:
    books.require_not_barred(books.member(player.id))
    saved = tables.newest_owned(books.tx, books.server, player.id, PRACTICE.name)
    try:
        table = lifecycle.decode(saved.state) if saved else None
    except lifecycle.UNREADABLE:
        return None
    if saved and table and table.seats and hands in (None, table.kind_state["hands"]):
        return ref_of(saved, {PRACTICE.name: PRACTICE})
    return None


def _plan(books: Books, place: Place, hands: int | None) -> Plan:
    terms = books.terms_at(place)
    SHARED.require_open(terms, place)
    return plan_for(TournamentOptions(Format.TABLES, hands=hands), terms, books.now)


def _open(books: Books, ref: TableRef, player: Player, plan: Plan, chart: Chart) -> TableRef:
    books.require_not_being_erased()
    if just_opened := _unfinished(books, player, plan.hands):  # by the first of two taps
        return just_opened
    contenders = [
        Contender(seat, seat, plan.stack, *each) for seat, each in enumerate(_draw_seats(player), 1)
    ]
    held = {each.user: (plan.stack, 0) for each in contenders}
    state = PracticeState(0, plan.hands, tuple(contenders), final=True, places=1, held=held, chart=chart)
    seats = contest.seats_for(contenders, len(contenders), 0)
    shoe = shuffling.current_tag(books, ref)
    table = Table(shoe, rules=plan.rules, terms=plan.table, seats=seats, kind_state=state)
    tables.save(books.tx, ref.as_saved(0, False, lifecycle.encode(table)))
    return ref


def _draw_seats(player: Player) -> list[Player]:
    return Random(secrets.token_bytes(32)).sample([player, *RIVALS], 1 + len(RIVALS))


def _situations(step: Step) -> tuple[int, dict[Character, Situation]]:
    """The last hand's number, and what each rival sees if their next bets are still to be chosen."""
    table, state = step.table, _state(step)
    if table.playing or state.bets_after == table.number:
        return table.number, {}
    seen = {
        each.player: SeenSeat(each.stack, each.last_bet)
        for each in state.contenders
        if table.seat_of(each.user)
    }
    limits, hands_left = table.terms, max(state.hands - table.number, 1)
    return table.number, {
        RIVALS[rival]: Situation(
            table.rules,
            limits.min_bet,
            limits.max_bet,
            hands_left,
            own=seen[rival],
            others=tuple(seat for player, seat in seen.items() if player != rival),
        )
        for rival in seen.keys() & RIVALS.keys()
    }


def _seal_bets(step: Step, after_hand: int, bets: dict[Character, int]) -> None:
    if step.table.number == after_hand:
        step.table.kind_state = replace(_state(step), rival_bets=bets, bets_after=after_hand)


def _state(step: Step) -> PracticeState:
    state = state_of(step)
    assert isinstance(state, PracticeState)
    return state
