"""`/tournament list`: what is coming, and what has finished."""

from bot.features.tournaments import entering, views
from bot.features.tournaments.plan import plan_of
from bot.features.tournaments.views import TournamentSummary
from bot.store.queries.tournaments import TournamentPhase
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, pager, row, select, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small
from cogs.tournaments import words
from cogs.tournaments.event import event_panel
from cogs.tournaments.practice import practice_button

PAGE_SIZE = 5
MOST_WINNERS = 3


@route("tournaments:{page}")
async def show_page(casino: Casino, reply: Reply, page: int) -> None:
    coming = [] if page else await casino.bank.read(reply.server, views.coming)
    past = await casino.bank.read(reply.server, views.past, page * PAGE_SIZE, PAGE_SIZE + 1)
    entries = await casino.bank.read(reply.server, entering.entries_of, reply.player.id)
    entered = {tournament.number for tournament, _ in entries}
    more, past = len(past) > PAGE_SIZE, past[:PAGE_SIZE]
    options = {str(each.tournament.number): _name(each) for each in coming + past}
    nothing = msg("No tournament is open. Staff can make one with `/tournament create`.")
    await reply.show(
        Panel(
            text(
                msg("## 🏆 Tournaments"),
                *(_coming(each, entered) for each in coming),
                None if coming or page else nothing,
            ),
            text(msg("### Finished"), *map(_past, past)) if past else None,
            select(open_chosen.id(), options, prompt=msg("Open a tournament")) if options else None,
            pager(show_page.id, page, more=more) if page or more else None,
            row(practice_button()),
            colour=GOLD,
        )
    )


@route("tournaments")
async def open_chosen(casino: Casino, reply: Reply) -> None:
    """Send a private copy of the tournament's message, in case the public one is buried or gone."""
    await reply.send(event_panel(await casino.bank.read(reply.server, views.load, int(reply.chosen))))


def _name(line: TournamentSummary) -> Message:
    return msg("Tournament {number}", number=line.tournament.number)


def _entry(line: TournamentSummary, state: Message, *facts: Message) -> Message:
    entrants = plural("{count} entrant", "{count} entrants", line.entrants)
    details = dotted(words.FORMATS[plan_of(line.tournament).format], entrants, *facts)
    return joined("\n", dotted(layout("**{name}**", name=_name(line)), state), small(details))


def _coming(line: TournamentSummary, entered: set[int]) -> Message:
    tournament = line.tournament
    if tournament.phase == TournamentPhase.OPEN:
        state = msg("starts {at:when}", at=tournament.starts_at)
    else:
        state = msg("closes {at:when}", at=tournament.ends_at) if tournament.ends_at else msg("being played")
    state = dotted(state, msg("✅ you are in") if tournament.number in entered else None)
    buy_in = msg("buy-in {buy_in:chips}", buy_in=tournament.buy_in)
    return _entry(line, state, buy_in, layout("{channel:channel}", channel=tournament.channel))


def _past(line: TournamentSummary) -> Message:
    if len(line.winners) > MOST_WINNERS:
        state = msg("shared by {count}", count=len(line.winners))
    elif line.winners:
        state = msg("won by {winners:and}", winners=words.short_names(line.winners))
    else:
        state = (
            msg("cancelled") if line.tournament.phase == TournamentPhase.CANCELLED else msg("too few players")
        )
    return _entry(line, state, layout("{at:when}", at=line.tournament.ends_at))
