"""A running bot's connections to PostgreSQL: the writer, which holds the shards, and a few readers."""

import asyncio
import hashlib
import logging
import tempfile
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar
from weakref import WeakSet

from bot.store.home import UnusableDatabase
from bot.store.postgres import locks, schema
from bot.store.postgres.address import Address
from bot.store.postgres.link import Link, StatementFailed, explained
from bot.store.postgres.remembering import RememberingLink
from bot.store.postgres.waiting import drive
from bot.store.shards import Shards
from bot.store.trouble import READ_ONLY, RESTARTING, CommitInDoubt, Displaced, ServerTrouble
from bot.store.tx import Tx
from bot.workers import Tasks

T = TypeVar("T")
L = TypeVar("L", bound=Link)
log = logging.getLogger(__name__)

READERS = 3
TICK_SECONDS = 1.0
FOR_EVER_SECONDS = 1e10
LONGEST_SILENCE_SECONDS = 15  # of the server, before a connection is given up
# A write waits this long for a new connection. If a standby has taken over meanwhile, its answer to the
# click reaches Discord before this process's refusal.
RECONNECT_WAITS = (0.2, 0.4, 0.8)
# After the server's restart, so that the owner gets back first and nobody has to identify again.
STANDBY_RETRY_SECONDS = 3.0
IDENTIFY_SECONDS = 5.5  # Discord allows one in five.

