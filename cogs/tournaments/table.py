"""A tournament's table as a message: a heat, the final, or an entrant's own in a race.

Its rows of buttons keep the order that `cogs/table/controls.py` explains.
"""

from discord import ButtonStyle

from bot.dealer.view import TableView
from bot.features.tournaments.organising import called_off
from bot.features.tournaments.state import PLAY_OFF_HANDS, TournamentState
from bot.features.tournaments.table_kind import Tap
from bot.text.messages import Message, msg, msg_in
from bot.ui import wording
from bot.ui.cards import Draw
from bot.ui.layout import GREY, Component, Panel, button, row, text
from bot.ui.screens.screen import container_id
from bot.ui.wording import dotted, small
from cogs.fair.pages import check_shoe
from cogs.table import payoff
from cogs.table.controls import move_rows, room_for_surrender
from cogs.table.message import commitment, in_its_look, shoe_state, top
from cogs.table.names import Names
from cogs.table.status import Status, duration
from cogs.tournaments import play
from cogs.tournaments.stacks import Stacks
from cogs.tournaments.standings import open_standings


def tournament_table_panel(emojis: Draw, view: TableView) -> Panel:
    state: TournamentState | None = view.kind_state
    if state is None or state.called_off:
        news = called_off(state.tournament) if state else msg("This table has finished.")
        return Panel(text(news), colour=GREY, container_id=container_id(view))
    title = None if view.ref.kind.private else _title(view, state)
    aside = dotted(title, _hand(state, view.number), shoe_state(view) if _is_in_play(view, state) else None)
    return in_its_look(_panel, emojis, view, aside)


def _panel(view: TableView, names: Names, felt_picture: Component | None, cards: list[Message]) -> Panel:
    state: TournamentState = view.kind_state
    status, in_play = Status(view, names), _is_in_play(view, state)
    lines = _race(view, state) if view.ref.kind.private else _heat(view, state, names)
    if view.playing:
        rest = [*_controls(view, state), text(*lines, *status.turn())]
    elif in_play:
        rest = [text(*lines, *commitment(view)), *room_for_surrender(view), *_controls(view, state)]
    else:
        rest = [text(*lines), *_afterwards(view, state)]
    return Panel(
        *top(status.headline() or _title(view, state), felt_picture, cards or _welcome(view)),
        *rest,
        colour=payoff.stripe(view),
        container_id=container_id(view),
    )


def _is_in_play(view: TableView, state: TournamentState) -> bool:
    if view.revealing and view.number < state.hands:
        return True  # An early end would tell that somebody has gone broke.
    return not (state.over or state.race_closed) if view.ref.kind.private else bool(view.seats)


def _title(view: TableView, state: TournamentState) -> Message:
    if view.ref.kind.private:
        return msg("Tournament {number}", number=state.tournament)
    return (
        msg("The final")
        if state.final
        else msg("Stage {stage}, table {table}", stage=state.stage, table=view.ordinal)
    )


def _hand(state: TournamentState, number: int) -> Message:
    if number > state.hands:
        return msg("Play-off hand {number} of {most}", number=number - state.hands, most=PLAY_OFF_HANDS)
    return msg("Hand {number} of {hands}", number=number, hands=state.hands)


def _welcome(view: TableView) -> list[Message]:
    called = [seat.user for seat in view.seats]
    return [
        *([msg("{players:member list} your table is ready.", players=called)] if called else []),
        msg(
            "Bets run from {lowest:chips} to {highest:chips}.",
            lowest=view.terms.min_bet,
            highest=view.terms.max_bet,
        ),
        small(wording.rules_line(view.rules)),
    ]


def _heat(view: TableView, state: TournamentState, names: Names) -> list[Message | None]:
    stacks = Stacks(view, state, names)
    if view.playing:
        return [stacks.in_brief()]
    if view.revealing:
        return [*stacks.unrevealed(), payoff.BLANK_LINE, payoff.BLANK_LINE, payoff.BLANK_LINE]
    if not view.seats:
        return [*stacks.in_full(), stacks.verdict()]
    call = msg("**{hand}:** place your bets.", hand=_hand(state, view.number + 1))
    if view.deadline is None:
        return [*stacks.in_full(), call]
    clock, until = duration(view.seconds_allowed), view.deadline
    closes = msg("⏱️ {clock} to bet, or it is the minimum · cards {until:when}", clock=clock, until=until)
    return [*stacks.in_full(), call, small(closes)]


def _race(view: TableView, state: TournamentState) -> list[Message | None]:
    (own,) = state.contenders
    if view.playing:
        return [small(msg("Stack before this hand: {stack:chips}", stack=own.stack))]
    if view.revealing:
        return [
            small(msg("Stack before this hand: {stack:chips}", stack=view.balances[0])),
            *[payoff.BLANK_LINE] * 3,
        ]
    stack = msg("Your stack: **{stack:chips}**", stack=own.stack)
    if state.race_closed:
        return [stack, msg("The race has closed.")]
    if own.out_at < 0:
        return [stack, msg("You were removed from tournament {number}.", number=state.tournament)]
    if state.over:
        done = (
            msg("You are out: your stack is below the minimum bet.")
            if own.out_at
            else msg("You have finished.")
        )
        # This message may never be edited again, so it has to stay true after the close.
        return [stack, done, small(msg("Results: {at:date}, under **Standings**.", at=state.closes_at))]
    call = msg("**{hand}:** place your bet.", hand=_hand(state, view.number + 1))
    closes = msg(
        "Take your time: the race closes {at:when}, and **Play** brings you back here.", at=state.closes_at
    )
    return [stack, call, small(closes)]


def _controls(view: TableView, state: TournamentState) -> list[Component | None]:
    table_id, limits = view.ref.id, view.terms
    standings = button(msg("Standings"), open_standings.id(state.tournament))
    back = None
    if any(each.absent and not each.out_at for each in state.contenders):
        back = button(msg("I'm back"), play.come_back.id(table_id), ButtonStyle.success)
    if view.playing:
        return [*move_rows(view), row(standings, back)]

    def one_tap(label: Message, tap: Tap) -> Component:
        is_usual = tap is (Tap.SAME if view.number else Tap.MIN)
        style = ButtonStyle.primary if is_usual else ButtonStyle.secondary
        return button(label, play.bet_in_one_tap.id(table_id, tap, view.number), style)

    other = button(msg_in("button", "Bet"), play.ask_for_bet.id(table_id, view.number))
    return [
        row(other, standings, back),
        row(
            one_tap(msg("Min {bet:chips}", bet=limits.min_bet), Tap.MIN),
            one_tap(msg("Same bet"), Tap.SAME) if view.number else None,
            one_tap(msg("Max {bet:chips}", bet=limits.max_bet), Tap.MAX),
        ),
    ]


def _afterwards(view: TableView, state: TournamentState) -> list[Component | None]:
    goes_on = state.over and not (state.final or view.ref.kind.private)
    onward = button(msg("My table"), play.my_table.id(state.tournament), ButtonStyle.primary)
    return [
        row(onward) if goes_on else None,
        row(
            button(msg("Standings"), open_standings.id(state.tournament)),
            button(msg("Check shoe"), check_shoe.id(state.last_shoe)) if state.last_shoe else None,
        ),
    ]
