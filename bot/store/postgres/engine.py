"""A running bot on PostgreSQL. The writer's connection holds the shards' locks, or waits as a standby."""

import asyncio
import hashlib
import logging
import math
import tempfile
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from bot.runtime.workers import Tasks
from bot.store.backend import UnusableDatabase
from bot.store.errors import READ_ONLY, CommitInDoubt, LostOwnership, PostgresError
from bot.store.postgres import locks, pool
from bot.store.postgres.address import Address
from bot.store.postgres.cache import CachingTx, QueryCache
from bot.store.postgres.connection import PgConnection, StatementFailed, explained
from bot.store.shards import Shards
from bot.store.tx import Tx

T = TypeVar("T")
log = logging.getLogger(__name__)

# Long enough that after a server restart the owner reconnects first, and nobody has to identify again.
STANDBY_RETRY_SECONDS = 3.0
# An owner that is cut off cannot tell whether a standby has taken over, so in the end it steps down.
LONGEST_CUT_OFF_SECONDS = 30
IDENTIFY_SECONDS = 6  # Discord allows one in five, and a busy process can be half a second late.

_BOOK_IDENTIFY = """UPDATE last_identify SET at = greatest(at + make_interval(secs => ?), now())
                    RETURNING extract(epoch FROM at - now())::float8"""
# It changes only with a restore, or when another process has handled one.
_ROW_VERSION = "SELECT xmin::text FROM blackjack_schema"
_HAS_WRITTEN = "SELECT pg_current_xact_id_if_assigned() IS NOT NULL"
_STANDING_BY = "Standing by: another process has these shards."
_UNOWNED_SHARDS = (
    "Nobody runs these shards: {}. A process takes all of its BLACKJACK_SHARD_IDS or none, "
    "and another has some. Give a standby the same ones as its owner."
)


