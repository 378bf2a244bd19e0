"""The tournament director: runs each tournament as its moments fall due, and keeps its message true."""

from typing import Protocol

from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import MemberErased, SeasonOver
from bot.community.steward import Steward
from bot.community.venue import Obstacle
from bot.dealer import lifecycle
from bot.dealer.dealer import Dealer
from bot.store import tournaments
from bot.tournaments import entering, organising, pool, running, sheets
from bot.tournaments.sheets import Sheet
from bot.tournaments.work import RunTournament, ShowTournament

CALLED_AT_ONCE = 75  # Their mentions fit in one message.


class Billboard(Protocol):
    """What tournaments need of Discord. `bot/ui/billboard.py` provides it."""

    async def edit(self, sheet: Sheet) -> Obstacle | None: ...

    async def post(self, sheet: Sheet) -> int | Obstacle:
        """Returns the message. One that may have got through already is looked for first."""

    async def call(self, sheet: Sheet, users: list[int]) -> None:
        """Ping them that the race is on."""


class Director:
    def __init__(self, bank: Bank, dealer: Dealer, steward: Steward, billboard: Billboard) -> None:
        self._bank = bank
        self._dealer = dealer
        self._billboard = billboard
        bank.listeners.during(SeasonOver, pool.carry_over)
        bank.listeners.during(MemberErased, entering.forget)
        steward.handle(RunTournament, self._run)
        steward.handle(ShowTournament, self._show)

    async def _run(self, server: int, work: RunTournament) -> int | None:
        next_ = await self._bank.write_long(server, running.advance, work.number)
        if next_.to_close:
            await self._dealer.announce_all(next_.to_close, lifecycle.close)
            next_ = await self._bank.write_long(server, running.advance, work.number)
        await self._dealer.take_up([ref for ref in next_.to_play if not self._dealer.live.get(ref.id)])
        return next_.at

    async def _show(self, server: int, work: ShowTournament) -> int | None:
        sheet = await self._bank.read(server, sheets.sheet, work.number)
        tournament, now = sheet.tournament, int(self._bank.clock())
        if tournament.message:
            obstacle = await self._billboard.edit(sheet)
        elif isinstance(posted := await self._billboard.post(sheet), Obstacle):
            obstacle = posted
        else:
            await self._bank.write(server, note_message, work.number, posted)
            obstacle, sheet = None, sheet._replace(tournament=tournament._replace(message=posted))
        if obstacle is Obstacle.MESSAGE_GONE:
            await self._bank.write(server, note_message, work.number, 0)
            return now
        if obstacle is Obstacle.CHANNEL_GONE:
            await self._bank.write(server, organising.lose_channel, tournament.channel)
            return None
        if obstacle:
            is_long_over = tournament.has_ended and now > tournament.ends_at + DAY_SECONDS
            return None if is_long_over else now + obstacle.wait_seconds
        # They are marked first, since a second ping is worse than none.
        while sheet.plan.window and (users := await self._bank.write(server, _take_uncalled, work.number)):
            await self._billboard.call(sheet, users)
        return None


def note_message(books: Books, number: int, message: int) -> None:
    """0 is for one that has been deleted."""
    tournament = organising.find(books, number)
    tournaments.save(books.tx, tournament._replace(message=message, unposted_at=0 if message else books.now))


def _take_uncalled(books: Books, number: int) -> list[int]:
    tournament = organising.find(books, number)
    uncalled = [each for each in tournaments.entrants(books.tx, tournament) if each.to_call][:CALLED_AT_ONCE]
    tournaments.save_entrants(books.tx, tournament, (each._replace(to_call=0) for each in uncalled))
    return [] if tournament.has_ended else [each.user for each in uncalled]
