"""A tournament's table as a message: a heat, the final, or an entrant's own in a race.

Its rows of buttons keep the order that `cogs/table/controls.py` explains.
"""

from abc import ABC, abstractmethod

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
from cogs.tournaments.review import review_button, review_tournament
from cogs.tournaments.stacks import Stacks
from cogs.tournaments.standings import open_standings


class TableMessage(ABC):
    def __init__(self, view: TableView, names: Names) -> None:
        self.view, self.names = view, names
        self.state: TournamentState = view.kind_state

    @classmethod
    def render(cls, emojis: Draw, view: TableView) -> Panel:
        def arrange(view: TableView, names: Names, picture: Component | None, cards: list[Message]) -> Panel:
            return cls(view, names).panel(picture, cards)

        state: TournamentState | None = view.kind_state
        if state is None or state.called_off:
            news = called_off(state.tournament) if state else msg("This table has finished.")
            return Panel(text(news), colour=GREY, container_id=container_id(view))
        return in_its_look(arrange, emojis, view, cls(view, Names(view)).aside())

    @abstractmethod
    def title(self) -> Message: ...

    @abstractmethod
    def lines(self) -> list[Message | None]:
        """The stacks, and what happens next."""

    @property
    def has_ended(self) -> bool:
        return not self.view.seats

    @property
    def in_play(self) -> bool:
        # During a reveal, an early end would tell that somebody has gone broke.
        return not self.has_ended or (self.view.revealing and self.view.number < self.state.hands)

    def panel(self, felt_picture: Component | None, cards: list[Message]) -> Panel:
        view, status = self.view, Status(self.view, self.names)
        rest: list[Component | None]
        if view.playing:
            others = self.other_buttons()
            rest = [*move_rows(view), row(*others) if others else None, text(*self.lines(), *status.turn())]
        elif self.in_play:
            rest = [text(*self.lines(), *commitment(view)), *room_for_surrender(view), *self._bets()]
        else:
            rest = [text(*self.lines()), *self.afterwards()]
        return Panel(
            *top(self.headline(), felt_picture, cards or self.welcome()),
            *rest,
            colour=self.colour(),
            container_id=container_id(view),
        )

    def headline(self) -> Message:
        return Status(self.view, self.names).headline() or self.title()

    def colour(self) -> int:
        return payoff.stripe(self.view)

    def aside(self) -> Message:
        title = None if self.view.ref.kind.private else self.title()
        return dotted(title, self.hand(self.view.number), shoe_state(self.view) if self.in_play else None)

    def hand(self, number: int) -> Message:
        hands = self.state.hands
        if number > hands:
            return msg("Play-off hand {number} of {most}", number=number - hands, most=PLAY_OFF_HANDS)
        return msg("Hand {number} of {hands}", number=number, hands=hands)

    def welcome(self) -> list[Message]:
        limits = self.view.terms
        return [
            msg(
                "Bets run from {lowest:chips} to {highest:chips}.",
                lowest=limits.min_bet,
                highest=limits.max_bet,
            ),
            small(wording.rules_line(self.view.rules)),
        ]

    def other_buttons(self) -> list[Component]:
        return [button(msg("Standings"), open_standings.id(self.state.tournament))]

    def afterwards(self) -> list[Component | None]:
        return [row(*TableMessage.other_buttons(self), self.check_shoe_button())]

    def check_shoe_button(self) -> Component | None:
        return (
            button(msg("Check shoe"), check_shoe.id(self.state.last_shoe)) if self.state.last_shoe else None
        )

    def _bets(self) -> list[Component]:
        table_id, limits, number = self.view.ref.id, self.view.terms, self.view.number

        def one_tap(label: Message, tap: Tap) -> Component:
            is_usual = tap is (Tap.SAME if number else Tap.MIN)
            style = ButtonStyle.primary if is_usual else ButtonStyle.secondary
            return button(label, play.bet_in_one_tap.id(table_id, tap, number), style)

        return [
            row(
                button(msg_in("button", "Bet"), play.ask_for_bet.id(table_id, number)), *self.other_buttons()
            ),
            row(
                one_tap(msg("Min {bet:chips}", bet=limits.min_bet), Tap.MIN),
                one_tap(msg("Same bet"), Tap.SAME) if number else None,
                one_tap(msg("Max {bet:chips}", bet=limits.max_bet), Tap.MAX),
            ),
        ]


class HeatMessage(TableMessage):
    def title(self) -> Message:
        if self.state.final:
            return msg("The final")
        return msg("Stage {stage}, table {table}", stage=self.state.stage, table=self.view.ordinal)

    def welcome(self) -> list[Message]:
        called = [seat.user for seat in self.view.seats]
        ready = [msg("{players:member list} your table is ready.", players=called)] if called else []
        return [*ready, *super().welcome()]

    def lines(self) -> list[Message | None]:
        view, stacks = self.view, Stacks(self.view, self.state, self.names)
        if view.playing:
            return [stacks.in_brief()]
        if view.revealing:
            return [*stacks.unrevealed(), *[payoff.BLANK_LINE] * 3]
        if not view.seats:
            return [*stacks.in_full(), stacks.verdict()]
        call = msg("**{hand}:** place your bets.", hand=self.hand(view.number + 1))
        lines: list[Message | None] = [*stacks.in_full(), small(stacks.key()), call]
        if view.deadline is None:
            return lines
        clock, until = duration(view.seconds_allowed), view.deadline
        closes = msg("⏱️ {clock} to bet, or it is the minimum · cards {until:when}", clock=clock, until=until)
        return [*lines, small(closes)]

    def other_buttons(self) -> list[Component]:
        back = button(msg("I'm back"), play.come_back.id(self.view.ref.id), ButtonStyle.success)
        is_needed = any(each.absent and not each.out_at for each in self.state.contenders)
        return [*super().other_buttons(), *([back] if is_needed else [])]

    def afterwards(self) -> list[Component | None]:
        state, onward = self.state, None
        if state.over and not state.final:
            onward = row(button(msg("My table"), play.my_table.id(state.tournament), ButtonStyle.primary))
        elif state.last_bets:
            onward = row(review_button(review_tournament.id(state.tournament)))
        return [onward, *super().afterwards()]


class RaceMessage(TableMessage):
    def title(self) -> Message:
        return msg("Tournament {number}", number=self.state.tournament)

    @property
    def has_ended(self) -> bool:
        return self.state.over or self.state.race_closed

    def lines(self) -> list[Message | None]:
        view, state = self.view, self.state
        (own,) = state.contenders
        if view.playing:
            return [small(msg("Stack before this hand: {stack:chips}", stack=own.stack))]
        if view.revealing:
            before = small(msg("Stack before this hand: {stack:chips}", stack=view.balances[0]))
            return [before, *[payoff.BLANK_LINE] * 3]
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
        call = msg("**{hand}:** place your bet.", hand=self.hand(view.number + 1))
        closes = msg(
            "Take your time: the race closes {at:when}, and **Play** brings you back here.",
            at=state.closes_at,
        )
        return [stack, call, small(closes)]
