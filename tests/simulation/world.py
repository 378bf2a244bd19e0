"""One run: waves of simultaneous requests, with pauses, failures and restarts between and among them.

The model follows the commits in the order of the file, because a caller that is cancelled, or told of a
failure after the commit went through, cannot say what counted. Each answer is then held to that order:
an accepted request was committed, a refused one was not, and no view is shown before it is on disk.
"""

import asyncio
import hashlib
import logging
from collections import Counter, deque
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import product
from random import Random

from bot.core import build_core
from bot.dealer import lifecycle, table_finder
from bot.dealer.kinds import EXTRA, main_table
from bot.dealer.step import StaleClick, Step, TableRef
from bot.dealer.view import TableChanged
from bot.features.community import shop
from bot.features.imports.importer import Importer
from bot.features.records.scoring import Scorer
from bot.place import Place
from bot.store.errors import StorageError
from bot.store.queries import scores
from bot.text.refusal import Refusal
from tests.databases import connect
from tests.databases import faults as books_faults
from tests.simulation import checks
from tests.simulation.actions import ADMIN, Actions
from tests.simulation.clicks import Request
from tests.simulation.clock import log_in, now, set_machine_clock
from tests.simulation.disk import FAULTS, Disk
from tests.simulation.model import DAY, Server
from tests.simulation.shop import WARES, Answered, FlakyDiscord, Till
from tests.simulation.tables import Table, picture
from tests.simulation.tournaments import Advanced

SERVERS, TABLES_EACH, PLAYERS = 3, 3, 24
SOLO_TABLES_EACH = 2
AUDIT_EVERY = 1000  # actions
RECOVERY_SECONDS = 35  # after a failure, for the dealer's and the importer's next try


@dataclass
class Attempt:
    """One sending of a request."""

    request: Request
    at: int
    commits: int = 0
    first_result: object = None


