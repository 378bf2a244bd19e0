"""During a round: moves, hints and the settlement."""

from typing import NamedTuple

from bot.coach.advice import Position
from bot.coach.counts import unseen_counts
from bot.dealer import shuffling
from bot.dealer.events import RoundSettled, Settlement
from bot.dealer.preparing import prepare
from bot.dealer.step import StaleClick, Step
from bot.dealer.table import (
    INSURANCE_TURN,
    MOST_REVEAL_STEPS,
    REVEAL_STEP_SECONDS,
    TOGETHER_TURN,
    Seat,
    Sitting,
)
from bot.engine import play
from bot.engine.cards import DECK, Card
from bot.engine.payouts import settle
from bot.engine.round import Move, Phase, Round
from bot.engine.rules import Rules
from bot.store.queries import history
from bot.store.queries.ledger import Account
from bot.text.messages import joined, msg, msg_in
from bot.text.refusal import Refusal

# With one clock for all seats, a move still leaves this long for the next.
GRACE_SECONDS = 10
DOUBLE_TAP_MILLISECONDS = 400

_VERBS = {
    Move.HIT: msg_in("You can ...", "hit"),
    Move.STAND: msg_in("You can ...", "stand"),
    Move.DOUBLE: msg_in("You can ...", "double"),
    Move.SPLIT: msg_in("You can ...", "split"),
    Move.SURRENDER: msg_in("You can ...", "surrender"),
    Move.INSURE: msg_in("You can ...", "insure"),
    Move.DECLINE: msg_in("You can ...", "decline"),
}


class Seen(NamedTuple):
    """The state of the table that the player saw when they clicked."""

    round_number: int
    turn: str
    revision: int | None = None
    tap_id: int = 0  # the id of the click's interaction


class Question(NamedTuple):
    """A player's decision for the coach, with nothing that the player could not know."""

    rules: Rules
    position: Position
    unseen: tuple[int, ...]
    bet: int
    decision: tuple[int, int]  # the round, and the revision of the seat's last move


def move(step: Step, user: int, chosen: Move, seen: Seen) -> None:
    table = step.table
    if (seen.round_number, seen.turn) != (table.number, table.turn):
        raise StaleClick(
            "The table had moved on, so that tap did not count. It shows where things stand now."
        )
    round_, seat, box = _require_turn(step, user)
    step.ref.kind.after_tap(step, user)
    # While several seats share the buttons, only the revision tells a double tap from two moves.
    if seen.revision is not None and seen.revision < seat.moved:
        raise StaleClick("That tap came before your last one was answered, so it did not count.")
    if table.turn == TOGETHER_TURN and seen.tap_id:
        _require_new_tap(seat, chosen, seen.tap_id)
    prices = round_.prices(box)
    affordable = _affordable(step, seat, prices)
    if chosen not in affordable:
        raise _cannot(step, seat, chosen, prices)

    step.stake(chosen.value, user, prices[chosen])
    could_pay = len(affordable) == len(prices)
    after = play.play(round_, shuffling.in_use(step), box, chosen, could_pay=could_pay, hint=seat.hint)
    _mark_moved(step, seat)
    seat.away = seat.away and step.books.is_barred(user)
    one_clock_for_all = len(table.seats) > 1 and table.turn in (INSURANCE_TURN, TOGETHER_TURN)
    if after.phase is not round_.phase or not one_clock_for_all:
        table.clock_started = step.now
    elif after.phase is Phase.PLAY:
        grace = min(GRACE_SECONDS - table.terms.turn_seconds, 0)
        table.clock_started = max(table.clock_started, step.now + grace)
    advance(step, after)


def time_out(step: Step, round_: Round) -> None:
    for seat in step.table.waited_for:
        _mark_moved(step, seat)
        seat.away = seat.away or round_.phase is Phase.PLAY
    step.table.clock_started = step.now
    advance(step, play.time_out(round_, shuffling.in_use(step)))


