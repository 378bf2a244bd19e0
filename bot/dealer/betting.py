"""Between rounds: seats, bets and the deal."""

from bot.bank.amounts import check_amount, parse_amount, without_currency
from bot.bank.economy import with_way_back
from bot.bank.terms import Terms
from bot.dealer import clocks, playing, shuffling
from bot.dealer.playing import Stale
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.dealer.table import Seat, Table
from bot.engine import play
from bot.messages import msg, plural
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
    terms, table = prepare(step), step.table
    if not terms.allows(step.place):
        raise _wrong_channel(terms)
    step.books.admit(player)
    seat = table.seat_of(player.id) or Seat(player.id, player.name)
    if bet_id in (seat.bet_id, seat.changed_id):
        raise Stale(msg("That bet has been placed already."))
    _require_room(table, seat, terms.table.seats)
    amount = _amount(step, seat, asked, terms)

    if amount > seat.bet:
        step.stake("bet", player.id, amount - seat.bet)
    else:
        step.pay("refund", player.id, Account.STAKE, seat.bet - amount)
    if not table.has_bets:
        table.first_bet_at = step.now
    if seat not in table.seats:
        if len(table.seats) == 1:
            table.crowded_at = step.now
        table.seats += (seat,)
    if seat.bet:
        seat.changed_id = bet_id
    else:
        seat.bet_id = bet_id
    seat.name, seat.bet, seat.leaving = player.name, amount, False
    _deal_if_ready(step)


def same_bet(step: Step, player: Player, after_round: int, bet_id: int) -> None:
    _require_betting(step, after_round)
    seat = step.table.seat_of(player.id)
    if seat is None or not (seat.last_bet or seat.bet):
        raise Refusal(msg("You have no bet to repeat at this table. Press **Bet** to take a seat."))
    if not seat.bet:
        bet(step, player, seat.last_bet, bet_id)
    elif step.table.waited_for:
        raise Refusal(msg("Your bet of {bet:chips} is in already. Press **Bet** to change it.", bet=seat.bet))
    else:
        deal(step)


def deal_early(step: Step, player: Player, after_round: int) -> None:
    _require_betting(step, after_round)
    seat, table = step.table.seat_of(player.id), step.table
    if seat is None or not seat.bet:
        raise Refusal(msg("Only a player with a bet on the table can deal. Press **Bet** first."))
    if table.waited_for:
        raise Refusal(
            msg(
                "{players:name list} can still bet. The cards come out {deadline:when} at the latest.",
                players=[other.name for other in table.waited_for],
                deadline=clocks.deadline(table, step.ref.kind) or 0,
            )
        )
    deal(step)


def leave(step: Step, user: int) -> None:
    """Return an undealt bet and give up the seat. A hand that has been dealt is played out first."""
    seat, table = step.table.seat_of(user), step.table
    if seat is None:
        raise Refusal(msg("You have no seat at this table."))
    if seat.leaving:
        raise Refusal(msg("You are leaving already, as soon as this round is over."))
    step.return_bet(seat)
    if table.playing and seat.box is not None:
        seat.leaving = True
        return
    table.seats = tuple(other for other in table.seats if other is not seat)
    if len(table.seats) == 1:
        table.seats[0].slow = False  # Nobody is kept waiting now.
    prepare(step)
    _deal_if_ready(step)


def deal(step: Step) -> None:
    """Deal to the seats that have bet. The others are given up."""
    prepare(step)
    _deal(step)


def _deal_if_ready(step: Step) -> None:
    table = step.table
    if table.seats and not table.playing and step.ref.kind.deals_now(table):
        _deal(step)


def _deal(step: Step) -> None:
    table = step.table
    betting = [seat for seat in table.seats if seat.bet]
    table.seats = tuple(
        Seat(seat.user, seat.name, bet_id=seat.bet_id, changed_id=seat.changed_id, last_bet=seat.bet, box=box)
        for box, seat in enumerate(betting)
    )
    if not betting:
        return
    shoe = shuffling.for_deal(step, min(seat.bet_id for seat in betting))
    table.number += 1
    table.players = tuple(Player(seat.user, seat.name) for seat in betting)
    table.balances = ()
    table.clock_started = step.now
    table.shoe.used_at = step.books.now
    bets, together = [seat.bet for seat in betting], table.terms.pace == "together"
    playing.advance(step, play.deal(table.rules, bets, shoe, table.shoe.dealt, together=together))


def _amount(step: Step, seat: Seat, asked: str | int, terms: Terms) -> int:
    balance, lowest, highest = step.balance(seat.user) + seat.bet, terms.table.min_bet, terms.table.max_bet
    try:
        if isinstance(asked, int):
            return check_amount(asked, balance=balance, lowest=lowest, highest=highest)
        typed = without_currency(asked, terms.economy.currency)
        return parse_amount(typed, balance=balance, lowest=lowest, highest=highest)
    except Refusal as refusal:
        if not step.ref.plays_for_the_season:
            raise  # Only a season has a bailout to offer.
        raise with_way_back(step.books, seat.user, refusal, counted=seat.bet) from None


def _require_room(table: Table, seat: Seat, seats: int) -> None:
    staying = [other for other in table.seats if not other.leaving]
    # After an admin has taken seats away, those who bet first keep theirs.
    ahead = [other for other in staying if other.bet or seat not in staying]
    if not seat.bet and len(ahead) >= seats:
        raise Refusal(
            plural(
                "The table is full: it has {count} seat. Try another channel or a thread.",
                "The table is full: it has {count} seats. Try another channel or a thread.",
                count=seats,
            )
        )


def _require_betting(step: Step, after_round: int) -> None:
    if step.table.playing or step.table.number != after_round:
        raise Stale(msg("That round has been dealt already. The table shows where things stand."))


def _wrong_channel(terms: Terms) -> Refusal:
    return Refusal(
        msg(
            "Blackjack is played in {channels:channel list}. An admin can change that with "
            "`/casino channels`.",
            channels=terms.channels,
        )
    )
