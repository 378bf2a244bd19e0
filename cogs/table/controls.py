"""The table's rows of buttons.

A tap can change the buttons under a finger that taps twice, so nothing there may stake chips, whether the
message's top or its bottom stays put. A round therefore has its moves in two rows, and a harmless row
below. Between rounds, the quiet lines and a harmless row take the room of the moves, and the last row has
whatever bets or deals. A row holds three buttons, or two moves, since more would wrap on a phone.
"""

from discord import ButtonStyle

from bot.dealer.bet_sizes import Size
from bot.dealer.preparing import terms_tag
from bot.dealer.view import TableView
from bot.engine.round import MOVE_NAMES, Move, Phase
from bot.text.messages import layout, msg, msg_in
from bot.ui.layout import Component, button, row, text, with_emoji
from cogs.table import bets, buttons, solo
from cogs.table.payoff import BLANK_LINE
from cogs.wallet.bailout import take_bailout_aside

# A player who cannot read the table's language relies on these, and on each move's position.
_LOOKS = {
    Move.HIT: ("🃏", ButtonStyle.success),
    Move.STAND: ("✋", ButtonStyle.danger),
    Move.DOUBLE: ("💰", ButtonStyle.primary),
    Move.SPLIT: ("✂️", ButtonStyle.secondary),
    Move.SURRENDER: ("🏳️", ButtonStyle.secondary),
    Move.INSURE: ("🛡️", ButtonStyle.success),
    Move.DECLINE: ("🚫", ButtonStyle.primary),
}


def controls(view: TableView) -> list[Component | None]:
    if view.ref.kind.private:
        return _solo_playing(view) if view.playing else _solo_betting(view)
    if view.ref.kind.temporary and not view.seats:
        return []
    return _playing(view) if view.playing else _betting(view)


def _playing(view: TableView) -> list[Component | None]:
    return [*move_rows(view), row(_hint(view) if view.terms.hints else None, *_stakes_nothing(view))]


def _betting(view: TableView) -> list[Component | None]:
    can_deal = any(seat.bet for seat in view.seats) and not view.waited_for
    style = ButtonStyle.secondary if can_deal else ButtonStyle.primary
    bets_in_one_tap = _again(view, style) if view.number else [_starter(view, style)]
    if can_deal:
        deal = button(msg("Deal"), buttons.deal.id(view.ref.id, view.number, view.turn), ButtonStyle.primary)
        bets_in_one_tap = [bets_in_one_tap[0], deal]
    return [*room_for_surrender(view), row(*_stakes_nothing(view), _bailout(view)), row(*bets_in_one_tap)]


def _solo_playing(view: TableView) -> list[Component | None]:
    return [*move_rows(view), row(_hint(view), _check_count(view))]


def _solo_betting(view: TableView) -> list[Component | None]:
    other = button(msg_in("button", "Bet"), bets.ask_for_bet.id(view.ref.id))
    if not view.phase:
        return [row(other), row(_starter(view, ButtonStyle.primary))]
    share = button(msg("Share"), solo.share.id(view.ref.id, view.number))
    return [
        *room_for_surrender(view),
        row(other, share, _bailout(view) or _check_count(view)),
        row(*_again(view, ButtonStyle.primary)),
    ]


def room_for_surrender(view: TableView) -> list[Component]:
    """Between rounds, the height of the row that Surrender had."""
    return [text(BLANK_LINE, BLANK_LINE)] if view.rules.surrender and view.phase else []


def move_rows(view: TableView) -> list[Component | None]:
    def move_button(move: Move) -> Component:
        custom_id = buttons.move.id(view.ref.id, move, view.number, view.turn)
        emoji, style = _LOOKS[move]
        return with_emoji(emoji, button(MOVE_NAMES[move], custom_id, style, enabled=move in view.offered))

    first = (Move.INSURE, Move.DECLINE) if view.phase is Phase.INSURANCE else (Move.HIT, Move.STAND)
    return [
        row(*map(move_button, first)),
        row(move_button(Move.DOUBLE), move_button(Move.SPLIT)),
        row(move_button(Move.SURRENDER)) if view.rules.surrender else None,
    ]


def _stakes_nothing(view: TableView) -> list[Component | None]:
    last = None
    if any(seat.bet for seat in view.seats):
        last = button(msg("Withdraw"), bets.withdraw.id(view.ref.id))
    elif view.terms.solo and not view.phase:
        last = button(msg_in("button", "Solo"), solo.open_solo.id())
    return [
        button(msg_in("button", "Bet"), bets.ask_for_bet.id(view.ref.id)),
        button(msg("Leave"), buttons.leave.id(view.ref.id)),
        last,
    ]


def _again(view: TableView, style: ButtonStyle) -> list[Component]:
    terms = terms_tag(view.rules, view.terms)

    def again(size: Size) -> str:
        return bets.again.id(view.ref.id, size, terms, view.number, view.turn)

    return [
        button(msg("Same bet"), again(Size.SAME), style),
        button(layout("×2"), again(Size.TWICE)),
        button(layout("½"), again(Size.HALF)),
    ]


def _starter(view: TableView, style: ButtonStyle) -> Component:
    bet, terms = view.starter_bet, terms_tag(view.rules, view.terms)
    custom_id = bets.stake.id(view.ref.id, bet, terms, view.number, view.turn)
    return button(msg("Play {bet:chips}", bet=bet), custom_id, style)


def _bailout(view: TableView) -> Component | None:
    """Shown once a round has left somebody too little to bet. The bank decides whether they get one."""
    somebody_is_broke = view.results and any(balance < view.terms.min_bet for balance in view.balances)
    if somebody_is_broke and view.bailouts:
        return button(msg_in("button", "Bailout"), take_bailout_aside.id())
    return None


def _hint(view: TableView) -> Component:
    return button(msg("Hint"), buttons.hint.id(view.ref.id), enabled=view.terms.hints)


def _check_count(view: TableView) -> Component | None:
    return button(msg("Check my count"), buttons.check_count.id(view.ref.id)) if view.terms.hints else None
