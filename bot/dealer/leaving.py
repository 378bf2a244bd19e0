"""Giving up a seat: by choice, by a ban or a break, or by deleting one's data."""

from bot.dealer import dealing, playing
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.dealer.table import Notice, Seat
from bot.place import ERASED_PLAYER, Player
from bot.text.refusal import Refusal


def leave(step: Step, user: int) -> None:
    """An undealt bet comes back. A hand that has been dealt stands as soon as play reaches it."""
    seat, table = step.table.seat_of(user), step.table
    if seat is None:
        raise Refusal("You have no seat at this table.")
    if step.ref.kind.keeps_seats:
        raise Refusal("A seat at this table is kept to the end.")
    if seat.leaving:
        raise Refusal("You are leaving already, as soon as this round is over.")
    if table.playing and seat.box is not None:
        step.return_bet(seat)
        seat.leaving = True
        playing.advance(step, table.playing)
    else:
        _give_up(step, seat)


def bar(step: Step, user: int) -> None:
    """After a ban or a break, return an undealt bet. The player may finish a hand, but stake no more."""
    seat, table = step.table.seat_of(user), step.table
    if seat is None or not step.books.is_barred(user):
        return
    if step.ref.kind.keeps_seats:
        step.ref.kind.recheck_players(step)
    elif table.playing and seat.box is not None:
        step.return_bet(seat)
        seat.away = True
    else:
        _give_up(step, seat)


def forget(step: Step, user: int) -> None:
    """Take a player who has deleted their data out of the saved table."""
    table = step.table
    table.last_nets = tuple((player, net) for player, net in table.last_nets if player.id != user)
    table.typing = tuple(other for other in table.typing if other != user)
    table.notices = tuple(Notice(notice.news, _without(notice.players, user)) for notice in table.notices)
    seat = table.seat_of(user)
    if not table.playing:  # They are in an open round only if they have bet again since.
        table.players = _without(table.players, user)
    if step.ref.kind.keeps_seats:
        step.ref.kind.recheck_players(step)
    elif seat and not seat.bet and not (table.playing and seat.box is not None):
        _give_up(step, seat)


def _give_up(step: Step, seat: Seat) -> None:
    table = step.table
    dealing.take_back(step, seat)
    table.seats = tuple(other for other in table.seats if other is not seat)
    if len(table.seats) == 1:
        table.seats[0].slow = False  # Nobody else is waiting for them now.
    prepare(step)
    dealing.deal_if_ready(step)


def _without(players: tuple[Player, ...], user: int) -> tuple[Player, ...]:
    return tuple(ERASED_PLAYER if player.id == user else player for player in players)
