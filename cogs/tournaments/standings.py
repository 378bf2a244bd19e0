"""A tournament's standings in full, in private and a page at a time."""

from functools import partial

from bot.features.community.news import Post
from bot.features.tournaments import views
from bot.features.tournaments.running import TournamentWon
from bot.features.tournaments.views import TournamentView
from bot.store.queries.tournaments import TournamentPhase
from bot.text.messages import Message, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, button, pager, row, text
from bot.ui.play_button import PLAY_BUTTON
from bot.ui.podium import podium_lines, with_its_picture
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, told_apart
from cogs.tournaments import words

NAMES_A_PAGE, TABLES_A_PAGE = 20, 5


@route("tournament:{number}:standings")
async def open_standings(casino: Casino, reply: Reply, number: int) -> None:
    """Open at the page that has the member on it."""
    view = await casino.bank.read(reply.server, views.load, number)
    rows = [table.entrants for table in view.tables] or [[each] for each in view.entrants]
    own = next((index for index, row in enumerate(rows) if reply.player.id in (each.user for each in row)), 0)
    await reply.send(_page(view, own // _page_size(view)))


@route("tournament:{number}:standings:{page}")
async def turn_page(casino: Casino, reply: Reply, number: int, page: int) -> None:
    await reply.update(_page(await casino.bank.read(reply.server, views.load, number), page))


def _page_size(view: TournamentView) -> int:
    return TABLES_A_PAGE if view.tables else NAMES_A_PAGE


def _page(view: TournamentView, page: int) -> Panel:
    size = _page_size(view)
    last = max(len(view.tables or view.entrants) - 1, 0) // size
    page = min(page, last)  # A later stage has fewer tables.
    turn = pager(partial(turn_page.id, view.tournament.number), page, more=page < last, by_date=False)
    return Panel(
        text(words.title(view), *_lines(view, slice(page * size, (page + 1) * size))),
        turn if last else None,
        colour=GOLD,
    )


def _lines(view: TournamentView, page: slice) -> list[Message]:
    if view.tournament.phase == TournamentPhase.OVER:
        return words.places(view, view.entrants[page])
    if view.tournament.has_ended:
        return [words.called_off(view)]
    if view.tables:
        return [
            words.stage(view),
            *(words.table(view, each, len(each.entrants)) for each in view.tables[page]),
        ]
    players, finished = [each.player for each in view.entrants[page]], set(view.finished)
    return [
        layout("- {entrant}", entrant=dotted(name, msg("finished") if player in finished else None))
        for player, name in zip(players, told_apart(players), strict=True)
    ] or [words.entered(view)]


def podium_panel(post: Post) -> Panel:
    assert isinstance(post.news, TournamentWon) and post.podium is not None
    podium, number = post.podium, post.news.number
    return with_its_picture(
        podium,
        lambda picture: Panel(
            text(msg("## 🏆 The podium of tournament {number}", number=number)),
            picture,
            text(*podium_lines(podium)),
            row(PLAY_BUTTON, button(msg("Final standings"), open_standings.id(number))),
            colour=GOLD,
        ),
    )
