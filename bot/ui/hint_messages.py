"""The private hints at shared tables. Each is deleted once its move is made, or a newer one is asked for."""

from contextlib import suppress
from typing import NamedTuple

from bot.bank.bank import Clock
from bot.dealer.view import TableView
from bot.runtime.workers import Tasks
from bot.ui.errors import DISCORD_ERRORS
from bot.ui.reply import TOKEN_SECONDS, Reply


class _Given(NamedTuple):
    reply: Reply
    decision: tuple[int, int]  # as in `Question`
    expires: float  # A private message can be deleted only with its interaction's token.


class HintMessages:
    def __init__(self, clock: Clock, tasks: Tasks) -> None:
        self._clock = clock
        self._tasks = tasks
        self._given: dict[int, dict[int, _Given]] = {}  # by table and user

    def keep(self, table_id: int, reply: Reply, decision: tuple[int, int]) -> None:
        at_table = self._given.setdefault(table_id, {})
        if last := at_table.get(reply.player.id):
            self._tasks.start(self._delete(last))
        at_table[reply.player.id] = _Given(reply, decision, self._clock() + TOKEN_SECONDS)

    def delete_spent(self, view: TableView) -> None:
        if not (at_table := self._given.get(view.ref.id)):
            return
        still_open = {seat.user: (view.number, seat.moved) for seat in view.waited_for if view.playing}
        for user in [user for user, given in at_table.items() if still_open.get(user) != given.decision]:
            self._tasks.start(self._delete(at_table.pop(user)))
        if not at_table:
            del self._given[view.ref.id]

    async def _delete(self, given: _Given) -> None:
        if self._clock() < given.expires:
            with suppress(*DISCORD_ERRORS):  # The member may have dismissed it.
                await given.reply.take_back()