class World:
    def __init__(self, database, seed):
        self.database, self.random, self.counts = database, Random(seed), Counter()
        self.users = [10**17 + number for number in range(PLAYERS)]
        self.servers = [Server(100 * number) for number in range(1, SERVERS + 1)]
        self.tables = {}
        for server in self.servers:
            for number in range(1, TABLES_EACH + 1):
                parent = server.id + 1 if number == TABLES_EACH else 0
                table = Table(main_table(Place(server.id, server.id + number, parent)), server, self.counts)
                table.regulars = self.random.sample(self.users, self.random.choice([1, 3, 5, 10]))
                self.tables[table.ref.id] = table
        self.port = FlakyDiscord(self.random)
        self.tills = {server.id: Till(server, self.counts) for server in self.servers}
        self.actions = Actions(self)
        self.sent = 0
        self.attempt = None  # whose commit is being followed
        self._attempts = {}  # by task
        self._recent = deque(maxlen=40)
        self._failures = []  # raised in callbacks, where the bot would catch them
        self._upset_at = 0  # when a caller was last cancelled, or the bot restarted

    async def run(self, actions):
        with self._watching_the_log():
            await self._start()
            try:
                with closing(connect(self.database, "ro")) as self.tx:
                    await self._play(actions)
                    await self._finish()
                    rows = [
                        self.tx.execute(f"SELECT * FROM {name} ORDER BY id").fetchall()
                        for name in ("ledger", "rounds")
                    ]
            finally:
                await self.core.close()
        faults = books_faults(self.database)
        assert not faults, faults
        return hashlib.sha256(repr(rows).encode()).hexdigest()

    @contextmanager
    def closing(self, server):
        server.closing += 1
        try:
            yield
        finally:
            server.closing -= 1

    def show(self, view):
        with self._noting_failure():
            checks.on_disk(self.tx, view)
        if view.kind_state:
            self._event(view.place.server, view.kind_state.tournament).shown[view.ref.id] = view
            if view.is_unseen:  # as its screen does
                self.dealer.tasks.start(self.dealer.update_all([view.ref], lifecycle.start_clock))
            return
        table = self.tables[view.ref.id]
        if not table.shown or view.revision >= table.shown.revision:
            table.shown = view

    def _event(self, server, number):
        return next(each for each in self.servers if each.id == server).events[number]

    async def _start(self):
        self.disk = Disk(self.database, self.random, self.counts, self._committed)
        await self.disk.open()
        self.core = core = build_core(self.disk, await log_in())
        core.discord = self.port
        self.bank, self.dealer, self.table_admin = core.bank, core.dealer, core.table_admin
        self.importer = core.service(Importer)
        self.bank.listeners.after(TableChanged, lambda changed: self.show(changed.view))
        core.start()
        core.scheduler.on_connected()

    async def _open_side_tables(self):
        """An extra table and some solo ones beside a main table, all with its regulars."""
        for server in self.servers:
            main = self.tables[server.id + 1]
            beside = {TableRef(server.id + 10, main.place, EXTRA): main.regulars}
            for number, user in enumerate(main.regulars[:SOLO_TABLES_EACH], server.id + 20):
                beside[
                    await self.bank.write(server.id, table_finder.solo_table, main.place, user, number)
                ] = [user]
            for ref, regulars in beside.items():
                self.tables[ref.id] = Table(ref, server, self.counts)
                self.tables[ref.id].regulars = regulars

    async def _play(self, actions):
        await self._open_side_tables()
        for server, (role, _, price, days, _) in product(self.servers, WARES):
            await self.bank.write(server.id, shop.sell, ADMIN, role, price, days)
        for table in list(self.tables.values()) * 2:
            await self._send(self.actions.configure(table), "first")
        audited = 0
        while self.sent < actions:  # Each wave sends at least one.
            [event] = self.random.choices(list(_EVENTS), _EVENTS.values())
            await event(self)
            await asyncio.sleep(self.random.choices([0.05, 1, 8, 40], [50, 40, 9, 1])[0])
            self._check()
            if self.sent >= audited + AUDIT_EVERY:
                audited = self.sent
                await self._audit()

    def _wave(self):
        """Start some requests within a few milliseconds: new ones, double taps and late repeats."""
        tables = self.random.choices(list(self.tables.values()), k=self.random.randint(1, 12))
        sendings = [(self.actions.pick(table), "first") for table in tables]
        self._recent.extend(request for request, _ in sendings)
        sendings += [(request, "double tap") for request, _ in sendings if self.random.random() < 0.08]
        if self.random.random() < 0.3:
            sendings.append((self.random.choice(self._recent), "late repeat"))
        return [asyncio.create_task(self._send(*sending)) for sending in sendings]

    async def _send(self, request, how):
        await asyncio.sleep(self.random.choice([0, 0, 0.001, 0.003, 0.01]))
        task, attempt = asyncio.current_task(), Attempt(request, int(now()))
        self._attempts[task] = attempt
        self.sent += 1
        outcome = "cancelled"
        try:
            await request.call()
            outcome = "ok"
            assert attempt.commits or request.kind == "lose channel", "It was accepted before it was saved."
        except StorageError as error:
            outcome = "failed but saved" if attempt.commits else "not saved"
            if attempt.commits and request.kind not in _SEVERAL_COMMITS:
                assert "as they were" not in str(error), "A player was told that a saved action was not."
        except Refusal as refusal:
            outcome = "stale" if isinstance(refusal, StaleClick) else "refused"
            assert not attempt.commits or request.kind in _SEVERAL_COMMITS, "It was refused, but saved."
        finally:
            self.counts[request.kind, outcome] += 1
            if how != "first":
                self.counts[how, outcome] += 1
            if outcome != "cancelled":  # or else its job may yet be committed
                del self._attempts[task]

    def _committed(self, task, result):
        self.attempt = attempt = self._attempts.get(task)
        request = attempt.request if attempt else None
        step, result = result[:2] if type(result) is tuple and isinstance(result[0], Step) else (None, result)
        with self._noting_failure():
            if attempt:
                attempt.commits += 1
                request.counted += 1
                assert not request.once or request.counted == 1, f"A repeated {request.kind} counted twice."
                request.effect(result, int(step.now) if step else attempt.at)
            if isinstance(result, Answered):
                self.tills[result.server].follow(result)
            if isinstance(result, Advanced):
                self._event(*result.tournament[:2]).advance(result)
            if step and result.kind_state:
                self._event(step.place.server, result.kind_state.tournament).follow(result)
            elif step:
                table = self.tables[step.ref.id]
                self.counts["timeout", "ping"] += any(seat.slow for seat in result.seats) and not attempt
                table.follow(result, step.now, request.actor if request else None)
                if request and request.actor and result.playing:
                    at = [each for each in self.tables.values() if each.held.get(request.actor)]
                    self.counts["round", "one member at three tables"] += len(at) >= 3

    async def _ordinary(self):
        await asyncio.gather(*self._wave())

    async def _failing_commits(self):
        self.disk.faults = self.random.choices([None, *FAULTS], k=3)
        await self._ordinary()

    async def _outage(self):
        self.disk.locked_until = now() + self.random.choice([1, 5, 25])
        await self._ordinary()

    async def _cancelled_caller(self):
        wave = self._wave()
        await asyncio.sleep(self.random.uniform(0, 0.004))
        # A closing table needs its caller here, since the model allows refunds only while one is waiting.
        waiting = [task for task in wave if task in self._attempts]
        if waiting := [task for task in waiting if self._attempts[task].request.kind not in _CLOSING]:
            self.random.choice(waiting).cancel()
            self._upset_at = now()
        await _finish_unless_cancelled(wave)

    async def _restart(self):
        """Stop among the requests, cleanly or with the disk cut off as if the process had died."""
        if crash := self.random.random() < 0.5:
            self.disk.faults, self.disk.dying = [None, self.random.choice(FAULTS)], True
        wave = self._wave()
        await asyncio.sleep(self.random.uniform(0, 0.015))
        await self.core.close()
        await _finish_unless_cancelled(wave)  # Stopping cancels whatever waits for a worker.
        self.counts["restart", "crash" if crash else "clean"] += 1
        await asyncio.sleep(self.random.choice([1, 20, 600]))
        await self._start()
        self._upset_at = now()
        seated = {table: table.saved for table in self.tables.values() if table.saved and table.saved.seats}
        for table in seated:
            table.shown = None
        await self.dealer.resume()
        for table in self.tables.values():
            assert not table.shown or picture(table.shown) == picture(table.saved), (
                "An old picture stayed up."
            )
        for table, saved in seated.items():
            assert table.shown and picture(table.shown) == picture(saved), "A table did not resume as it was."
            assert table.shown.deadline > now() + 4, "A restart gave no fresh time."
            self.counts["restart", "hand resumed"] += saved.playing

    async def _wrong_clock(self):
        """The machine's clock jumps, under the running bot and perhaps across a restart."""
        set_machine_clock(self.random.choice([-365, -1, 35, 365]) * DAY)
        self.counts["clock", "jumped"] += 1
        await self.random.choice([self._ordinary, self._restart])()
        await asyncio.sleep(120)
        set_machine_clock(0)

    def _forget_dropped_imports(self):
        staged = {found for (found,) in self.tx.execute("SELECT id FROM imports WHERE state = 'staged'")}
        for server in self.servers:
            server.staged = {key: rows for key, rows in server.staged.items() if key in staged}

    async def _left_alone(self):
        await self._ordinary()
        self.disk.faults = []
        await self._require_all_ends()
        await asyncio.sleep(self.random.choice([0, DAY, DAY, 3 * DAY]))

    async def _require_all_ends(self):
        # The slowest table: a booked round after this one, each with seven seats of two minutes.
        await asyncio.sleep(3600)
        for _ in range(3):  # Two stages of such rounds, with their play-offs.
            if any(not event.ended for server in self.servers for event in server.events.values()):
                await asyncio.sleep(3600)
        assert all(event.ended for server in self.servers for event in server.events.values()), (
            "A tournament is stuck."
        )
        assert not self.tx.execute("SELECT * FROM wallets WHERE bankroll < 0").fetchall(), (
            "A stack outlasts its tournament."
        )
        self._check()
        assert not any(table.saved.seats for table in self.tables.values() if table.saved), (
            "A table is stuck."
        )
        assert not self.dealer.live and not self.dealer.live._watchers, "The dealer still holds a table."
        assert not self.tx.execute("SELECT * FROM stakes").fetchall(), "A stake is stranded."
        unfinished = self.tx.execute("SELECT * FROM imports WHERE state != 'staged'").fetchall()
        assert not unfinished, "An import was left unfinished."
        assert not self.tx.execute("SELECT * FROM erasures").fetchall(), "A history was left half erased."
        for till in self.tills.values():
            till.check(self.port)
        self.counts["checked", "all tables end"] += 1

    def _check(self):
        if self._failures:
            raise self._failures[0]
        self._forget_dropped_imports()
        for server in self.servers:
            if server.touched:
                checks.balances(self.tx, server, server.touched)
                server.touched.clear()
        if now() < max(self.disk.failed_at, self._upset_at) + RECOVERY_SECONDS:
            return
        for table in self.tables.values():
            if view := table.saved:
                assert not view.seats or now() < view.deadline + 1, "A table's clock has stopped."
                # A timer may have changed the table just now, and be about to say so.
                if now() > table.saved_at + 0.02:
                    checks.buttons(table)
                    if view.seats or table.shown:
                        assert table.shown and picture(table.shown) == picture(view), (
                            "A change was never shown."
                        )

    async def _audit(self):
        self.disk.faults, self.disk.locked_until = [], 0
        for server in self.servers:
            while scores.next_unscored(self.tx, server.id, 0, 1):  # A timer may settle a round meanwhile.
                await self.core.service(Scorer).catch_up(server.id)
            checks.leaderboards(self.tx, server, self.random, self.counts)
        checks.books(self.tx, self.servers)
        self.counts["checked", "audit"] += 1

    async def _finish(self):
        self.disk.faults = []
        await self._require_all_ends()
        await self._audit()
        for table in self.tables.values():
            await self.dealer.update(table.ref, lifecycle.close)
            checks.retired_shoes(self.tx, table, self.counts)
        for server in self.servers:
            checks.records(self.tx, server)
        self._check()

    @contextmanager
    def _noting_failure(self):
        try:
            yield
        except Exception as error:
            self._failures.append(error)

    @contextmanager
    def _watching_the_log(self):
        """The dealer survives its own bugs and only logs them, but here each one is a failure."""

        def note(record):
            if record.exc_info or record.name != "bot.store.database":
                self._failures.append(record.exc_info[1] if record.exc_info else AssertionError(record.msg))

        handler = logging.Handler(logging.ERROR)
        handler.emit = note
        logging.getLogger().addHandler(handler)
        try:
            yield
        finally:
            logging.getLogger().removeHandler(handler)


_SEVERAL_COMMITS = {
    "hint",
    "buy",
    "delete data",
    "old prompt",
    "end season",
    "stage import",
    "close table",
    "my table",
}
_CLOSING = {"close table", "lose channel", "end season", "delete data"}
_EVENTS = {
    World._ordinary: 905,
    World._wrong_clock: 10,
    World._failing_commits: 40,
    World._outage: 5,
    World._cancelled_caller: 20,
    World._restart: 15,
    World._left_alone: 5,
}


async def _finish_unless_cancelled(tasks):
    await asyncio.wait(tasks)
    for task in tasks:
        if not task.cancelled():
            task.result()
