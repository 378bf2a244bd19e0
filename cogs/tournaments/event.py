"""A tournament's main message, from sign-up to podium, with its Join and Withdraw buttons."""

from discord import ButtonStyle

from bot.bank.bankrolls import Holding
from bot.bank.books import Books
from bot.features.tournaments import entering, views
from bot.features.tournaments.plan import Format
from bot.features.tournaments.views import TournamentView
from bot.store.queries.tournaments import TournamentPhase
from bot.text.messages import Message, joined, msg, msg_in
from bot.ui.casino import Casino
from bot.ui.discord_port import container_id_for
from bot.ui.layout import GOLD, GREEN, GREY, Component, Panel, button, divider, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import held, small
from cogs.tournaments import words
from cogs.tournaments.play import my_table
from cogs.tournaments.review import review_button, review_tournament
from cogs.tournaments.standings import open_standings

MOST_TABLES = 6  # on the message, which has a button for the rest
MOST_PLACES = 7


@route("tournament:{number}:join")
async def join(casino: Casino, reply: Reply, number: int) -> None:
    def enter(books: Books) -> tuple[TournamentView, Holding]:
        entering.join(books, number, reply.player)
        return views.load(books, number), books.holding(reply.player.id)

    view, holding = await casino.bank.write(reply.server, enter)
    await reply.update(event_panel(view))
    paid = msg("After the buy-in you have {held}.", held=held(holding)) if view.tournament.buy_in else None
    next_ = msg("You will be pinged when play begins.")
    if view.tournament.phase == TournamentPhase.PLAYING:
        next_ = msg("Press **Play** when you are ready.")
    await reply.say(joined(" ", msg("You are in."), paid, next_))


@route("tournament:{number}:withdraw")
async def withdraw(casino: Casino, reply: Reply, number: int) -> None:
    def leave(books: Books) -> tuple[TournamentView, Holding]:
        entering.withdraw(books, number, reply.player.id)
        return views.load(books, number), books.holding(reply.player.id)

    view, holding = await casino.bank.write(reply.server, leave)
    await reply.update(event_panel(view))
    back = (
        msg("With the buy-in back you have {held}.", held=held(holding)) if view.tournament.buy_in else None
    )
    await reply.say(joined(" ", msg("You have withdrawn."), back))


def event_panel(view: TournamentView) -> Panel:
    match view.tournament.phase:
        case TournamentPhase.OPEN:
            parts, colour = _sign_up(view), GOLD
        case TournamentPhase.PLAYING:
            parts, colour = _race(view) if view.plan.format is Format.RACE else _tables(view), GREEN
        case TournamentPhase.OVER:
            parts, colour = _podium(view), GOLD
        case _:
            parts, colour = [text(words.title(view), words.called_off(view))], GREY
    # Until its id is saved, a restart finds the message by this container id, so every redraw keeps it.
    mark = None if view.tournament.message else container_id_for(view.key)
    return Panel(*parts, colour=colour, container_id=mark)


def _sign_up(view: TournamentView) -> list[Component]:
    everybody = _standings(view, msg("All entrants")) if len(view.entrants) > words.MOST_NAMES else None
    return [
        text(words.title(view), *words.start(view), *words.pool(view)),
        text(*words.terms(view)),
        divider(),
        text(words.entered(view)),
        row(*_in_and_out(view), everybody),
    ]


def _race(view: TournamentView) -> list[Component]:
    closes = msg("The race is on. It closes **{at:when}**, {at:date}.", at=view.tournament.ends_at)
    return [
        text(words.title(view), closes, *words.pool(view)),
        text(*words.terms(view)),
        divider(),
        text(words.entered(view), *words.finishers(view)),
        row(
            button(msg("Play"), my_table.id(view.tournament.number), ButtonStyle.primary),
            *_in_and_out(view),
        ),
        *([row(_standings(view, msg("All entrants")))] if len(view.entrants) > words.MOST_NAMES else []),
    ]


def _tables(view: TournamentView) -> list[Component]:
    heading = text(words.title(view), *words.pool(view))
    if not view.tables:
        return [heading, text(msg("The tables are being drawn."))]
    named = MOST_PLACES if len(view.tables) == 1 else 2
    lines = [words.table(view, each, named) for each in view.tables[:MOST_TABLES]]
    mine = button(msg("My table"), my_table.id(view.tournament.number), ButtonStyle.primary)
    return [
        heading,
        divider(),
        text(words.stage(view), *lines),
        row(mine, _standings(view, msg("Standings"))),
    ]


def _podium(view: TournamentView) -> list[Component]:
    ended = small(
        msg("{format} · ended {at:date}", format=words.FORMATS[view.plan.format], at=view.tournament.ends_at)
    )
    hands = small(msg("Entrants can open every hand, and check its shoe, in `/history`."))
    review = review_button(review_tournament.id(view.tournament.number))
    had_a_last_hand = any(each.hands >= view.plan.hands for each in view.entrants)
    return [
        text(words.title(view), ended, *words.pool(view)),
        divider(),
        text(*words.places(view, view.entrants[:MOST_PLACES]), hands),
        *([row(_standings(view, msg("Final standings")))] if len(view.entrants) > MOST_PLACES else []),
        *([row(review)] if view.plan.format is Format.TABLES and had_a_last_hand else []),
    ]


def _in_and_out(view: TournamentView) -> list[Component]:
    number = view.tournament.number
    return [
        button(msg("Join"), join.id(number), ButtonStyle.success),
        button(msg_in("from a tournament", "Withdraw"), withdraw.id(number)),
    ]


def _standings(view: TournamentView, label: Message) -> Component:
    return button(label, open_standings.id(view.tournament.number))
