"""During a round: moves, hints and the settlement."""

from typing import NamedTuple

from msgspec.structs import replace

from bot.chips import chips
from bot.coach.advice import Position
from bot.dealer import shoes
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.dealer.table import Seat
from bot.engine import play
from bot.engine.cards import VALUE
from bot.engine.payouts import settle
from bot.engine.round import Move, Phase, Round
from bot.engine.rules import Rules
from bot.markup import plain
from bot.records.standings import tally
from bot.refusal import Refusal
from bot.store import history
from bot.store.ledger import Account

# With one clock for all seats, a move still leaves this long for the next.
GRACE_SECONDS = 10


class Stale(Refusal):
    """A click on a picture of the table that is out of date, such as the second of a double tap."""


class Seen(NamedTuple):
    """What was on show when a player clicked."""

    round_number: int
    turn: str
    revision: int | None = None


class Question(NamedTuple):
    """A player's decision, with nothing that they could not know."""

    rules: Rules
    position: Position
    unseen: tuple[int, ...]
    bet: int
    asked: tuple[int, int]  # the round, and the revision of the seat's last move


def move(step: Step, user: int, chosen: Move, seen: Seen) -> None:
    table = step.table
    if (seen.round_number, seen.turn) != (table.number, table.turn):
        raise Stale("The table had moved on, so that tap did not count. It shows where things stand now.")
    round_, seat, box = _require_turn(step, user)
    # While several seats share the same buttons, only the revision tells a double tap from two moves.
    if seen.revision is not None and seen.revision < seat.moved:
        raise Stale("That tap came before your last one was answered, so it did not count.")
    prices = round_.prices(box)
    legal = list(prices)
    if chosen not in legal:
        raise Refusal(f"You cannot {chosen} with this hand. You can {_either(legal)}.")
    affordable, price = _affordable(step, seat, prices), prices[chosen]
    if chosen not in affordable:
        raise Refusal(
            f"It takes {chips(price)} more to {chosen}, and you have {chips(step.books.balance(user))}. "
            f"You can still {_either(affordable)}."
        )
    if price:
        step.stake(chosen.value, user, price)
    after = play.play(round_, shoes.in_use(step), box, chosen, could_pay=affordable == legal, hint=seat.hint)
    step.change_seat(seat, moved=step.revision, hint=None, slow=False)
    if after.phase is not round_.phase or len(table.seats) == 1 or table.turn not in ("i", "t"):
        step.change(clock_started=step.now)
    elif after.phase is Phase.PLAY:
        grace = min(GRACE_SECONDS - table.terms.turn_seconds, 0)
        step.change(clock_started=max(table.clock_started, step.now + grace))
    carry_on(step, after)


def time_out(step: Step, round_: Round) -> None:
    for seat in step.table.waited_for:
        step.change_seat(seat, moved=step.revision, hint=None, slow=False)
    step.change(clock_started=step.now)
    carry_on(step, play.time_out(round_, shoes.in_use(step)))


def carry_on(step: Step, round_: Round) -> None:
    step.change(round=round_)
    if round_.phase is Phase.OVER:
        _settle(step, round_)


def offer_moves(step: Step) -> None:
    """Work out which buttons are on."""
    offered: set[Move] = set()
    pricing = []
    if round_ := step.table.playing:
        for seat in step.table.waited_for:
            prices = round_.prices(seat.box or 0)
            offered.update(_affordable(step, seat, prices))
            pricing += [seat.user] * any(prices.values())
    step.change(offered=tuple(sorted(offered)), pricing=tuple(pricing))


def question(step: Step, user: int) -> Question:
    if not step.books.terms_at(step.place).table.hints:
        raise Refusal("Hints are turned off at this table.")
    round_, seat, index = _require_turn(step, user)
    box, (upcard, hole) = round_.boxes[index], round_.dealer
    unseen = [VALUE[card] for card in (hole, *shoes.in_use(step).undealt(round_.position, round_.start))]
    return Question(
        round_.rules,
        Position(
            box.cards_in_play, upcard, tuple(_affordable(step, seat, round_.prices(index))), len(box.hands)
        ),
        tuple(unseen.count(value) for value in range(1, 11)),
        box.bet,
        (step.table.number, seat.moved),
    )


def note_hint(step: Step, user: int, asked: tuple[int, int], best: Move) -> None:
    """Mark the decision as hinted, unless the player has made it while the coach was thinking."""
    seat = step.table.seat_of(user)
    if seat and (step.table.number, seat.moved) == asked:
        step.change_seat(seat, hint=best)


def _require_turn(step: Step, user: int) -> tuple[Round, Seat, int]:
    table = step.table
    round_, seat = table.playing, table.seat_of(user)
    if round_ is None:
        raise Stale("No hand is being played just now.")
    if seat and seat.box is not None and seat.box in round_.waiting_for:
        return round_, seat, seat.box
    names = ", ".join(plain(other.name) for other in table.waited_for)
    advice = "" if seat else " Press **Bet** to join the next round."
    raise Refusal(f"It is not your turn: the dealer is waiting for {names}.{advice}")


def _affordable(step: Step, seat: Seat, prices: dict[Move, int]) -> list[Move]:
    balance = step.books.balance(seat.user) if any(prices.values()) else 0
    return [move for move, price in prices.items() if price <= balance]


def _either(moves: list[Move]) -> str:
    *others, last = moves
    return f"{', '.join(others)} or {last}" if others else last


def _settle(step: Step, round_: Round) -> None:
    table, books = step.table, step.books
    round_id = history.add_round(step.tx, books.server, table.shoe.id, table.number, books.now, round_)
    balances = {}
    for seat in table.seats:
        if seat.box is None:
            continue
        box = round_.boxes[seat.box]
        result = settle(round_, box)
        step.move("settle", seat.user, Account.STAKE, Account.HOUSE, box.staked)
        balances[seat.box] = balance = step.pay("payout", seat.user, Account.HOUSE, box.staked + result.net)
        history.add_play(
            step.tx, books.server, seat.user, books.season, round_id, seat.box, result.net, balance
        )
        tally(books, seat.user, box.staked, result)
    step.settled = True
    step.change(
        seats=tuple(seat for seat in table.seats if not seat.leaving),
        balances=tuple(balances[box] for box in range(len(round_.boxes))),
        shoe=replace(table.shoe, dealt=round_.position, used_at=books.now),
        clock_started=step.now,
        first_bet_at=step.now,  # for booked bets, so that the result stays on show for a while
    )
    prepare(step)
