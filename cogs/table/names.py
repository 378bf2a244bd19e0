"""Players' names, so that every seat can be told from the others."""

from collections import Counter
from collections.abc import Iterable

from bot.dealer.view import TableView
from bot.place import Player, is_computer
from bot.text.markup import as_seen
from bot.text.messages import Message, layout

LONGEST_NAME = 32  # Discord's own limit


class Names:
    """Numbers any later player whose name, once shortened, looks like an earlier one's."""

    def __init__(self, view: TableView, longest: int = LONGEST_NAME) -> None:
        self._longest = longest
        self._twins: dict[int, int] = {}  # by user
        if len(everybody := _everybody(view)) > 1:
            seen: Counter[str] = Counter()
            for user, name in sorted(everybody.items()):  # By id, so numbers survive a change of seat.
                if is_computer(user):
                    continue
                look = as_seen(self._cut(name))
                seen[look] += 1
                if seen[look] > 1:
                    self._twins[user] = seen[look]

    def plain(self, player: Player) -> Message:
        if is_computer(player.id):
            return layout("🤖\N{NO-BREAK SPACE}{name:name}", name=player.name)
        if player.id in self._twins:
            return layout("{name:name} ({twin})", name=self._cut(player.name), twin=self._twins[player.id])
        return layout("{name:name}", name=self._cut(player.name))

    def bold(self, player: Player) -> Message:
        return layout("**{name}**", name=self.plain(player))

    def all_bold(self, players: Iterable[Player]) -> list[Message]:
        return [self.bold(player) for player in players]

    def _cut(self, name: str) -> str:
        return name if len(name) <= self._longest else f"{name[: self._longest - 1]}…"


def _everybody(view: TableView) -> dict[int, str]:
    everybody = dict(player for player, _ in view.last_nets)
    for notice in view.notices:
        everybody.update(notice.players)
    everybody.update(view.players)
    everybody.update((seat.user, seat.name) for seat in view.seats)
    everybody.update(view.kind_players)
    return everybody
