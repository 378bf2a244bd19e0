"""`/champions`: the hall of fame."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from bot.features.community import podiums
from bot.features.community.podiums import Podium
from bot.features.records.boards import CHIPS
from bot.text.messages import Message, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, FirstThatFits, Panel, button, pager, row, text
from bot.ui.podium import podium_lines
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import period_name, small

PAGE_SIZE = 5
Wing = Literal["week", "month", "season", "tournament"]

_WINGS: dict[Wing, tuple[Message, Message]] = {  # each tab's label, and its text while it is empty
    "week": (msg("Weeks"), msg("No week has been won yet. A week ends when Monday begins.")),
    "month": (msg("Months"), msg("No month has been won yet.")),
    "season": (msg("Seasons"), msg("No season has been won yet.")),
    "tournament": (msg("Tournaments"), msg("No tournament has been won yet.")),
}


@route("fame")
async def open_hall(casino: Casino, reply: Reply) -> None:
    """Answer in private, even when the button is on a public message."""
    await reply.send(await _page(casino, reply, "week", 0))


@route("fame:{wing}")
async def choose_wing(casino: Casino, reply: Reply, wing: Wing) -> None:
    await turn_page(casino, reply, wing, 0)


@route("fame:{wing}:{page}")
async def turn_page(casino: Casino, reply: Reply, wing: Wing, page: int) -> None:
    await reply.update(await _page(casino, reply, wing, page))


async def _page(casino: Casino, reply: Reply, wing: Wing, page: int) -> Panel:
    found = await casino.bank.read(reply.server, podiums.hall_of_fame, wing, page * PAGE_SIZE, PAGE_SIZE + 1)
    more = len(found) > PAGE_SIZE
    tabs = [button(label, choose_wing.id(each), enabled=each != wing) for each, (label, _) in _WINGS.items()]

    def forms() -> Iterator[Panel]:
        for with_ties in (True, False):
            yield Panel(
                text(msg("## 🏛️ Hall of fame"), None if found else _WINGS[wing][1]),
                *(
                    text(*_heading(each), *podium_lines(each, with_ties=with_ties))
                    for each in found[:PAGE_SIZE]
                ),
                row(*tabs[:-1]),  # A fourth would wrap on a phone.
                row(tabs[-1]),
                pager(partial(turn_page.id, wing), page, more=more) if page or more else None,
                colour=GOLD,
            )

    return FirstThatFits(forms)


def _heading(podium: Podium) -> list[Message]:
    by_chips = any(each.board == CHIPS.key for each in podium.places)
    measure = msg("By final balance") if by_chips else msg("By profit")
    if podium.period.span == podiums.TOURNAMENT:
        measure = layout("{day:day}", day=podium.period.first_day)
    return [layout("### {period}", period=period_name(podium.period)), small(measure)]
