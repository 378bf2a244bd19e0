"""The tournament director: runs each tournament as its moments fall due, and keeps its message true."""

from collections.abc import Collection
from typing import Protocol

from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import MemberBarred, MemberErased, SeasonOver, SettingsChanged
from bot.dealer import lifecycle
from bot.dealer.dealer import Dealer
from bot.features.community.service import CommunityService
from bot.features.discord_port import Obstacle
from bot.features.records.standings import note_presence
from bot.features.tournaments import entering, heats, organising, pool, running, views
from bot.features.tournaments.jobs import RunTournament, ShowTournament, show_now
from bot.features.tournaments.views import TournamentView
from bot.store.queries import tournaments
from bot.store.queries.tournaments import SavedTournament, TournamentPhase

CALLED_AT_ONCE = 75  # Their mentions fit in one message.


class TournamentMessages(Protocol):
    """What tournaments need of Discord. `bot/ui/billboard.py` provides it."""

    async def edit(self, view: TournamentView) -> Obstacle | None: ...

    async def post(self, view: TournamentView) -> int | Obstacle:
        """Returns the message. One that may have got through already is looked for first."""

    async def call(self, tournament: SavedTournament, users: list[int]) -> None:
        """Ping them that the race is on, or that the tournament was called off."""

    async def find_leavers(self, server: int, users: Collection[int]) -> list[int]:
        """Those of them who Discord says have left the server."""


class TournamentRunner:
    def __init__(
        self, bank: Bank, dealer: Dealer, community: CommunityService, billboard: TournamentMessages
    ) -> None:
        self._bank = bank
        self._dealer = dealer
        self._billboard = billboard
        bank.listeners.during(SeasonOver, pool.carry_over)
        bank.listeners.during(MemberErased, entering.forget)
        bank.listeners.during(MemberBarred, entering.bar)
        bank.listeners.during(SettingsChanged, redraw_all)
        community.handle(RunTournament, self._run)
        community.handle(ShowTournament, self._show)

    async def _run(self, server: int, job: RunTournament) -> int | None:
        next_ = await self._advance(server, job.number)
        if next_.to_close:
            await self._dealer.announce_all(next_.to_close, lifecycle.close)
            next_ = await self._advance(server, job.number)
        await self._dealer.take_up([ref for ref in next_.to_play if not self._dealer.live.get(ref.id)])
        to_review = await self._bank.read(server, running.tables_with_disqualified, job.number)
        await self._dealer.announce_all(sorted(to_review), heats.HEAT.review)
        return next_.at

    async def _advance(self, server: int, number: int) -> running.Next:
        looked_up: frozenset[int] = frozenset()
        while (next_ := await self._bank.write_long(server, running.advance, number, looked_up)).to_look_up:
            if leavers := await self._billboard.find_leavers(server, next_.to_look_up):
                await self._bank.write(server, note_presence, dict.fromkeys(leavers))
            looked_up |= next_.to_look_up
        return next_

    async def _show(self, server: int, job: ShowTournament) -> int | None:
        view = await self._bank.read(server, views.load, job.number)
        tournament, now = view.tournament, int(self._bank.clock())
        if tournament.message:
            obstacle = await self._billboard.edit(view)
        elif isinstance(posted := await self._billboard.post(view), Obstacle):
            obstacle = posted
        else:
            await self._bank.write(server, note_message, job.number, posted)
            obstacle = None
        if obstacle is Obstacle.MESSAGE_GONE:
            await self._bank.write(server, note_message, job.number, 0)
            return now
        if obstacle is Obstacle.CHANNEL_GONE:
            await self._bank.write(server, organising.lose_channel, tournament.channel)
            return None
        if obstacle:
            is_long_over = tournament.has_ended and now > tournament.ends_at + DAY_SECONDS
            return None if is_long_over else now + obstacle.wait_seconds
        if view.plan.window or tournament.was_called_off:
            await self._call(server, job.number)
        return None

    async def _call(self, server: int, number: int) -> None:
        while True:
            # They are marked first, since a second ping is worse than none.
            tournament, users = await self._bank.write(server, _take_uncalled, number)
            if not users:
                return
            await self._billboard.call(tournament, users)


def redraw_all(books: Books, _: SettingsChanged) -> None:
    """A tournament's message shows the server's currency, time zone and language."""
    for tournament in tournaments.unended(books.tx, books.server):
        if tournament.message:  # Or else it is about to be posted.
            show_now(books, tournament.number)


def note_message(books: Books, number: int, message: int) -> None:
    """0 is for one that has been deleted."""
    tournament = organising.find(books, number)
    tournaments.save(books.tx, tournament._replace(message=message, unposted_at=0 if message else books.now))


def _take_uncalled(books: Books, number: int) -> tuple[SavedTournament, list[int]]:
    """The next users to ping. Nobody is pinged during a ban or a break."""
    tournament = organising.find(books, number)
    taken, users = [], list[int]()
    for each in tournaments.entrants(books.tx, tournament):
        if each.to_call and len(users) < CALLED_AT_ONCE:
            taken.append(each._replace(to_call=0))
            if tournament.phase != TournamentPhase.OVER and not heats.is_away(books, each.user):
                users.append(each.user)
    tournaments.save_entrants(books.tx, tournament, taken)
    return tournament, users
