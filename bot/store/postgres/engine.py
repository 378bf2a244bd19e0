"""A running bot's writer on PostgreSQL. Its connection holds the shards, or stands by for them."""

import asyncio
import hashlib
import logging
import tempfile
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.runtime.workers import Tasks
from bot.store.backend import UnusableDatabase
from bot.store.errors import READ_ONLY, CommitInDoubt, LostOwnership, PostgresError
from bot.store.postgres import locks, pool
from bot.store.postgres.address import Address
from bot.store.postgres.cache import CachingTx, QueryCache
from bot.store.postgres.connection import PgConnection, StatementFailed, explained
from bot.store.postgres.waiting import drive
from bot.store.shards import Shards
from bot.store.tx import Tx

T = TypeVar("T")
log = logging.getLogger(__name__)

# After the server's restart, so that the owner gets back first and nobody has to identify again.
STANDBY_RETRY_SECONDS = 3.0
# An owner that is cut off cannot tell whether a standby has taken over, so in the end it steps down.
LONGEST_CUT_OFF_SECONDS = 30
IDENTIFY_SECONDS = 5.5  # Discord allows one in five.

_BOOK_IDENTIFY = """UPDATE last_identify SET at = greatest(at + make_interval(secs => ?), now())
                    RETURNING extract(epoch FROM at - now())::float8"""
# That row is written again only by a restore, or by a process that has dealt with one.
_ROW_VERSION = "SELECT xmin::text FROM blackjack_schema"
_HAS_WRITTEN = "SELECT pg_current_xact_id_if_assigned() IS NOT NULL"
_HALF_HELD = (
    "Nobody runs these shards: {}. A process takes all of its BLACKJACK_SHARD_IDS or none, "
    "and another has some. Give a standby the same ones as its owner."
)