def advance(step: Step, round_: Round) -> None:
    """Put the round on the table, play for computers and for leavers, and settle it if it is over."""
    table = step.table
    table.round = round_
    while round_.phase is not Phase.OVER and (
        seat := next((each for each in table.waited_for if each.leaving or each.is_computer), None)
    ):
        turn = table.turn
        table.round = round_ = (_stand_for if seat.leaving else _play_for_computer)(step, round_, seat)
        _mark_moved(step, seat)
        if table.turn != turn:
            table.clock_started = step.now
    if round_.phase is Phase.OVER:
        _settle(step, round_)


def _stand_for(step: Step, round_: Round, seat: Seat) -> Round:
    box, move = seat.box or 0, Move.DECLINE if round_.phase is Phase.INSURANCE else Move.STAND
    step.table.cut_short += (box,)
    return play.play(round_, shuffling.in_use(step), box, move, timed_out=True)


def _play_for_computer(step: Step, round_: Round, seat: Seat) -> Round:
    box, position = seat.box or 0, position_of(step, seat.user)
    chosen, prices = step.ref.kind.computer_move(position, step.table.kind_state), round_.prices(box)
    step.stake(chosen.value, seat.user, prices[chosen])
    return play.play(
        round_, shuffling.in_use(step), box, chosen, could_pay=len(position.moves) == len(prices)
    )


def offer_moves(step: Step) -> None:
    """Decide which move buttons are enabled."""
    offered: set[Move] = set()
    too_costly: set[Move] = set()
    watched = []
    if round_ := step.table.playing:
        for seat in step.table.waited_for:
            prices = round_.prices(seat.box or 0)
            affordable = _affordable(step, seat, prices)
            offered.update(affordable)
            if len(affordable) < len(prices) and not step.books.is_barred(seat.user):
                too_costly.update(prices)
            if any(prices.values()):
                watched.append(seat.user)
    step.table.offered, step.table.watched_wallets = tuple(sorted(offered)), tuple(watched)
    step.table.unaffordable = tuple(sorted(too_costly - offered))


def question(step: Step, user: int) -> Question:
    _require_hints(step)
    round_, seat, index = _require_turn(step, user)
    return Question(
        round_.rules,
        position_of(step, user),
        unseen_counts(round_, shuffling.in_use(step)),
        round_.boxes[index].bet,
        (step.table.number, seat.moved),
    )


def cards_shown(step: Step) -> tuple[list[Card], int]:
    """The cards that have been shown since the shuffle, and how many have not."""
    _require_hints(step)
    table, round_ = step.table, step.table.playing
    if not table.shoe.size:
        return [], table.rules.decks * len(DECK)
    shoe, start = shuffling.in_use(step), round_.start if round_ else table.shoe.dealt
    shown = [shoe.card(position, start) for position in range(round_.position if round_ else start)]
    if round_:
        shown.remove(round_.dealer[1])
    return shown, shoe.size - len(shown)


def _require_hints(step: Step) -> None:
    if not step.terms.table.hints:
        raise Refusal("Hints are turned off at this table.")


def position_of(step: Step, user: int) -> Position:
    round_, seat, index = _require_turn(step, user)
    box, moves = round_.boxes[index], tuple(_affordable(step, seat, round_.prices(index)))
    return Position(box.cards_in_play, round_.dealer[0], moves, len(box.hands))


def mark_hinted(step: Step, user: int, decision: tuple[int, int], best: Move) -> None:
    """Mark the decision as hinted, unless the player has made it while the coach was thinking."""
    seat = step.table.seat_of(user)
    if seat and (step.table.number, seat.moved) == decision:
        seat.hint = best


def _mark_moved(step: Step, seat: Seat) -> None:
    seat.moved, seat.hint, seat.slow = step.revision, None, False


def _require_new_tap(seat: Seat, chosen: Move, tap_id: int) -> None:
    """Refuse a double tap by its timing. Discord sends the current message, so its revision can look new."""
    if seat.last_tap and seat.last_tap[0] is chosen:
        milliseconds_apart = abs((tap_id >> 22) - (seat.last_tap[1] >> 22))  # An id's top bits are its time.
        if milliseconds_apart < DOUBLE_TAP_MILLISECONDS:
            raise StaleClick("That looked like a double tap, so it counted once.")
    seat.last_tap = chosen, tap_id


