"""Looking up the news that goes with a round's result."""

from bot.bank.bank import Clock
from bot.dealer.view import TableView
from bot.features.records.milestones import Milestones
from bot.place import is_member
from bot.text.messages import Message
from bot.text.refusal import Refusal
from bot.ui.limits import FloodGuard


class _LookUpLimit(FloodGuard):
    """By server. A look-up costs several clicks' worth of CPU, so a busy server's news can come later."""

    BURST = 30
    PER_SECOND = 0.5


class RoundNews:
    def __init__(self, milestones: Milestones, clock: Clock) -> None:
        self._milestones = milestones
        self._limit = _LookUpLimit(clock)

    async def look_up(self, view: TableView) -> dict[int, list[Message]]:
        """The news, by box."""
        server = view.place.server
        if view.ref.kind.keeps_seats or not view.results or not self._limit.allows(server):
            return {}
        results = zip(view.players, view.results, strict=True)
        nets = {player.id: result.net for player, result in results if is_member(player.id)}
        try:
            news = await self._milestones.after_round(server, nets)
        except Refusal:  # The database is failing, and the result matters more.
            return {}
        return {box: news[player.id] for box, player in enumerate(view.players) if news.get(player.id)}