# Each query was written for an index, and is planned once, perhaps while its table is still empty.
_PLANNING = ("enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "jit")
_SETTINGS = dict.fromkeys(_PLANNING, "off") | {
    "plan_cache_mode": "force_generic_plan",
    "default_transaction_isolation": "read committed",
    "idle_in_transaction_session_timeout": "30s",
}
_BOOK_IDENTIFY = """UPDATE last_identify SET at = greatest(at + make_interval(secs => ?), now())
                    RETURNING extract(epoch FROM at - now())::float8"""


class PostgresEngine:
    def __init__(self, address: Address, shards: Shards | None) -> None:
        self._address, self._shards = address, shards
        self._process = f"blackjack-dealer {uuid.uuid4()}"
        own = hashlib.sha256(f"{address} {shards}".encode()).hexdigest()[:12]
        self.scratch = Path(tempfile.gettempdir(), f"blackjack-{own}")
        self.standing_by = False
        self._writer: RememberingLink | None = None
        self._displaced = False
        self._idle_readers: list[Link] = []
        self._reading = asyncio.Semaphore(READERS)
        self._links: WeakSet[Link] = WeakSet()
        self._watch = Tasks()
        self._closed = threading.Event()

    async def open(self, check: Callable[[], None]) -> None:
        with explained(self._address):
            self._writer = await self._join()
        self._watch.start(self._keep_watch(check))
        while not await self._claim():
            await asyncio.sleep(TICK_SECONDS if self.standing_by else STANDBY_RETRY_SECONDS)
        if self.standing_by:
            log.info("Taking over.")
        self.standing_by = False

    async def close(self) -> None:
        await self._watch.stop()
        self._hang_up()

    async def begin(self, work: Callable[[Tx], T], *, long: bool) -> T:
        for seconds in (0, *RECONNECT_WAITS):
            try:
                return await drive(partial(_begin, await self._live_writer(), work))
            except ServerTrouble as trouble:
                if (
                    self._displaced
                    or trouble.cause == RESTARTING
                    or (self._writer and not self._writer.closed)
                ):
                    raise
                last_trouble = trouble
            await asyncio.sleep(seconds)
        raise last_trouble

    async def commit(self) -> None:
        assert self._writer
        try:
            await drive(partial(_commit, self._writer))
        except (ServerTrouble, StatementFailed) as error:
            raise CommitInDoubt(error) from (_closing() if self._closed.is_set() else error)

    async def read(self, job: Callable[[Tx], T]) -> T:
        async with self._reading:
            while True:
                is_fresh = not self._idle_readers
                link = await self._connect(Link) if is_fresh else self._idle_readers.pop()
                try:
                    return await drive(partial(_read, link, job))
                except ServerTrouble:
                    if is_fresh or not link.closed:  # Otherwise it may have been cut while it was idle.
                        raise
                finally:
                    if not link.closed:
                        self._idle_readers.append(link)

    async def book_identify(self) -> float:
        try:
            link = await self._connect(Link)
            try:
                return float(
                    await drive(lambda: link.execute(_BOOK_IDENTIFY, (IDENTIFY_SECONDS,)).fetchone()[0])
                )
            finally:
                link.close()
        except ServerTrouble:
            return IDENTIFY_SECONDS

    async def _connect(self, kind: type[L]) -> L:
        link = await asyncio.to_thread(kind, self._address)
        if self._closed.is_set():
            link.close()
            raise _closing()
        self._links.add(link)
        link.executemany("SELECT set_config(?, ?, false)", _SETTINGS.items())
        await drive(link.flush)
        return link

    async def _join(self) -> RememberingLink:
        link = await self._connect(RememberingLink)
        try:
            await drive(partial(self._set_up, link))
        except BaseException:
            link.close()
            raise
        return link

    def _set_up(self, link: Link) -> None:
        if self._shards:
            locks.join(link, self._address, self._shards, self._process)
        else:
            link.execute("BEGIN")
            schema.migrate(link, schema.version_of(link, self._address))
            link.execute("COMMIT")
            locks.displace_everybody(link)
        link.execute("SET lock_timeout = '1s'")  # So that it is reported within Discord's three seconds.
        link.execute(
            """SELECT set_config('synchronous_commit', 'on', false)
               WHERE current_setting('synchronous_commit') = 'off'"""
        )
        link.flush()

    async def _claim(self) -> bool:
        if not self._shards:
            return True
        try:
            with explained(self._address):
                if not self._writer or self._writer.closed:
                    self._writer = await self._join()
                if await drive(partial(locks.claim, self._writer, self._shards, self._process)):
                    return True
        except UnusableDatabase as error:
            if not isinstance(trouble := error.__cause__, ServerTrouble) or trouble.cause == READ_ONLY:
                raise
            if self.standing_by:
                log.warning("The standby tries again until it gets through. %s", error)
            if self._writer:
                self._writer.close()
            self.standing_by = False
            return False
        if not self.standing_by:
            log.info("Standing by: another process has these shards.")
        self.standing_by = True
        return False

    async def _live_writer(self) -> RememberingLink:
        if self._writer and not self._writer.closed:
            return self._writer
        if self._shards and not self._displaced:
            with suppress(UnusableDatabase):  # A newer version has come, or another number of shards.
                link = await self._join()
                try:
                    if await drive(partial(locks.claim_again, link, self._shards, self._process)):
                        self._writer = link
                        return link
                finally:
                    if self._writer is not link:
                        link.close()
        self._displaced = True
        raise Displaced

    async def _keep_watch(self, check: Callable[[], None]) -> None:
        """Show that this process is alive, and give up on a server that is not.

        The ticks come from a thread, since a simulated Discord waits out every timer of the loop.
        """
        loop = asyncio.get_running_loop()

        def tick() -> None:
            for link in self._links:
                link.count_silence(TICK_SECONDS, LONGEST_SILENCE_SECONDS)
            if not self._closed.is_set():
                check()

        def keep_ticking() -> None:
            with suppress(RuntimeError):  # The loop is closed.
                while not self._closed.wait(TICK_SECONDS):
                    loop.call_soon_threadsafe(tick)

        threading.Thread(target=keep_ticking, daemon=True).start()
        try:
            await asyncio.sleep(FOR_EVER_SECONDS)
        finally:  # A bot whose tasks are cancelled lets go of its shards, even if nobody closes it.
            self._hang_up()

    def _hang_up(self) -> None:
        self._closed.set()
        for link in self._links:
            link.close()


def _closing() -> ServerTrouble:
    return ServerTrouble("the connections are being closed", RESTARTING)


def _begin(link: RememberingLink, work: Callable[[Tx], T]) -> T:
    """An error in a pipeline may be an earlier job's, so then all are run again, a statement at a time."""
    for one_by_one in (False, True):
        link.one_by_one = one_by_one
        try:
            link.begin()
            result = work(link)
            link.flush()
        except ServerTrouble as trouble:
            if trouble.cause == READ_ONLY:  # After a failover, the URL may lead to another server.
                link.close()
            _undo(link)
            raise
        except Exception:
            was_late = link.failed
            _undo(link)
            if not was_late:
                raise
        else:
            if not link.failed:
                return result
            _undo(link)
    raise AssertionError("A statement that is sent alone fails in its own place.")


def _commit(link: Link) -> None:
    link.execute("COMMIT")
    link.flush()


def _read(link: Link, job: Callable[[Tx], T]) -> T:
    try:
        link.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        return job(link)
    finally:
        _undo(link)


def _undo(link: Link) -> None:
    if not link.closed:
        link.rollback()