def _require_turn(step: Step, user: int) -> tuple[Round, Seat, int]:
    table = step.table
    round_, seat = table.playing, table.seat_of(user)
    if round_ is None:
        raise StaleClick("No hand is being played just now.")
    if seat and seat.box is not None and seat.box in round_.waiting_for:
        return round_, seat, seat.box
    names = [other.name for other in table.waited_for]
    reason = msg("It is not your turn: the dealer is waiting for {players:name list}.", players=names)
    may_join = not (seat or step.ref.kind.keeps_seats)
    raise Refusal(joined(" ", reason, msg("Press **Bet** to join the next round.") if may_join else None))


def _affordable(step: Step, seat: Seat, prices: dict[Move, int]) -> list[Move]:
    may_stake = any(prices.values()) and not step.books.is_barred(seat.user)
    balance = step.balance(seat.user) if may_stake else 0
    return [move for move, price in prices.items() if price <= balance]


def _cannot(step: Step, seat: Seat, chosen: Move, prices: dict[Move, int]) -> Refusal:
    if chosen not in prices:
        return Refusal(
            "You cannot {move} with this hand. You can {moves:or}.",
            move=_VERBS[chosen],
            moves=[_VERBS[move] for move in prices],
        )
    if step.books.is_barred(seat.user):
        return Refusal(
            "No more {currency} can be staked during a break or a ban. You can still {moves:or}.",
            moves=[_VERBS[move] for move in _affordable(step, seat, prices)],
        )
    return Refusal(
        "It takes {price:chips} more to {move}, and you have {balance:chips} left. You can still {moves:or}.",
        price=prices[chosen],
        move=_VERBS[chosen],
        balance=step.balance(seat.user),
        moves=[_VERBS[move] for move in _affordable(step, seat, prices)],
    )


def _settle(step: Step, round_: Round) -> None:
    table, books, bankroll = step.table, step.books, step.bankroll
    settlements = []
    for index, (player, box) in enumerate(zip(table.players, round_.boxes, strict=True)):
        result = settle(round_, box)
        step.move("settle", player.id, Account.STAKE, Account.HOUSE, box.staked)
        step.pay("payout", player.id, Account.HOUSE, box.staked + result.net)
        balance = bankroll.holding(player.id).total
        settlements.append(Settlement(player.id, index, box.staked, result, balance))
    history.add_round(step.tx, books.server, table.shoe.id, table.number, books.now, round_)

    table.seats = tuple(seat for seat in table.seats if not seat.leaving)
    # If the round ended on the deal, keep the notice of who missed it, which has not been shown yet.
    table.notices = () if round_.decisions else table.notices
    table.last_nets = ()
    table.balances = tuple(settlement.balance for settlement in settlements)
    table.shoe.dealt, table.shoe.used_at = round_.position, books.now
    # Restart the time to bet, so that the result stays on show for a while.
    table.clock_started = table.first_bet_at = step.now
    sittings = table.sittings or (Sitting(),) * len(settlements)
    table.sittings = tuple(
        sitting.after(each.result.net, books.now) for sitting, each in zip(sittings, settlements, strict=True)
    )
    # The dealer draws only if a hand depends on it.
    if table.terms.reveal and (table.seats or step.ref.kind.keeps_seats):
        table.reveal_seconds = REVEAL_STEP_SECONDS * min(len(round_.dealer) - 2, MOST_REVEAL_STEPS)
    step.settled = True
    settled = RoundSettled(
        books.server, step.ref.id, bankroll.id, table.shoe.id, tuple(settlements), table.reveal_seconds
    )
    books.emit(settled)
    step.ref.kind.after_round(step, settled)
    prepare(step, after_round=True)
    if table.notices:  # A returned bet may have been capped at the ceiling.
        table.balances = tuple(bankroll.holding(player.id).total for player in table.players)
