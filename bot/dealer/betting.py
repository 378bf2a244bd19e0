"""Between rounds: taking a seat with a bet, and changing or withdrawing that bet."""

from bot.bank.economy import with_bailout_offer
from bot.bank.terms import Terms
from bot.dealer import bet_sizes, dealing, side_stakes
from bot.dealer.bet_sizes import Size, Wager
from bot.dealer.preparing import prepare
from bot.dealer.side_stakes import Asked
from bot.dealer.step import StaleClick, Step
from bot.dealer.table import NoticeKind, Seat
from bot.engine.side_bets import NO_SIDES, SideStakes
from bot.place import Player
from bot.text.amounts import check_amount, parse_amount, without_currency
from bot.text.messages import plural
from bot.text.refusal import Refusal

MOST_TYPING = 20  # Any one of them earns the extension, so the list can be cut short.


class TableFull(Refusal):
    """The bet is valid, but there is no seat for it here."""

    def __init__(self, terms: Terms, wager: Wager, bet_id: int) -> None:
        seats = terms.table.seats
        super().__init__(
            plural(
                "The table is full: it has {count} seat.", "The table is full: it has {count} seats.", seats
            )
        )
        self.terms = terms
        self.wager = wager
        self.bet_id = bet_id


def look(step: Step) -> None:
    """`prepare`, for a player who asks to see the table."""
    terms, table, owner = prepare(step), step.table, step.ref.owner
    if table.playing or (table.seats and not owner):
        return
    step.ref.kind.require_open(terms, step.place)
    if owner:
        usual = last_bet(step, owner).bet or bet_sizes.starter_bet(terms)
        table.starter_bet = bet_sizes.within(usual, terms.table, step.balance(owner))


def bet_or_resume(
    step: Step, player: Player, asked: str | int, bet_id: int, offer_id: int = 0, sides: Asked | None = None
) -> None:
    """`bet`, except that a table which takes no bookings shows its unfinished hand and takes no bet."""
    if step.table.playing and not step.ref.kind.takes_bookings:
        step.table.add_notice(NoticeKind.HAND_FIRST)
    else:
        bet(step, player, asked, bet_id, offer_id, sides)


def bet(
    step: Step, player: Player, asked: str | int, bet_id: int, offer_id: int = 0, sides: Asked | None = None
) -> None:
    """Take a seat and stake a bet, typed or as an amount. It replaces any bet that the player had waiting.

    An offer can be used once, at any table, since the stake's ledger key contains `offer_id`.
    """
    terms, table, kind = prepare(step), step.table, step.ref.kind
    if key := f"offer:{offer_id}" if offer_id else "":
        step.books.require_first_time(key)
    if table.playing and not kind.takes_bookings:
        raise StaleClick("Finish this hand first. No new bet was taken.")
    kind.require_open(terms, step.place)
    step.books.admit(player)
    seat = table.seat_of(player.id) or Seat(player.id, player.name)
    if bet_id in (seat.bet_id, seat.changed_id):
        raise StaleClick("That bet has been placed already.")
    wager = _wager(step, seat, asked, sides or {}, terms)
    if not table.has_room_for(player.id, terms.table.seats):
        raise TableFull(terms, wager, bet_id)

    if not table.has_bets:
        table.first_bet_at, table.extended, table.reveal_seconds = step.now, False, 0
    if seat not in table.seats:
        if len(table.seats) == 1:
            table.crowded_at = step.now
        table.seats += (seat,)
    if seat.bet:
        seat.changed_id = bet_id
    else:
        seat.bet_id, seat.changed_id = bet_id, 0
    step.restake(seat, *wager, key)
    seat.name, seat.leaving, seat.away = player.name, False, False
    table.typing = tuple(user for user in table.typing if user != player.id)
    dealing.deal_if_ready(step)


def bet_again(step: Step, player: Player, size: Size, after_round: int, bet_id: int) -> None:
    """Same bet, ×2 or ½. Each starts from the last bet that was dealt to, so a double tap is harmless."""
    usual, sides = last_bet(step, player.id)
    wanted = Wager(usual or bet_sizes.starter_bet(prepare(step)), sides).scaled(size.of)
    bet_in_one_tap(step, player, wanted, after_round, bet_id)


