"""Between rounds: seats, bets and the deal."""

from msgspec.structs import replace

from bot.bank.amounts import TooFewChips, check_amount, parse_amount, without_currency
from bot.bank.economy import too_few_chips
from bot.bank.terms import Terms
from bot.chips import chips
from bot.dealer import playing, shoes
from bot.dealer.playing import Stale
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.dealer.table import Seat, Table
from bot.engine import play
from bot.markup import plain, when
from bot.place import Player
from bot.refusal import Refusal
from bot.store.ledger import Account


def look(step: Step) -> None:
    """`prepare`, in a channel where play is allowed."""
    terms = prepare(step)
    if not terms.allows(step.place) and not step.table.seats:
        raise _wrong_channel(terms)


def bet(step: Step, player: Player, asked: str | int, bet_id: int) -> None:
    """Take a seat and stake a bet, typed or as an amount, in place of any that the player had waiting."""
    terms = prepare(step)
    if not terms.allows(step.place):
        raise _wrong_channel(terms)
    step.books.admit(player)
    table = step.table
    seat = table.seat_of(player.id) or Seat(player.id, player.name)
    if bet_id in (seat.bet_id, seat.changed_id):
        raise Stale("That bet has been placed already.")
    _require_room(table, seat, terms.table.seats)
    try:
        amount = _amount(asked, step.books.balance(player.id) + seat.bet, terms)
    except TooFewChips as refusal:
        raise too_few_chips(step.books, player.id, str(refusal)) from None

    if amount > seat.bet:
        step.stake("bet", player.id, amount - seat.bet)
    else:
        step.pay("refund", player.id, Account.STAKE, seat.bet - amount)
    if not any(other.bet for other in table.seats):
        step.change(first_bet_at=step.now)
    if seat not in table.seats:
        step.change(seats=(*table.seats, seat))
        if len(table.seats) == 1:
            step.change(crowded_at=step.now)
    ids = {"changed_id" if seat.bet else "bet_id": bet_id}
    step.change_seat(seat, name=player.name, bet=amount, leaving=False, **ids)
    _deal_if_all_have_bet(step)


def same_bet(step: Step, player: Player, after_round: int, bet_id: int) -> None:
    _require_betting(step, after_round)
    seat = step.table.seat_of(player.id)
    if seat is None or not (seat.last_bet or seat.bet):
        raise Refusal("You have no bet to repeat at this table. Press **Bet** to take a seat.")
    if not seat.bet:
        bet(step, player, seat.last_bet, bet_id)
    elif step.table.waited_for:
        raise Refusal(f"Your bet of {chips(seat.bet)} is in already. Press **Bet** to change it.")
    else:
        deal(step)


def deal_early(step: Step, player: Player, after_round: int) -> None:
    _require_betting(step, after_round)
    seat, table = step.table.seat_of(player.id), step.table
    if seat is None or not seat.bet:
        raise Refusal("Only a player with a bet on the table can deal. Press **Bet** first.")
    if table.waited_for:
        names = ", ".join(plain(other.name) for other in table.waited_for)
        raise Refusal(f"{names} can still bet. The cards come out {when(table.deadline or 0)} at the latest.")
    deal(step)


def leave(step: Step, user: int) -> None:
    """Return an undealt bet and give up the seat. A hand that has been dealt is played out first."""
    seat = step.table.seat_of(user)
    if seat is None:
        raise Refusal("You have no seat at this table.")
    if seat.leaving:
        raise Refusal("You are leaving already, as soon as this round is over.")
    step.pay("refund", user, Account.STAKE, seat.bet)
    if step.table.playing and seat.box is not None:
        step.change_seat(seat, bet=0, leaving=True)
    else:
        step.change(seats=tuple(other for other in step.table.seats if other is not seat))
        if len(step.table.seats) == 1:
            step.change_seat(step.table.seats[0], slow=False)  # Nobody is kept waiting now.
        prepare(step)
        _deal_if_all_have_bet(step)


def deal(step: Step) -> None:
    """Deal to the seats that have bet. The others are given up."""
    prepare(step)
    _deal(step)


def _deal_if_all_have_bet(step: Step) -> None:
    # A new table waits out its time, so that friends can sit down.
    table = step.table
    if table.round and not table.playing and table.seats and not table.waited_for:
        _deal(step)


def _deal(step: Step) -> None:
    table = step.table
    betting = [seat for seat in table.seats if seat.bet]
    seats = (
        Seat(seat.user, seat.name, bet_id=seat.bet_id, changed_id=seat.changed_id, last_bet=seat.bet, box=box)
        for box, seat in enumerate(betting)
    )
    step.change(seats=tuple(seats))
    if not betting:
        return
    shoe = shoes.for_deal(step, min(seat.bet_id for seat in betting))
    step.change(
        number=table.number + 1,
        players=tuple(Player(seat.user, seat.name) for seat in betting),
        balances=(),
        clock_started=step.now,
        shoe=replace(step.table.shoe, used_at=step.books.now),
    )
    bets, together = [seat.bet for seat in betting], table.terms.pace == "together"
    playing.carry_on(step, play.deal(table.rules, bets, shoe, table.shoe.dealt, together=together))


def _amount(asked: str | int, balance: int, terms: Terms) -> int:
    lowest, highest = terms.table.min_bet, terms.table.max_bet
    if isinstance(asked, int):
        return check_amount(asked, balance=balance, lowest=lowest, highest=highest)
    typed = without_currency(asked, terms.economy.currency)
    return parse_amount(typed, balance=balance, lowest=lowest, highest=highest)


def _require_room(table: Table, seat: Seat, seats: int) -> None:
    staying = [other for other in table.seats if not other.leaving]
    # After an admin has taken seats away, those who bet first keep theirs.
    ahead = [other for other in staying if other.bet or seat not in staying]
    if not seat.bet and len(ahead) >= seats:
        count = f"{seats} seat{'s' * (seats > 1)}"
        raise Refusal(f"The table is full: it has {count}. Try another channel or a thread.")


def _require_betting(step: Step, after_round: int) -> None:
    if step.table.playing or step.table.number != after_round:
        raise Stale("That round has been dealt already. The table shows where things stand.")


def _wrong_channel(terms: Terms) -> Refusal:
    channels = ", ".join(f"<#{channel}>" for channel in terms.channels)
    return Refusal(f"Blackjack is played in {channels}. An admin can change that with `/casino channels`.")
