"""The dealer of every table.

Actions on one table run one at a time, each as one database job. The table in memory is replaced only
after that job is committed, and whenever a commit is in doubt it is dropped and read again. A table is
in memory only while somebody is seated. The dealer never calls Discord: a click's caller is handed the
new view, and `on_change` is told of the changes that no click asked for.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable
from typing import Concatenate, ParamSpec, TypeVar

from bot.bank import admin
from bot.bank.bank import Bank, Clock
from bot.dealer import lifecycle
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.dealer.table import Table
from bot.dealer.view import TableView
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe, Shuffle
from bot.logs import log_about
from bot.place import Place
from bot.refusal import Refusal
from bot.store import tables
from bot.store.connection import Tx
from bot.store.database import Database, StorageTrouble
from bot.workers import Tasks

P = ParamSpec("P")
T = TypeVar("T")
Action = Callable[Concatenate[Step, P], T]
log = logging.getLogger(__name__)

RETRY_SECONDS = 10
RETRY_AFTER_BUG_SECONDS = 300  # Each try logs three tracebacks.


class _Live:
    """A table in memory."""

    __slots__ = ("callers", "in_doubt", "lock", "place", "pricing", "shoe", "table", "timer", "wake_at")

    def __init__(self, place: Place) -> None:
        self.place = place
        self.lock = asyncio.Lock()
        self.callers = 0
        self.in_doubt = False  # The disk may hold a change that nobody was shown.
        self.table: Table | None = None
        self.shoe: Shoe | None = None
        self.pricing: tuple[int, ...] = ()  # as last entered in the dealer's index
        self.timer: asyncio.TimerHandle | None = None
        self.wake_at: float | None = None


class Dealer:
    def __init__(self, database: Database, clock: Clock, shuffle: Shuffle) -> None:
        self._database = database
        self._bank = Bank(database, clock)
        self._clock = clock
        self._shuffle = shuffle
        self._live: dict[int, _Live] = {}
        self._pricing: dict[int, list[Place]] = {}  # by user: tables whose buttons depend on their balance
        self._ending_season: set[int] = set()
        self._tasks = Tasks()
        self._stopped = False
        self.on_change: Callable[[TableView], None] = lambda view: None
        self.on_round_end: Callable[[], None] = lambda: None
        self.is_cut_off: Callable[[int], bool] = lambda server: False  # so that its players cannot click

    @property
    def live_tables(self) -> int:
        return len(self._live)

    def rules_in_play(self, place: Place) -> Rules | None:
        """Those of the round under way, if there is one."""
        live = self._live.get(place.channel)
        return live.table.rules if live and live.table and live.table.playing else None

    async def act(
        self, place: Place, action: Action[P, object], *args: P.args, **kwargs: P.kwargs
    ) -> TableView:
        """Run a player's action, and return the table for the caller to show."""
        self._require_season(place)
        view, _ = await self._run(place, lambda step: action(step, *args, **kwargs))
        return view

    async def ask(self, place: Place, action: Action[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run an action that changes nothing on show, and return its own result."""
        _, result = await self._run(place, lambda step: action(step, *args, **kwargs))
        return result

    async def close_table(self, place: Place, admin_id: int = 0) -> None:
        await self._announce(place, lambda step: lifecycle.close(step, admin_id))

    async def lose_tables(self, server: int, channel: int | None = None) -> None:
        """Play out the tables of a channel that is gone, with its threads, or of a whole server."""
        lost = [place for place in self._places(server) if channel in (None, place.channel, place.parent)]
        await self._announce_all(lost, lifecycle.close)

    async def end_season(self, server: int, admin_id: int, season: int) -> None:
        """Close every table into the old season's books, and let no bet in until the new one has begun."""
        if server in self._ending_season:
            raise Refusal("The season is being ended already.")
        self._ending_season.add(server)
        try:
            await self._bank.write(server, admin.require_season, season)
            await self._announce_all(self._places(server), lifecycle.close)
            await self._bank.write(server, admin.end_season, admin_id, season)
        finally:
            self._ending_season.discard(server)

    def settings_changed(self, server: int) -> None:
        self._tasks.start(self._announce_all(self._places(server), prepare))

    def chips_moved(self, server: int, *users: int, but: Place | None = None) -> None:
        """Turn Double, Split and Insure on or off for these users' new balances, or for everybody's."""
        priced = (place for user in users or self._pricing for place in self._pricing.get(user, ()))
        if places := [place for place in priced if place.server == server and place != but]:
            self._tasks.start(self._announce_all(places, lambda step: None))

    async def forget(self, server: int, user: int) -> None:
        here = ((live.place, live.table) for live in self._live.values() if live.place.server == server)
        places = [place for place, table in here if table and user in dict(table.players)]
        await self._announce_all(places, lambda step: lifecycle.forget(step, user))

    async def resume(self) -> None:
        """After a start, give every open table fresh time and show it as it was saved."""
        try:
            saved = await self._database.read(tables.unfinished)
        except StorageTrouble:
            if not self._stopped:
                self._tasks.start(self._resume_later())
            return
        for first in range(0, len(saved), 50):  # in small lots, so that clicks get in between
            places = [Place(*table[:3]) for table in saved[first : first + 50]]
            await asyncio.gather(*(self._wake(place, 0) for place in places))

    async def stop(self) -> None:
        self._stopped = True
        for live in self._live.values():
            self._set_timer(live, None)
        await self._tasks.stop(grace_seconds=1)

    async def _resume_later(self) -> None:
        await asyncio.sleep(RETRY_SECONDS)
        await self.resume()

    def _places(self, server: int) -> list[Place]:
        return [live.place for live in self._live.values() if live.place.server == server]

    def _require_season(self, place: Place) -> None:
        if place.server in self._ending_season:
            raise Refusal("The season is ending and the tables are being closed. Try again in a moment.")

    def _hold(self, place: Place) -> _Live:
        return self._live.get(place.channel) or self._live.setdefault(place.channel, _Live(place))

    async def _run(
        self, place: Place, action: Callable[[Step], T], not_before: float = 0
    ) -> tuple[TableView, T]:
        live = self._hold(place)
        live.callers += 1
        try:
            async with live.lock:
                return await self._commit(live, action, max(self._clock(), not_before))
        finally:
            live.callers -= 1
            if not live.callers and not live.timer:
                del self._live[place.channel]

    async def _commit(self, live: _Live, action: Callable[[Step], T], now: float) -> tuple[TableView, T]:
        place, table, shoe = live.place, live.table, live.shoe
        log_about(place.server, place.channel, table.number if table else None)

        def job(tx: Tx) -> tuple[Step, TableView, T]:
            if table:
                step, before = Step(tx, place, now, table, shoe, self._shuffle), table
            else:
                step, before = lifecycle.load(tx, place, now, self._shuffle)  # type: ignore[assignment]
            result = action(step)
            return step, lifecycle.save(step, before), result

        try:
            step, view, result = await self._database.write(job)
        except (StorageTrouble, tables.StaleTable, asyncio.CancelledError):
            self._read_again(live, now + RETRY_SECONDS)
            raise
        live.table, live.shoe = step.table, step.shoe
        log_about(place.server, place.channel, view.number)
        self._set_timer(live, step.table.wake_at)
        self._index_pricing(live, step.table.pricing)
        if step.settled:
            log.debug("The round is settled.")
            self.on_round_end()
        if step.wallets:
            self.chips_moved(place.server, *step.wallets, but=place)
        if live.in_doubt:
            self.chips_moved(place.server, but=place)
            # This step has called off the timer that would have shown the table, and a hint shows nothing.
            live.in_doubt = False
            self.on_change(view)
        return view, result

    def _index_pricing(self, live: _Live, users: tuple[int, ...]) -> None:
        for user in live.pricing:
            self._pricing[user].remove(live.place)
            if not self._pricing[user]:
                del self._pricing[user]
        for user in users:
            self._pricing.setdefault(user, []).append(live.place)
        live.pricing = users

    def _read_again(self, live: _Live, at: float) -> None:
        live.table, live.shoe, live.in_doubt = None, None, True
        self._set_timer(live, at)

    async def _announce(self, place: Place, action: Callable[[Step], object]) -> None:
        def changes(step: Step) -> int:
            action(step)
            return step.revision

        view, next_revision = await self._run(place, changes)
        if view.revision == next_revision:
            self.on_change(view)

    async def _announce_all(self, places: Iterable[Place], action: Callable[[Step], object]) -> None:
        """One table's failure is logged, and the others go on."""

        async def announce(place: Place) -> None:
            try:
                await self._announce(place, action)
            except StorageTrouble:
                pass  # The table's own timer tries again.
            except Exception:
                log.exception("A table could not be updated.")

        await asyncio.gather(*map(announce, places))

    def _set_timer(self, live: _Live, wake_at: float | None) -> None:
        if live.timer and wake_at == live.wake_at:
            return
        if live.timer:
            live.timer.cancel()
        live.timer, live.wake_at = None, wake_at
        if wake_at is not None and not self._stopped:
            live.timer = asyncio.get_running_loop().call_later(wake_at - self._clock(), self._ring, live)

    def _ring(self, live: _Live) -> None:
        if self.is_cut_off(live.place.server):
            live.wake_at = None
            self._read_again(live, self._clock() + RETRY_SECONDS)  # which gives fresh time
            return
        # The spent timer stays in place until the table has woken, which keeps the table in memory.
        due, live.wake_at = live.wake_at or 0, -1
        self._tasks.start(self._wake(live.place, due))

    async def _wake(self, place: Place, due: float) -> None:
        """If a bug stops the clock's work, play the table out; if it stops that too, return the stakes."""
        for remedy in (lifecycle.wake, lifecycle.close, lifecycle.clear):
            try:
                view, _ = await self._run(place, remedy, not_before=due)
            except (StorageTrouble, tables.StaleTable):
                return  # The timer has been set to try again.
            except Exception:
                log.exception("The table failed to %s.", remedy.__name__)
            else:
                self.on_change(view)
                return
        # With no timer left, its stakes would wait for the next restart.
        if not self._stopped:
            self._read_again(self._hold(place), self._clock() + RETRY_AFTER_BUG_SECONDS)
