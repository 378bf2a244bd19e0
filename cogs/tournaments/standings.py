"""A tournament's standings in full, in private and a page at a time."""

from functools import partial

from bot.features.tournaments import views
from bot.features.tournaments.views import Sheet
from bot.store.queries.tournaments import Phase
from bot.text.messages import Message, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, pager, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, told_apart
from cogs.tournaments import words

NAMES_A_PAGE, TABLES_A_PAGE = 20, 5


@route("tournament:{number}:standings")
async def open_standings(casino: Casino, reply: Reply, number: int) -> None:
    """At the page that has the member on it."""
    sheet = await casino.bank.read(reply.server, views.sheet, number)
    rows = [table.entrants for table in sheet.tables] or [[each] for each in sheet.entrants]
    own = next((index for index, row in enumerate(rows) if reply.player.id in (each.user for each in row)), 0)
    await reply.send(_page(sheet, own // _page_size(sheet)))


@route("tournament:{number}:standings:{page}")
async def turn_page(casino: Casino, reply: Reply, number: int, page: int) -> None:
    await reply.update(_page(await casino.bank.read(reply.server, views.sheet, number), page))


ROUTES = (open_standings, turn_page)


def _page_size(sheet: Sheet) -> int:
    return TABLES_A_PAGE if sheet.tables else NAMES_A_PAGE


def _page(sheet: Sheet, page: int) -> Panel:
    size = _page_size(sheet)
    last = max(len(sheet.tables or sheet.entrants) - 1, 0) // size
    page = min(page, last)  # A later stage has fewer tables.
    turn = pager(partial(turn_page.id, sheet.tournament.number), page, more=page < last, by_date=False)
    return Panel(
        text(words.title(sheet), *_lines(sheet, slice(page * size, (page + 1) * size))),
        turn if last else None,
        colour=GOLD,
    )


def _lines(sheet: Sheet, page: slice) -> list[Message]:
    if sheet.tournament.phase == Phase.OVER:
        return words.places(sheet, sheet.entrants[page])
    if sheet.tournament.has_ended:
        return [words.called_off(sheet)]
    if sheet.tables:
        return [
            words.stage(sheet),
            *(words.table(sheet, each, len(each.entrants)) for each in sheet.tables[page]),
        ]
    players, finished = [each.player for each in sheet.entrants[page]], set(sheet.finished)
    return [
        layout("- {entrant}", entrant=dotted(name, msg("finished") if player in finished else None))
        for player, name in zip(players, told_apart(players), strict=True)
    ] or [words.entered(sheet)]