def bet_in_one_tap(step: Step, player: Player, wanted: Wager, after_round: int, bet_id: int) -> None:
    table = step.table
    # A tap that just missed the deal bets on the next round, unless the player is already in this one.
    just_missed = after_round == table.number - 1 and player.id not in dict(table.players)
    if not (just_missed and step.ref.kind.takes_bookings):
        dealing.require_betting(step, after_round)
    seat, limits = table.seat_of(player.id) or Seat(*player), prepare(step).table
    amount, sides = bet_sizes.wager_within(wanted, limits, step.balance(player.id) + seat.staked)
    if (amount, sides) != (seat.bet, seat.sides):
        bet(step, player, amount, bet_id, sides=sides.placed)
    elif not table.playing and step.ref.kind.deals_now(table):
        dealing.deal(step)
    else:
        raise Refusal("Your bet of {bet:chips} is in already. Press **Bet** to change it.", bet=amount)


def withdraw(step: Step, user: int) -> None:
    """Take an undealt bet back, and keep the seat."""
    seat = step.table.seat_of(user)
    if seat is None or not seat.bet:
        raise Refusal("You have no bet waiting at this table. One that has been dealt to is played out.")
    if not seat.last_bet:
        seat.remember_bet()
    dealing.take_back(step, seat)


def mark_typing(step: Step, user: int) -> None:
    """Record an open Bet form. If the time to bet runs out meanwhile, it is extended once."""
    table = step.table
    if table.seats and step.ref.kind.takes_bookings and user not in table.typing:
        table.typing = (*table.typing, user)[-MOST_TYPING:]


def last_bet(step: Step, user: int) -> Wager:
    """The user's last bet that was dealt to, here or else anywhere in the server."""
    table, seat = step.table, step.table.seat_of(user)
    if seat and seat.last_bet:
        return Wager(seat.last_bet, seat.last_sides)
    if user == step.ref.owner and table.round:
        return bet_sizes.wager_on(table.round.boxes[0])
    return bet_sizes.last_bet_played(step.books, user)


def reference_bet(step: Step, user: int) -> Wager:
    """The bet that the Bet form opens with, and that `x2` doubles."""
    return seat_wager(step.table.seat_of(user)) or last_bet(step, user)


def seat_wager(seat: Seat | None) -> Wager | None:
    """The seat's waiting bet, or else its last one that was dealt to."""
    if seat and seat.bet:
        return Wager(seat.bet, seat.sides)
    return Wager(seat.last_bet, seat.last_sides) if seat and seat.last_bet else None


def _wager(step: Step, seat: Seat, asked: str | int, sides: Asked, terms: Terms) -> Wager:
    balance = step.balance(seat.user) + seat.staked
    try:
        amount, carried_over = _read(step, seat, asked, sides, terms, balance)
        return Wager(amount, side_stakes.for_bet(amount, {**carried_over.placed, **sides}, terms, balance))
    except Refusal as refusal:
        raise with_bailout_offer(
            step.books, seat.user, refusal, counted=seat.staked, bankroll=step.ref.bankroll
        ) from None


def _read(step: Step, seat: Seat, asked: str | int, sides: Asked, terms: Terms, balance: int) -> Wager:
    """Parse the bet. `x2` or `+50` also carries over the earlier side bets that `sides` does not name."""
    lowest, highest, carried_over = terms.table.min_bet, terms.table.max_bet, NO_SIDES
    if isinstance(asked, str):
        typed = without_currency(asked, terms.economy.currency)
        if not bet_sizes.is_sum(typed):
            return Wager(parse_amount(typed, balance=balance, lowest=lowest, highest=highest))
        earlier = reference_bet(step, seat.user)
        unnamed = SideStakes.of(
            {side: each for side, each in earlier.sides.placed.items() if side not in sides}
        )
        asked, carried_over = bet_sizes.typed_wager(typed, Wager(earlier.bet, unnamed), terms.table, balance)
    return Wager(check_amount(asked, balance=balance, lowest=lowest, highest=highest), carried_over)
