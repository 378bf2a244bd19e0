"""A tournament's message in its channel."""

from collections.abc import Callable, Collection

from bot.features.discord_port import Obstacle
from bot.features.tournaments.organising import called_off
from bot.features.tournaments.views import Sheet
from bot.store.queries.tournaments import SavedTournament
from bot.text.messages import layout, msg
from bot.ui.discord_port import DiscordVenue
from bot.ui.layout import Panel
from bot.ui.wording import link


def key_of(sheet: Sheet) -> str:
    """A message that is posted in place of a deleted one has another."""
    return f"tournament {sheet.tournament.number} at {sheet.tournament.unposted_at}"


class DiscordBillboard:
    def __init__(self, venue: DiscordVenue, draw: Callable[[Sheet], Panel]) -> None:
        self._venue = venue
        self._draw = draw

    async def edit(self, sheet: Sheet) -> Obstacle | None:
        return await self._venue.edit_panel(
            sheet.tournament.place, sheet.tournament.message, self._draw(sheet)
        )

    async def post(self, sheet: Sheet) -> int | Obstacle:
        tournament = sheet.tournament
        return await self._venue.post_panel(
            tournament.server, tournament.channel, self._draw(sheet), key_of(sheet), tournament.unposted_at
        )

    async def call(self, tournament: SavedTournament, users: list[int]) -> None:
        if tournament.has_ended:
            words = layout("{players:member list} {news}", players=users, news=called_off(tournament.number))
        else:
            words = msg(
                "{players:member list} the race is on, until {at:date}. {link}",
                players=users,
                at=tournament.ends_at,
                link=link(msg("Go to the race"), tournament.server, tournament.channel, tournament.message),
            )
        await self._venue.ping(tournament.place, words, users)

    async def find_leavers(self, server: int, users: Collection[int]) -> list[int]:
        names = await self._venue.look_up(server, users, fresh=True)
        return [user for user, name in names.items() if name is None]
