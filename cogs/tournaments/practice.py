"""A practice tournament: opening it, and its table's message."""

from discord import ButtonStyle

from bot.coach.rivals import Character
from bot.dealer.preparing import prepare
from bot.features.tournaments import practice
from bot.features.tournaments.practice import RIVALS
from bot.features.tournaments.state import Contender
from bot.text.messages import Message, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, GREY, Component, button, row
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import rules_line, small
from cogs.table.payoff import BLANK_LINE
from cogs.tournaments import words
from cogs.tournaments.review import review_button, review_practice
from cogs.tournaments.stacks import Stacks
from cogs.tournaments.table import TableMessage

TITLE = msg("Practice tournament")


@route("tournament:practice")
async def open_practice(casino: Casino, reply: Reply) -> None:
    await show_practice(casino, reply, None)


@route("tournament:practice:{hands}")
async def show_practice(casino: Casino, reply: Reply, hands: int | None) -> None:
    ref = await practice.find_or_open(casino.core, reply.place, reply.player, hands, reply.interaction.id)
    await casino.ui.screens.repost(reply, await casino.dealer.act(ref, prepare))


def practice_button() -> Component:
    return button(TITLE, open_practice.id())


class PracticeMessage(TableMessage):
    def title(self) -> Message:
        return TITLE

    def headline(self) -> Message:
        if self.view.seats or self.view.revealing:
            return super().headline()
        if 0 < self._own.out_at < self.state.hands:
            return msg("You are out.")
        return Stacks(self.view, self.state, self.names).verdict()

    def colour(self) -> int:
        if self.view.seats or self.view.revealing:
            return super().colour()
        return GOLD if self._own is self.state.contenders[0] else GREY

    def welcome(self) -> list[Message]:
        name = {character: self.names.bold(rival) for rival, character in RIVALS.items()}
        return [
            msg(
                "Beat three computers: cautious {cautious}, bold {bold} and sharp {sharp}.",
                cautious=name[Character.CAUTIOUS],
                bold=name[Character.BOLD],
                sharp=name[Character.SHARP],
            ),
            msg("Bets are sealed, and the largest stack wins. Nothing is at stake."),
            small(words.hands_and_limits(self.state.hands, self._own.stack, self.view.terms)),
            small(rules_line(self.view.rules)),
        ]

    def lines(self) -> list[Message | None]:
        view, stacks = self.view, Stacks(self.view, self.state, self.names)
        if view.playing:
            return [stacks.in_brief(), BLANK_LINE]
        if view.revealing:
            return [*stacks.unrevealed(), BLANK_LINE]
        call = msg("**{hand}:** place your bet.", hand=self.hand(view.number + 1))
        return [*(stacks.in_full() if view.number else []), call if view.seats else None]

    def other_buttons(self) -> list[Component]:
        return []

    def afterwards(self) -> list[Component | None]:
        state = self.state
        has_review = any(each.ticket == self._own.ticket for each in state.last_bets)
        style = ButtonStyle.secondary if has_review else ButtonStyle.primary
        return [
            row(review_button(review_practice.id(self.view.ref.id))) if has_review else None,
            row(button(msg("Again"), show_practice.id(state.hands), style), self.check_shoe_button()),
        ]

    @property
    def _own(self) -> Contender:
        return next(each for each in self.state.contenders if each.user == self.view.ref.owner)