class PostgresEngine:
    """Its plain methods block, and run in the pool's threads."""

    def __init__(self, address: Address, shards: Shards | None) -> None:
        self._address, self._shards = address, shards
        self._process = f"blackjack-dealer {uuid.uuid4()}"
        digest = hashlib.sha256(f"{address} {shards}".encode()).hexdigest()[:12]
        self.scratch = Path(tempfile.gettempdir(), f"blackjack-{digest}")
        self.standing_by = self.wrote = False
        self._row_version: list[object] = []
        self._pool, self._ticker = pool.Pool(address), Tasks()
        self._writer: PgConnection | None = None
        self._cache = QueryCache(dict)
        self._cut_off_seconds = 0.0
        self._lost_ownership = False

    async def open(self, check: Callable[[], None]) -> None:
        def on_tick() -> None:
            is_cut_off = self._writer and self._writer.closed
            self._cut_off_seconds = self._cut_off_seconds + pool.TICK_SECONDS if is_cut_off else 0
            check()  # It also shows the other processes that this one is alive.

        try:
            with explained(self._address):
                self._writer = await self._pool.in_writer_thread(self._join)
            self._ticker.start(self._pool.keep_ticking(on_tick))
            if self._shards:
                await self._stand_by(self._shards)
        except BaseException:
            self._pool.close()  # Cancelling does not stop a thread, which might go on to take the shards.
            raise

    async def close(self) -> None:
        await self._ticker.stop()
        self._pool.close()

    async def begin(self, work: Callable[[Tx], T], *, long: bool) -> T:
        return await pool.with_retries(lambda: self._pool.in_writer_thread(lambda: self._begin(work)))

    async def commit(self) -> None:
        try:
            await self._pool.in_writer_thread(self._commit)
        except (PostgresError, StatementFailed) as error:
            raise CommitInDoubt(error) from error

    async def read(self, job: Callable[[Tx], T]) -> T:
        return await self._pool.read(job)

    async def book_identify(self) -> float:
        def book() -> float:
            with closing(self._pool.connect()) as db:
                return float(db.execute(_BOOK_IDENTIFY, (IDENTIFY_SECONDS,)).fetchone()[0])

        try:
            return await self._pool.in_reader_thread(book)
        except PostgresError:
            return IDENTIFY_SECONDS

    async def _stand_by(self, shards: Shards) -> None:
        """Return once this process has the shards."""
        logged = ""
        while True:
            try:
                with explained(self._address):
                    if not (held := await self._pool.in_writer_thread(lambda: self._claim(shards))):
                        break
                idle = ", ".join(str(shard) for shard in shards.ids if shard not in held)
                status = _UNOWNED_SHARDS.format(idle) if idle else _STANDING_BY
                self.standing_by, seconds = not idle, pool.TICK_SECONDS
            except UnusableDatabase as error:
                if not isinstance(lost := error.__cause__, PostgresError) or lost.cause == READ_ONLY:
                    raise
                status = f"The standby tries again until it gets through. {error}"
                self.standing_by, seconds = False, STANDBY_RETRY_SECONDS
            if status != logged:
                log.log(logging.INFO if self.standing_by else logging.WARNING, "%s", logged := status)
            await asyncio.sleep(seconds)
        if logged:
            log.info("Taking over.")
        self.standing_by = False

    def _join(self) -> PgConnection:
        db, again = self._pool.connect(), self._writer is not None
        if not again:
            db.timeout_seconds = math.inf  # A migration can take long.
        try:
            if self._shards:
                locks.join(db, self._address, self._shards, self._process, again=again)
            else:
                locks.begin_alone(db, self._address)
                db.execute("COMMIT")
            db.timeout_seconds = pool.LONGEST_SILENCE_SECONDS
            db.execute("SET lock_timeout = '1s'")  # So that it is reported within Discord's three seconds.
            db.execute(
                """SELECT set_config('synchronous_commit', 'on', false)
                   WHERE current_setting('synchronous_commit') = 'off'"""
            )
            self._row_version = db.execute(_ROW_VERSION).fetchall()
        except BaseException:
            db.close()
            raise
        return db

    def _claim(self, shards: Shards) -> set[int]:
        if not self._writer or self._writer.closed:
            self._writer = self._join()
        try:
            self._require_not_restored(self._writer)
            return locks.claim(self._writer, shards, self._process)
        except PostgresError:
            self._writer.close()  # which releases any lock that it got
            raise

    def _connected_writer(self) -> PgConnection:
        if self._writer and not self._writer.closed:
            return self._writer
        if self._shards and not self._lost_ownership and self._cut_off_seconds < LONGEST_CUT_OFF_SECONDS:
            with suppress(UnusableDatabase):  # A newer version has started, or another number of shards.
                db = self._join()
                try:
                    if locks.claim_again(db, self._shards, self._process):
                        self._writer, self._cache = db, QueryCache(dict)
                        return db
                finally:
                    if self._writer is not db:
                        db.close()
        self._lost_ownership = True
        raise LostOwnership

    def _begin(self, work: Callable[[Tx], T]) -> T:
        """Try the pipeline and the cache first.

        An error in a pipeline may belong to an earlier job, and a cached row may be stale. After either,
        every job runs again, a statement at a time and without the cache.
        """
        db = self._connected_writer()
        try:
            try:
                cached = CachingTx(db, self._cache)
                result = self._run(db, lambda _: cached.run(work), one_by_one=False)
                if not cached.was_stale():
                    return result
            except Exception as error:
                if isinstance(error, PostgresError) or not db.failed:
                    raise
            db.rollback()
            self._cache.clear()
            return self._run(db, work, one_by_one=True)
        except Exception as error:
            if isinstance(error, PostgresError) and error.cause == READ_ONLY:
                db.close()  # After a failover, the URL may lead to another server.
            db.rollback()
            raise

    def _run(self, db: PgConnection, work: Callable[[Tx], T], *, one_by_one: bool) -> T:
        db.one_by_one = one_by_one
        db.execute("BEGIN")
        result = work(db)
        has_written = db.execute(_HAS_WRITTEN)
        self._require_not_restored(db)
        self.wrote = has_written.fetchone()[0]
        return result

    def _commit(self) -> None:
        assert self._writer
        self._writer.execute("COMMIT")
        self._writer.flush()

    def _require_not_restored(self, db: PgConnection) -> None:
        """Reconnecting then waits for the restore to end, retires the shoes, and restarts this process."""
        row_version = db.execute(_ROW_VERSION)
        db.flush()
        if row_version.fetchall() != self._row_version:
            log.warning("Another program has restored %s.", self._address)
            db.close()
            raise PostgresError("it has been restored")
