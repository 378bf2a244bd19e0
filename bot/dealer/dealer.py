"""Runs the actions of every table in order, and keeps the timers that call `timeouts.py`.

Actions on one table run one at a time, each as one database job. The table in memory is replaced only after
that job is committed, and whenever a commit is in doubt it is dropped and read again. The dealer never calls
Discord: a click's caller is handed the new view, and any other change is a `TableChanged`.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import starmap
from typing import Concatenate, ParamSpec, TypeVar

from bot.bank.bank import Bank
from bot.bank.bankrolls import CURRENT_SEASON
from bot.bank.events import Event
from bot.dealer import deadlines, lifecycle, timeouts
from bot.dealer.events import RoundSettled
from bot.dealer.kinds import BUILT_IN, main_table, ref_of
from bot.dealer.live import LiveTable, LiveTables
from bot.dealer.step import Kind, Step, TableRef
from bot.dealer.view import TableChanged, TableView
from bot.engine.rules import Rules
from bot.engine.shoe import Shuffle
from bot.place import Place, Requester
from bot.runtime.fair_queue import STEPS, FairQueue
from bot.runtime.logs import log_about
from bot.runtime.workers import Tasks
from bot.store.errors import StorageError
from bot.store.queries import tables
from bot.store.tx import Tx
from bot.text.refusal import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Action = Callable[Concatenate[Step, P], T]
log = logging.getLogger(__name__)

RETRY_SECONDS = 10
RETRY_AFTER_BUG_SECONDS = 300  # Each try logs three tracebacks.
RESUMED_AT_ONCE = 50  # Small batches let clicks in between them.
TABLES_PER_BATCH = 16  # when many of a server's tables are updated


class Dealer:
    def __init__(self, bank: Bank, shuffle: Shuffle, reachable: Callable[[int], bool]) -> None:
        """Timeouts are postponed in a server that is not `reachable`, since its players cannot click."""
        self._database, self._clock, self._listeners = bank.database, bank.clock, bank.listeners
        self._shuffle = shuffle
        self._reachable = reachable
        self._ending_season: set[int] = set()
        self._batches = FairQueue(STEPS, at_once=2)
        self._stopped = False
        self.kinds = dict(BUILT_IN)  # by name
        self.live = LiveTables()
        self.tasks = Tasks()

    def add_kind(self, kind: Kind) -> None:
        self.kinds[kind.name] = kind

    async def find(self, table_id: int, place: Place) -> TableRef | None:
        """The table with this id in the place's server. A channel's main table always exists."""
        if table_id == place.channel:
            return main_table(place)
        if live := self.live.get(table_id):
            ref: TableRef | None = live.ref
        else:
            saved = await self._database.read(lambda tx: tables.load(tx, table_id))
            ref = ref_of(saved, self.kinds) if saved else None
        return ref if ref and ref.place.server == place.server else None

    def rules_in_play(self, place: Place, user: int) -> Rules | None:
        """The rules of the member's round in this channel, or else of the round at its main table."""
        playing = {
            live.ref.id: live.table
            for live in self.live.in_server(place.server)
            if live.ref.place == place and live.table and live.table.playing
        }
        table = next((each for each in playing.values() if each.seat_of(user)), playing.get(place.channel))
        return table.rules if table else None

    async def act(
        self, ref: TableRef, action: Action[P, object], *args: P.args, **kwargs: P.kwargs
    ) -> TableView:
        """Run a player's action, and return the table for the caller to show."""
        if ref.place.server in self._ending_season and ref.bankroll == CURRENT_SEASON:
            raise Refusal("The season is ending and the tables are being closed. Try again in a moment.")
        view, _ = await self._run(ref, lambda step: action(step, *args, **kwargs))
        return view

    async def ask(self, ref: TableRef, action: Action[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run an action that changes nothing visible, and return the action's result."""
        _, result = await self._run(ref, lambda step: action(step, *args, **kwargs))
        return result

    async def update(self, ref: TableRef, action: Callable[[Step], object]) -> None:
        """Run an action that no click will show, and publish `TableChanged` if it changed the table."""

        def act_and_get_revision(step: Step) -> int:
            action(step)
            return step.revision

        view, revision_if_changed = await self._run(ref, act_and_get_revision)
        if view.revision == revision_if_changed:
            self._publish(view)

    async def update_all(self, refs: Iterable[TableRef], action: Callable[[Step], object]) -> None:
        """`update` many tables, in batches that are fair between servers. A failure is only logged."""

        async def update(ref: TableRef) -> None:
            try:
                await self.update(ref, action)
            except StorageError:
                pass  # The table's own timer retries.
            except Exception:
                log.exception("A table could not be updated.")

        async def update_in(server: int, its_refs: list[TableRef]) -> None:
            for first in range(0, len(its_refs), TABLES_PER_BATCH):
                async with self._batches.take(Requester(server)):
                    await asyncio.gather(*map(update, its_refs[first : first + TABLES_PER_BATCH]))

        by_server: dict[int, list[TableRef]] = {}
        for ref in refs:
            by_server.setdefault(ref.place.server, []).append(ref)
        await asyncio.gather(*starmap(update_in, by_server.items()))

    @contextmanager
    def ending_season(self, server: int) -> Iterator[None]:
        """Refuse players' actions at the season's tables for the length of the block."""
        if server in self._ending_season:
            raise Refusal("The season is being ended already.")
        self._ending_season.add(server)
        try:
            yield
        finally:
            self._ending_season.remove(server)

    async def resume(self) -> None:
        """After a restart, reset every open table's clock and show it as it was saved."""
        try:
            saved = await self._database.read(lambda tx: tables.unfinished(tx, self._database.shards))
        except StorageError:
            if not self._stopped:
                self.tasks.start(self._resume_later())
            return
        await self.resume_tables([ref_of(each, self.kinds) for each in saved])

    async def resume_tables(self, refs: list[TableRef]) -> None:
        """Start the clocks of tables that were saved with players seated, and show them."""
        for first in range(0, len(refs), RESUMED_AT_ONCE):
            await asyncio.gather(
                *(self._handle_timeout(ref, 0) for ref in refs[first : first + RESUMED_AT_ONCE])
            )

    async def stop(self) -> None:
        self._stopped = True
        for live in self.live:
            self._set_timer(live, None)
        await self.tasks.stop(grace_seconds=1)

    async def _resume_later(self) -> None:
        await asyncio.sleep(RETRY_SECONDS)
        await self.resume()

    async def _run(
        self, ref: TableRef, action: Callable[[Step], T], not_before: float = 0
    ) -> tuple[TableView, T]:
        live = self.live.hold(ref)
        live.callers += 1
        try:
            async with live.lock:
                if not live.in_doubt:
                    with suppress(tables.StaleTable):  # Another program edited it, so reload and retry.
                        return await self._commit(live, action, not_before)
                return await self._commit(live, action, not_before)
        finally:
            live.callers -= 1
            self.live.release_if_idle(live)

    async def _commit(self, live: LiveTable, action: Callable[[Step], T], due: float) -> tuple[TableView, T]:
        ref, table, shoe, now = live.ref, live.table, live.shoe, self._clock()
        log_about(ref.place.server, ref.place.channel, table.number if table else None)
        events: list[Event] = []

        def job(tx: Tx) -> tuple[Step, TableView, T]:
            if table is None:
                step, before = lifecycle.load(tx, ref, now, self._shuffle)
            else:
                step, before = Step(tx, ref, now, table, shoe, self._shuffle), table
                if table.seats:
                    step.now = deadlines.keep_time(step.table, now, due)
            with lifecycle.checked_against_disk(tx, ref, table):
                result = action(step)
                self._listeners.notify_during(step.books)
            events[:] = step.books.events
            return step, lifecycle.save(step, before), result

        try:
            step, view, result = await self._database.write(job, lambda: self._listeners.notify_after(events))
        except (StorageError, tables.StaleTable, asyncio.CancelledError):
            self._reload_at(live, now + RETRY_SECONDS)
            raise
        live.table, live.shoe = step.table, step.shoe
        log_about(ref.place.server, ref.place.channel, view.number)
        if any(isinstance(event, RoundSettled) for event in events):
            log.debug("The round is settled.")
        self._set_timer(live, deadlines.wake_at(step.table, ref.kind))
        self.live.watch_wallets(live, step.table.watched_wallets)
        if live.in_doubt:
            # This step cancelled the timer that would have redrawn the table, and may not draw it itself.
            live.in_doubt = False
            self._publish(view)
        return view, result

    def _publish(self, view: TableView) -> None:
        self._listeners.notify_after([TableChanged(view.place.server, view)])

    def _reload_at(self, live: LiveTable, at: float) -> None:
        """Drop the table from memory and reload it at this time, which also resets its clock."""
        live.table, live.shoe, live.in_doubt = None, None, True
        self._set_timer(live, at)

    def _set_timer(self, live: LiveTable, wake_at: float | None) -> None:
        if wake_at is not None and wake_at == live.wake_at:
            return
        if live.timer:
            live.timer.cancel()
        live.timer, live.wake_at = None, wake_at
        if wake_at is not None and not self._stopped:
            live.timer = asyncio.get_running_loop().call_later(wake_at - self._clock(), self._on_timer, live)

    def _on_timer(self, live: LiveTable) -> None:
        # Leave the spent timer in place until the timeout is handled: that keeps the table in memory.
        due, live.wake_at = live.wake_at or 0, None
        if self._reachable(live.ref.place.server):
            self.tasks.start(self._handle_timeout(live.ref, due))
        else:
            self._reload_at(live, self._clock() + RETRY_SECONDS)

    async def _handle_timeout(self, ref: TableRef, due: float) -> None:
        """Handle a timeout. If a bug stops that, close the table; if closing fails too, return the stakes."""
        for remedy in (timeouts.time_out, lifecycle.close, lifecycle.clear):
            try:
                view, _ = await self._run(ref, remedy, not_before=due)
            except (StorageError, tables.StaleTable):
                return  # The timer has been set to retry.
            except Exception:
                log.exception("The table failed to %s.", remedy.__name__.replace("_", " "))
            else:
                self._publish(view)
                return
        # Without a timer, the table's stakes would be stuck until the next restart.
        if not self._stopped:
            self._reload_at(self.live.hold(ref), self._clock() + RETRY_AFTER_BUG_SECONDS)
