"""The tables that are in memory: those with somebody seated, and any that an action is waiting for."""

import asyncio
from collections.abc import Iterator

from bot.dealer.step import TableRef
from bot.dealer.table import Table
from bot.engine.shoe import Shoe


class LiveTable:
    def __init__(self, ref: TableRef) -> None:
        self.ref = ref
        self.lock = asyncio.Lock()
        self.callers = 0
        self.table: Table | None = None  # None until it has been read from disk
        self.shoe: Shoe | None = None
        self.in_doubt = False  # The disk may hold a change that nobody was shown.
        self.watched_wallets: tuple[int, ...] = ()
        self.timer: asyncio.TimerHandle | None = None
        self.wake_at: float | None = None  # None once the timer has fired


class LiveTables:
    def __init__(self) -> None:
        self._by_id: dict[int, LiveTable] = {}
        self._watchers: dict[tuple[int, int], list[TableRef]] = {}  # by server and user

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[LiveTable]:
        return iter(self._by_id.values())

    def get(self, table_id: int) -> LiveTable | None:
        return self._by_id.get(table_id)

    def in_server(self, server: int) -> list[LiveTable]:
        return [live for live in self if live.ref.place.server == server]

    def hold(self, ref: TableRef) -> LiveTable:
        return self._by_id.get(ref.id) or self._by_id.setdefault(ref.id, LiveTable(ref))

    def release_if_idle(self, live: LiveTable) -> None:
        if not live.callers and not live.timer:
            del self._by_id[live.ref.id]

    def watching(self, server: int, user: int) -> list[TableRef]:
        """The tables where the member's balance decides whether a button is enabled."""
        return list(self._watchers.get((server, user), ()))

    def watch_wallets(self, live: LiveTable, users: tuple[int, ...]) -> None:
        server = live.ref.place.server
        for user in live.watched_wallets:
            self._watchers[server, user].remove(live.ref)
            if not self._watchers[server, user]:
                del self._watchers[server, user]
        for user in users:
            self._watchers.setdefault((server, user), []).append(live.ref)
        live.watched_wallets = users
