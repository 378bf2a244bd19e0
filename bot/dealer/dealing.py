"""Starting a round: when to deal, and which seats are dealt to."""

from bot.dealer import deadlines, playing, shuffling
from bot.dealer.preparing import prepare
from bot.dealer.step import StaleClick, Step
from bot.dealer.table import Notice, NoticeKind, Seat, Sitting
from bot.engine import play
from bot.engine.payouts import settle
from bot.place import Player
from bot.text.refusal import Refusal


def deal_early(step: Step, player: Player, after_round: int) -> None:
    require_betting(step, after_round)
    seat, table = step.table.seat_of(player.id), step.table
    if seat is None or not seat.bet:
        raise Refusal("Only a player with a bet on the table can deal. Press **Bet** first.")
    if table.waited_for:
        raise Refusal(
            "{players:name list} can still bet. The cards come out {deadline:when} at the latest.",
            players=[other.name for other in table.waited_for],
            deadline=deadlines.deadline(table, step.ref.kind) or 0,
        )
    deal(step)


def deal(step: Step) -> None:
    """Deal to the seats that have bet, and free the others. Wait if new settings have returned a bet."""
    had_bets = [seat.bet for seat in step.table.seats]
    prepare(step)
    if had_bets == [seat.bet for seat in step.table.seats]:
        _deal(step)


def deal_if_ready(step: Step) -> None:
    table = step.table
    if not table.playing and step.ref.kind.deals_now(table):
        _deal(step)


def require_betting(step: Step, after_round: int) -> None:
    if step.table.playing or step.table.number != after_round:
        raise StaleClick("That round has been dealt already. The table shows where things stand.")


def take_back(step: Step, seat: Seat) -> None:
    """Return an undealt bet. If it was the only one, the time to bet starts again."""
    table = step.table
    if seat.bet:
        step.return_bet(seat)
        if not table.playing and not table.has_bets:
            table.clock_started = step.now


def _deal(step: Step) -> None:
    table, kind = step.table, step.ref.kind
    kind.before_deal(step)
    for seat in table.seats if table.has_bets else ():  # Computers never play without a member.
        if seat.is_computer and not seat.bet and step.balance(seat.user) >= table.terms.min_bet:
            step.restake(seat, kind.computer_bet(step, seat))
    missed = tuple(seat.player for seat in table.waited_for)
    betting = []
    for seat in table.seats:
        if seat.bet and not kind.keeps_seats and step.books.is_barred(seat.user):
            step.return_bet(seat)
        elif seat.bet:
            betting.append(seat)
    table.seats = tuple(
        Seat(
            seat.user,
            seat.name,
            bet_id=seat.bet_id,
            changed_id=seat.changed_id,
            last_bet=seat.bet,
            last_sides=seat.sides,
            box=box,
            leaving=seat.leaving,
        )
        for box, seat in enumerate(betting)
    )
    table.typing, table.extended = (), False
    if not betting:
        if not kind.private:
            table.add_notice(NoticeKind.LAPSED)
        return

    shoe = shuffling.for_deal(step, min((seat.bet_id for seat in betting if seat.bet_id), default=0))
    if last := table.round:
        nets = [settle(last, box).net for box in last.boxes]
        table.last_nets = tuple(zip(table.players, nets, strict=True))
    table.notices = (Notice(NoticeKind.MISSED, missed),) if missed else ()
    table.number += 1
    if not kind.private:  # An emptied private table forgets who its player was, but there is only one.
        sittings = {player.id: each for player, each in zip(table.players, table.sittings, strict=False)}
        table.sittings = tuple(sittings.get(seat.user, Sitting()) for seat in betting)
    table.players = tuple(seat.player for seat in betting)
    table.balances, table.cut_short, table.reveal_seconds = (), (), 0
    table.clock_started = step.now
    table.shoe.used_at = step.books.now
    bets, together = [seat.bet for seat in betting], table.terms.pace == "together"
    sides = [seat.sides for seat in betting] if any(seat.sides.total for seat in betting) else ()
    playing.advance(
        step, play.deal(table.rules, bets, shoe, table.shoe.dealt, together=together, side_stakes=sides)
    )
