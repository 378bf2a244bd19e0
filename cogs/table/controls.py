"""The table's rows of buttons.

A move that ends the round changes the buttons under a finger that may tap twice. So the moves are in the
first rows, with at least one row below; and between rounds, whatever stakes chips in one tap is in the last
row, with two rows above. A row holds four buttons, or two moves, since more would wrap on a phone.
"""

from discord import ButtonStyle

from bot.chips import CHIP
from bot.dealer.bet_sizes import Size
from bot.dealer.preparing import terms_tag
from bot.dealer.view import TableView
from bot.engine.round import MOVE_NAMES, Move, Phase
from bot.text.messages import layout, msg, msg_in
from bot.ui.layout import Component, button, row, with_emoji
from cogs.table import bets, buttons, solo
from cogs.table.hands import is_crowded
from cogs.wallet.bailout import take_bailout_aside

WIDE_BET = 1_000 * CHIP  # With four digits, the starter's button would wrap the row that it shares.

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
    booked = any(seat.bet for seat in view.seats)
    return [
        *move_rows(view),
        row(_hint(view) if view.terms.hints else None, *_stakes_nothing(view)),
        row(_withdraw(view)) if booked else None,
    ]


def _betting(view: TableView) -> list[Component | None]:
    has_bets = any(seat.bet for seat in view.seats)
    deal_id = buttons.deal.id(view.ref.id, view.number, view.turn)
    deal = button(msg("Deal"), deal_id, ButtonStyle.success, enabled=has_bets and not view.waited_for)
    if not view.number:
        one_tap = row(_starter(view, ButtonStyle.primary))
    else:
        one_tap = row(*_again(view), _starter(view) if view.starter_bet < WIDE_BET else None)
    keeps_its_place = view.results and not is_crowded(view)  # A full table has no room for an idle row.
    return [
        row(*_stakes_nothing(view), _bailout(view)),
        row(deal, _withdraw(view, enabled=has_bets)) if has_bets or keeps_its_place else None,
        one_tap,
    ]


def _solo_playing(view: TableView) -> list[Component | None]:
    return [*move_rows(view), row(_hint(view))]


def _solo_betting(view: TableView) -> list[Component | None]:
    other = button(msg("Bet another amount"), bets.ask_for_bet.id(view.ref.id))
    if not view.results:
        return [row(other), row(_starter(view, ButtonStyle.primary))]
    share = button(msg("Share"), solo.share.id(view.ref.id, view.number))
    return [row(other), row(share, _bailout(view)), row(*_again(view))]


def move_rows(view: TableView) -> list[Component | None]:
    def move_button(move: Move) -> Component:
        custom_id = buttons.move.id(view.ref.id, move, view.number, view.turn)
        emoji, style = _LOOKS[move]
        return with_emoji(emoji, button(MOVE_NAMES[move], custom_id, style, enabled=move in view.offered))

    if view.phase is Phase.INSURANCE:
        return [row(move_button(Move.INSURE), move_button(Move.DECLINE))]
    return [
        row(move_button(Move.HIT), move_button(Move.STAND)),
        row(move_button(Move.DOUBLE), move_button(Move.SPLIT)),
        row(move_button(Move.SURRENDER)) if view.rules.surrender else None,
    ]


def _stakes_nothing(view: TableView) -> list[Component | None]:
    return [
        button(msg_in("button", "Bet"), bets.ask_for_bet.id(view.ref.id)),
        button(msg_in("button", "Solo"), solo.open_solo.id()) if view.terms.solo else None,
        button(msg("Leave"), buttons.leave.id(view.ref.id)),
    ]


def _again(view: TableView) -> list[Component]:
    terms = terms_tag(view.rules, view.terms)

    def again(size: Size) -> str:
        return bets.again.id(view.ref.id, size, terms, view.number, view.turn)

    return [
        button(msg("Same bet"), again(Size.SAME), ButtonStyle.primary),
        button(layout("×2"), again(Size.TWICE)),
        button(layout("½"), again(Size.HALF)),
    ]


def _starter(view: TableView, style: ButtonStyle = ButtonStyle.secondary) -> Component:
    bet, terms = view.starter_bet, terms_tag(view.rules, view.terms)
    custom_id = bets.stake.id(view.ref.id, bet, terms, view.number, view.turn)
    return button(msg("Play {bet:chips}", bet=bet), custom_id, style)


def _bailout(view: TableView) -> Component | None:
    """Shown once a round has left somebody too little to bet. The bank decides whether they get one."""
    somebody_is_broke = any(balance < view.terms.min_bet for balance in view.balances)
    if somebody_is_broke and view.bailouts:
        return button(msg_in("button", "Bailout"), take_bailout_aside.id())
    return None


def _hint(view: TableView) -> Component:
    return button(msg("Hint"), buttons.hint.id(view.ref.id), enabled=view.terms.hints)


def _withdraw(view: TableView, *, enabled: bool = True) -> Component:
    return button(msg("Withdraw"), bets.withdraw.id(view.ref.id), enabled=enabled)
