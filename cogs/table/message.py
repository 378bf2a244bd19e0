"""The table as a message, and the reminder to a player who keeps it waiting."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from bot.dealer.table import NoticeKind
from bot.dealer.view import TableView
from bot.engine.round import Phase
from bot.engine.rules import Rules
from bot.text.descriptions import labels
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui import wording
from bot.ui.cards import Draw, as_text, count
from bot.ui.layout import GOLD, GREEN, GREY, FirstThatFits, Panel, divider, text
from bot.ui.screens.screen import container_id
from bot.ui.wording import dotted, small
from cogs.table.controls import controls
from cogs.table.hands import Hands, is_crowded
from cogs.table.names import LONGEST_NAME, Names
from cogs.table.status import Status, limits

LONGEST_NAME_IN_A_CROWD = 8  # so that it shares a phone's line with three cards and a bet
LONGEST_NAME_AS_LAST_RESORT = 6


def table_panel(emojis: Draw, view: TableView) -> Panel:
    return richest_form(_panel, emojis, view)


def richest_form(panel: Callable[[TableView, Draw, Names], Panel], emojis: Draw, view: TableView) -> Panel:
    """The richest form that fits: pictures, then text cards, then short names too."""
    longest = LONGEST_NAME_IN_A_CROWD if is_crowded(view) else LONGEST_NAME

    def forms() -> Iterator[Panel]:
        for draw, longest_name in (
            (emojis, longest),
            (as_text, longest),
            (as_text, LONGEST_NAME_AS_LAST_RESORT),
        ):
            yield panel(view, draw, Names(view, longest_name))

    return FirstThatFits(forms)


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


def _panel(view: TableView, draw: Draw, names: Names) -> Panel:
    first, *others = Hands(view, draw, names).blocks() if view.phase else [_welcome(view)]
    status = Status(view, names)
    footnotes = status.below_the_buttons()
    return Panel(
        text(_heading(view), *first),
        divider(),
        *(part for block in others for part in (text(*block), divider())),
        text(*status.above_the_buttons()),
        *controls(view),
        text(*footnotes) if footnotes else None,
        text(footer(view)),
        colour=GOLD if view.phase is Phase.INSURANCE else GREEN if view.seats else GREY,
        container_id=container_id(view),
    )


def _heading(view: TableView) -> Message | None:
    return small(dotted(_title(view), shoe_state(view))) if view.phase else None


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
    lines = [layout("## {title}", title=_title(view) or msg("Blackjack"))]
    if NoticeKind.NEW_LIMITS not in news:
        lines.append(limits(view))
    if NoticeKind.NEW_RULES not in news:
        lines.append(small(wording.rules_line(view.rules)))
    return lines


def footer(view: TableView) -> Message:
    return layout(
        "-# {rules} · 🔒\N{NO-BREAK SPACE}`{commitment:raw}`",
        rules=_main_rules(view.rules),
        commitment=view.shoe.commitment[:12],
    )


@lru_cache(maxsize=256)
def _main_rules(rules: Rules) -> Message:
    by_name = labels(rules)
    return dotted(by_name["decks"], by_name["blackjack_pays"])