class PostgresEngine:
    def __init__(self, address: Address, shards: Shards | None) -> None:
        self._address, self._shards = address, shards
        self._process = f"blackjack-dealer {uuid.uuid4()}"
        own = hashlib.sha256(f"{address} {shards}".encode()).hexdigest()[:12]
        self.scratch = Path(tempfile.gettempdir(), f"blackjack-{own}")
        self.standing_by = self.wrote = False
        self._row_version: list[object] = []
        self._pool, self._watch = pool.Pool(address), Tasks()
        self._writer: PgConnection | None = None
        self._memory = QueryCache(dict)
        self._cut_off_seconds = 0.0
        self._displaced = False

    async def open(self, check: Callable[[], None]) -> None:
        def on_tick() -> None:
            is_cut_off = self._writer and self._writer.closed
            self._cut_off_seconds = self._cut_off_seconds + pool.TICK_SECONDS if is_cut_off else 0
            check()  # It also shows the other processes that this one is alive.

        with explained(self._address):
            self._writer = await self._join()
        self._watch.start(self._pool.keep_watch(on_tick))
        if self._shards:
            await self._stand_by(self._shards)

    async def close(self) -> None:
        await self._watch.stop()
        self._pool.hang_up()

    async def begin(self, work: Callable[[Tx], T], *, long: bool) -> T:
        async def attempt() -> T:
            return await drive(partial(self._begin, await self._live_writer(), work))

        return await pool.patiently(attempt)

    async def commit(self) -> None:
        assert self._writer
        try:
            await drive(partial(_commit, self._writer))
        except (PostgresError, StatementFailed) as error:
            raise CommitInDoubt(error) from (self._pool.closing or error)

    async def read(self, job: Callable[[Tx], T]) -> T:
        return await self._pool.read(job)

    async def book_identify(self) -> float:
        try:
            with closing(await self._pool.connect(PgConnection)) as link:
                booked = await drive(link.execute(_BOOK_IDENTIFY, (IDENTIFY_SECONDS,)).fetchone)
        except PostgresError:
            return IDENTIFY_SECONDS
        return float(booked[0])

    async def _join(self) -> PgConnection:
        link = await self._pool.connect(PgConnection)
        try:
            await drive(partial(self._set_up, link))
        except BaseException:
            link.close()
            raise
        return link

    def _set_up(self, link: PgConnection) -> None:
        if self._shards:
            locks.join(link, self._address, self._shards, self._process, again=self._writer is not None)
        else:
            locks.begin_alone(link, self._address)
            link.execute("COMMIT")
        self._row_version = link.execute(_ROW_VERSION).fetchall()
        link.execute("SET lock_timeout = '1s'")  # So that it is reported within Discord's three seconds.
        link.execute(
            """SELECT set_config('synchronous_commit', 'on', false)
               WHERE current_setting('synchronous_commit') = 'off'"""
        )
        link.flush()

    async def _stand_by(self, shards: Shards) -> None:
        """Until it has the shards."""
        said = ""
        while True:
            try:
                if not (held := await self._claim(shards)):
                    break
                idle = ", ".join(str(shard) for shard in shards.ids if shard not in held)
                news = _HALF_HELD.format(idle) if idle else "Standing by: another process has these shards."
                self.standing_by, seconds = not idle, pool.TICK_SECONDS
            except UnusableDatabase as error:
                if not isinstance(lost := error.__cause__, PostgresError) or lost.cause == READ_ONLY:
                    raise
                news = f"The standby tries again until it gets through. {error}"
                self.standing_by, seconds = False, STANDBY_RETRY_SECONDS
            if news != said:
                log.log(logging.INFO if self.standing_by else logging.WARNING, "%s", said := news)
            await asyncio.sleep(seconds)
        if said:
            log.info("Taking over.")
        self.standing_by = False

    async def _claim(self, shards: Shards) -> set[int]:
        with explained(self._address):
            if not self._writer or self._writer.closed:
                self._writer = await self._join()
            try:
                row_version = await drive(self._writer.execute(_ROW_VERSION).fetchall)
                self._require_not_restored(self._writer, row_version)
                return await drive(partial(locks.claim, self._writer, shards, self._process))
            except PostgresError:
                self._writer.close()  # with any lock that it got
                raise

    async def _live_writer(self) -> PgConnection:
        if self._writer and not self._writer.closed:
            return self._writer
        if self._shards and not self._displaced and self._cut_off_seconds < LONGEST_CUT_OFF_SECONDS:
            with suppress(UnusableDatabase):  # A newer version has come, or another number of shards.
                link = await self._join()
                try:
                    if await drive(partial(locks.claim_again, link, self._shards, self._process)):
                        self._writer, self._memory = link, QueryCache(dict)
                        return link
                finally:
                    if self._writer is not link:
                        link.close()
        self._displaced = True
        raise LostOwnership

    def _begin(self, link: PgConnection, work: Callable[[Tx], T]) -> T:
        """An error in a pipeline may be an earlier job's, so then all are run again, a statement at a time.

        So they are if a row that they took from memory has been changed from outside.
        """
        for one_by_one in (False, True):
            link.one_by_one = one_by_one
            try:
                link.execute("BEGIN")
                tx = CachingTx(link, self._memory)
                result = work(link if one_by_one else tx)
                if not link.failed:
                    row_version, has_written = link.execute(_ROW_VERSION), link.execute(_HAS_WRITTEN)
                    link.flush()
                    self._require_not_restored(link, row_version.fetchall())
                    if not tx.was_stale():
                        self.wrote = has_written.fetchone()[0]
                        return result
            except PostgresError as error:
                if error.cause == READ_ONLY:  # After a failover, the URL may lead to another server.
                    link.close()
                link.rollback()
                raise
            except Exception:
                if not link.failed:
                    link.rollback()
                    raise
            link.rollback()
            self._memory = QueryCache(dict)
        raise AssertionError("A statement that is sent alone fails in its own place.")

    def _require_not_restored(self, link: PgConnection, row_version: list[object]) -> None:
        """Joining again waits for the restore to end, retires the shoes, and displaces this process."""
        if row_version != self._row_version:
            log.warning("Another program has restored %s.", self._address)
            link.close()
            raise PostgresError("it has been restored")


def _commit(link: PgConnection) -> None:
    link.execute("COMMIT")
    link.flush()
