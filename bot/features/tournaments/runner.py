"""Runs each tournament's jobs as they fall due, and keeps its message up to date."""

from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import SettingsChanged
from bot.dealer import lifecycle
from bot.features import Core
from bot.features.discord_port import Obstacle
from bot.features.records.standings import save_presence
from bot.features.tournaments import heats, organising, running, views
from bot.features.tournaments.jobs import RunTournament, ShowTournament, show_now
from bot.store.queries import tournaments
from bot.store.queries.tournaments import SavedTournament, TournamentPhase
from bot.text.messages import Message, layout, link, msg

PINGED_AT_ONCE = 75  # the most mentions that fit in one message


class TournamentRunner:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._bank = core.bank
        self._dealer = core.dealer

    async def run_all(self, server: int) -> None:
        """Run before a season ends, so that a tournament which is already decided pays into that season."""
        for tournament in await self._bank.read(server, lambda books: tournaments.unended(books.tx, server)):
            await self.run(server, RunTournament(tournament.number))

    async def run(self, server: int, job: RunTournament) -> int | None:
        next_ = await self._advance(server, job.number)
        if next_.to_close:
            await self._dealer.update_all(next_.to_close, lifecycle.close)
            next_ = await self._advance(server, job.number)
        await self._dealer.resume_tables([ref for ref in next_.to_play if not self._dealer.live.get(ref.id)])
        to_review = await self._bank.read(server, running.tables_with_disqualified, job.number)
        await self._dealer.update_all(sorted(to_review), heats.HEAT.recheck_players)
        return next_.at

    async def _advance(self, server: int, number: int) -> running.Next:
        looked_up: frozenset[int] = frozenset()
        while (next_ := await self._bank.write_long(server, running.advance, number, looked_up)).to_look_up:
            names = await self._core.discord.look_up(server, next_.to_look_up, fresh=True)
            if leavers := [user for user, name in names.items() if name is None]:
                await self._bank.write(server, save_presence, dict.fromkeys(leavers))
            looked_up |= next_.to_look_up
        return next_

    async def show(self, server: int, job: ShowTournament) -> int | None:
        view = await self._bank.read(server, views.load, job.number)
        discord, tournament, now = self._core.discord, view.tournament, int(self._bank.clock())
        if tournament.message:
            obstacle = await discord.edit(tournament.place, tournament.message, view)
        elif isinstance(
            posted := await discord.post(server, tournament.channel, view, view.key, tournament.unposted_at),
            Obstacle,
        ):
            obstacle = posted
        else:
            await self._bank.write(server, save_message_id, job.number, posted)
            obstacle = None
        if obstacle is Obstacle.MESSAGE_GONE:
            await self._bank.write(server, save_message_id, job.number, 0)
            return now
        if obstacle is Obstacle.CHANNEL_GONE:
            await self._bank.write(server, organising.lose_channel, tournament.channel)
            return None
        if obstacle:
            is_long_over = tournament.has_ended and now > tournament.ends_at + DAY_SECONDS
            return None if is_long_over else now + obstacle.wait_seconds
        if view.plan.window or tournament.was_called_off:
            await self._ping_entrants(server, job.number)
        return None

    async def _ping_entrants(self, server: int, number: int) -> None:
        while True:
            # Mark them as pinged first, since a second ping is worse than none.
            tournament, users = await self._bank.write(server, _take_unpinged, number)
            if not users:
                return
            await self._core.discord.ping(tournament.place, _ping_text(tournament, users), users)


def _ping_text(tournament: SavedTournament, users: list[int]) -> Message:
    if tournament.has_ended:
        news = organising.called_off(tournament.number)
        return layout("{players:member list} {news}", players=users, news=news)
    return msg(
        "{players:member list} the race is on, until {at:date}. {link}",
        players=users,
        at=tournament.ends_at,
        link=link(msg("Go to the race"), tournament.server, tournament.channel, tournament.message),
    )


def redraw_all(books: Books, _: SettingsChanged) -> None:
    """A tournament's message shows the server's currency, time zone and language."""
    for tournament in tournaments.unended(books.tx, books.server):
        if tournament.message:  # Otherwise it is about to be posted anyway.
            show_now(books, tournament.number)


def save_message_id(books: Books, number: int, message: int) -> None:
    """`message` is 0 if the message has been deleted."""
    tournament = organising.find(books, number)
    tournaments.save(books.tx, tournament._replace(message=message, unposted_at=0 if message else books.now))


def _take_unpinged(books: Books, number: int) -> tuple[SavedTournament, list[int]]:
    """The next users to ping. Nobody is pinged during a ban or a break."""
    tournament = organising.find(books, number)
    taken, users = [], list[int]()
    for each in tournaments.entrants(books.tx, tournament):
        if each.to_call and len(users) < PINGED_AT_ONCE:
            taken.append(each._replace(to_call=0))
            if tournament.phase != TournamentPhase.OVER and not heats.is_away(books, each.user):
                users.append(each.user)
    tournaments.save_entrants(books.tx, tournament, taken)
    return tournament, users
