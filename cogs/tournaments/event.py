"""A tournament's one message, from sign-up to podium, and joining and withdrawing at it."""

from discord import ButtonStyle

from bot.bank.bankrolls import Holding
from bot.bank.books import Books
from bot.features.tournaments import entering, views
from bot.features.tournaments.plan import Format
from bot.features.tournaments.views import Sheet
from bot.store.queries.tournaments import Phase
from bot.text.messages import Message, joined, msg, msg_in
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, GREEN, GREY, Component, Panel, button, divider, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import held, small
from cogs.tournaments import words
from cogs.tournaments.play import my_table
from cogs.tournaments.standings import open_standings
from cogs.wallet.bailout import offering_bailout

MOST_TABLES = 6  # on the message, which has a button for the rest
MOST_PLACES = 7


@route("tournament:{number}:join")
async def join(casino: Casino, reply: Reply, number: int) -> None:
    def enter(books: Books) -> tuple[Sheet, Holding]:
        entering.join(books, number, reply.player)
        return views.sheet(books, number), books.holding(reply.player.id)

    async with offering_bailout(reply):
        sheet, holding = await casino.bank.write(reply.server, enter)
        await reply.update(event_panel(sheet))
        paid = (
            msg("After the buy-in you have {held}.", held=held(holding)) if sheet.tournament.buy_in else None
        )
        next_ = msg("You will be pinged when play begins.")
        if sheet.tournament.phase == Phase.PLAYING:
            next_ = msg("Press **Play** when you are ready.")
        await reply.say(joined(" ", msg("You are in."), paid, next_))


@route("tournament:{number}:withdraw")
async def withdraw(casino: Casino, reply: Reply, number: int) -> None:
    def leave(books: Books) -> tuple[Sheet, Holding]:
        entering.withdraw(books, number, reply.player.id)
        return views.sheet(books, number), books.holding(reply.player.id)

    sheet, holding = await casino.bank.write(reply.server, leave)
    await reply.update(event_panel(sheet))
    back = (
        msg("With the buy-in back you have {held}.", held=held(holding)) if sheet.tournament.buy_in else None
    )
    await reply.say(joined(" ", msg("You have withdrawn."), back))


ROUTES = (join, withdraw)


def event_panel(sheet: Sheet, mark: int | None = None) -> Panel:
    match sheet.tournament.phase:
        case Phase.OPEN:
            parts, colour = _sign_up(sheet), GOLD
        case Phase.PLAYING:
            parts, colour = _race(sheet) if sheet.plan.format is Format.RACE else _tables(sheet), GREEN
        case Phase.OVER:
            parts, colour = _podium(sheet), GOLD
        case _:
            parts, colour = [text(words.title(sheet), words.called_off(sheet))], GREY
    return Panel(*parts, colour=colour, container_id=mark)


def _sign_up(sheet: Sheet) -> list[Component]:
    everybody = _standings(sheet, msg("All entrants")) if len(sheet.entrants) > words.MOST_NAMES else None
    return [
        text(words.title(sheet), *words.start(sheet), *words.pool(sheet)),
        text(*words.terms(sheet)),
        divider(),
        text(words.entered(sheet)),
        row(*_in_and_out(sheet), everybody),
    ]


def _race(sheet: Sheet) -> list[Component]:
    closes = msg("The race is on. It closes **{at:when}**, {at:date}.", at=sheet.tournament.ends_at)
    return [
        text(words.title(sheet), closes, *words.pool(sheet)),
        text(*words.terms(sheet)),
        divider(),
        text(words.entered(sheet), *words.finishers(sheet)),
        row(
            button(msg("Play"), my_table.id(sheet.tournament.number), ButtonStyle.primary),
            *_in_and_out(sheet),
        ),
        *([row(_standings(sheet, msg("All entrants")))] if len(sheet.entrants) > words.MOST_NAMES else []),
    ]


def _tables(sheet: Sheet) -> list[Component]:
    heading = text(words.title(sheet), *words.pool(sheet))
    if not sheet.tables:
        return [heading, text(msg("The tables are being drawn."))]
    named = MOST_PLACES if len(sheet.tables) == 1 else 2
    lines = [words.table(sheet, each, named) for each in sheet.tables[:MOST_TABLES]]
    mine = button(msg("My table"), my_table.id(sheet.tournament.number), ButtonStyle.primary)
    return [
        heading,
        divider(),
        text(words.stage(sheet), *lines),
        row(mine, _standings(sheet, msg("Standings"))),
    ]


def _podium(sheet: Sheet) -> list[Component]:
    ended = small(
        msg(
            "{format} · ended {at:date}", format=words.FORMATS[sheet.plan.format], at=sheet.tournament.ends_at
        )
    )
    hands = small(msg("Entrants can open every hand, and check its shoe, in `/history`."))
    return [
        text(words.title(sheet), ended, *words.pool(sheet)),
        divider(),
        text(*words.places(sheet, sheet.entrants[:MOST_PLACES]), hands),
        *([row(_standings(sheet, msg("Final standings")))] if len(sheet.entrants) > MOST_PLACES else []),
    ]


def _in_and_out(sheet: Sheet) -> list[Component]:
    number = sheet.tournament.number
    return [
        button(msg("Join"), join.id(number), ButtonStyle.success),
        button(msg_in("from a tournament", "Withdraw"), withdraw.id(number)),
    ]


def _standings(sheet: Sheet, label: Message) -> Component:
    return button(label, open_standings.id(sheet.tournament.number))
