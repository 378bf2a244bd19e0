"""The table as a message, and the reminder to a player who keeps it waiting."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.dealer.table import NoticeKind
from bot.dealer.view import TableView
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui import wording
from bot.ui.cards import Draw, as_text, count
from bot.ui.layout import (
    ILLUSTRATION,
    Component,
    FirstThatFits,
    Illustration,
    Panel,
    picture,
    text,
)
from bot.ui.screens.screen import container_id
from bot.ui.wording import dotted, small
from cogs.table import felt, payoff
from cogs.table.controls import controls
from cogs.table.hands import Hands, is_crowded
from cogs.table.names import LONGEST_NAME, Names
from cogs.table.status import Status, limits

LONGEST_NAME_IN_A_CROWD = 8  # so that it shares a phone's line with three cards and a bet
LONGEST_NAME_AS_LAST_RESORT = 6


# Lays a table out. It is given the cards' lines, and on the felt the picture that goes above them.
Arrange = Callable[[TableView, Names, Component | None, list[Message]], Panel]


def table_panel(emojis: Draw, view: TableView) -> Panel:
    return in_its_look(_panel, emojis, view, _aside(view))


def in_its_look(arrange: Arrange, emojis: Draw, view: TableView, aside: Message | None) -> Panel:
    """The richest form that fits: emojis, text cards, or short names too. The felt is its illustration."""
    longest = LONGEST_NAME_IN_A_CROWD if is_crowded(view) else LONGEST_NAME

    def forms() -> Iterator[Panel]:
        for draw, longest_name in (
            (emojis, longest),
            (as_text, longest),
            (as_text, LONGEST_NAME_AS_LAST_RESORT),
        ):
            names = Names(view, longest_name)
            yield arrange(view, names, None, Hands(view, draw, names).lines(aside) if view.phase else [])

    panel = FirstThatFits(forms)
    if view.is_pictured:
        names = felt.FeltNames(view)
        lines = felt.state_lines(view, names) if view.phase else []
        if lines and aside:
            lines.insert(0, small(aside))
        pictured = arrange(view, names, picture(ILLUSTRATION, felt.alt_text(view, names)), lines)
        panel.illustration = Illustration(partial(felt.scene, view, names), pictured)
    return panel


def top(headline: Message, felt_picture: Component | None, lines: list[Message]) -> list[Component | None]:
    heading = layout("## {headline}", headline=headline)
    return [text(heading), felt_picture, text(*lines)] if felt_picture else [text(heading, *lines)]


def reminder(emojis: Draw, view: TableView, users: list[int], link: Message | None) -> Message:
    hands = []
    for seat in view.waited_for:
        if seat.user in users and seat.box is not None:
            box = view.boxes[seat.box]
            hands.append(
                msg(
                    "{player:member} the table is waiting for you.\n"
                    "{cards:raw} {points} against {upcard:raw}",
                    player=seat.user,
                    cards=emojis(box.cards_in_play) if len(users) == 1 else as_text(box.cards_in_play),
                    points=count(box.cards_in_play, split=len(box.hands) > 1),
                    upcard=emojis(view.dealer),
                )
            )
    stands = msg("Your hand stands {deadline:when}.", deadline=view.deadline or 0)
    return joined("\n", *hands, joined(" ", stands, link))


def _panel(view: TableView, names: Names, felt_picture: Component | None, cards: list[Message]) -> Panel:
    status = Status(view, names)
    above = [*status.above_the_buttons(), *commitment(view)]
    below = status.below_the_buttons()
    return Panel(
        *top(status.headline() or _title(view) or msg("Blackjack"), felt_picture, cards or _welcome(view)),
        text(*above) if above else None,
        *controls(view),
        text(*below) if below else None,
        colour=payoff.stripe(view),
        container_id=container_id(view),
    )


def _aside(view: TableView) -> Message:
    return dotted(None if view.ref.kind.private else _title(view), shoe_state(view))


def shoe_state(view: TableView) -> Message:
    if view.cards_left >= 0:
        left = plural("{count} card left", "{count} cards left", count=view.cards_left)
    else:
        left = msg("dealing from the discards")
    return dotted(None if view.shoe.size else msg("reshuffled"), left)


def _title(view: TableView) -> Message | None:
    if view.ref.kind.private:
        return msg("Solo table")
    return msg("Table {number}", number=view.ordinal) if view.ordinal > 1 else None


def _welcome(view: TableView) -> list[Message]:
    news = {notice.news for notice in view.notices}  # Leave out what a notice already says.
    lines = []
    if NoticeKind.NEW_LIMITS not in news:
        lines.append(limits(view))
    if NoticeKind.NEW_RULES not in news:
        lines.append(small(wording.rules_line(view.rules)))
    return lines or [payoff.BLANK_LINE]


def commitment(view: TableView) -> list[Message]:
    """Shown until a shoe is first dealt from. After that, `/fair` has it."""
    if view.shoe.size:
        return []
    return [
        small(msg("New shoe · 🔒\N{NO-BREAK SPACE}`{commitment:raw}`", commitment=view.shoe.commitment[:12]))
    ]
