"""A tournament's message in its channel."""

from collections.abc import Callable, Collection

from bot.features.discord_port import Obstacle
from bot.features.tournaments.organising import called_off
from bot.features.tournaments.views import TournamentView
from bot.store.queries.tournaments import SavedTournament
from bot.text.messages import layout, msg
from bot.ui.discord_port import LiveDiscordPort
from bot.ui.layout import Panel
from bot.ui.wording import link


def key_of(view: TournamentView) -> str:
    """A message that is posted in place of a deleted one has another."""
    return f"tournament {view.tournament.number} at {view.tournament.unposted_at}"


class DiscordBillboard:
    def __init__(self, port: LiveDiscordPort, draw: Callable[[TournamentView], Panel]) -> None:
        self._port = port
        self._draw = draw

    async def edit(self, view: TournamentView) -> Obstacle | None:
        return await self._port.edit_panel(view.tournament.place, view.tournament.message, self._draw(view))

    async def post(self, view: TournamentView) -> int | Obstacle:
        tournament = view.tournament
        return await self._port.post_panel(
            tournament.server, tournament.channel, self._draw(view), key_of(view), tournament.unposted_at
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
        await self._port.ping(tournament.place, words, users)

    async def find_leavers(self, server: int, users: Collection[int]) -> list[int]:
        names = await self._port.look_up(server, users, fresh=True)
        return [user for user, name in names.items() if name is None]
