"""A blocking psycopg connection, always in pipeline mode, that serves as a `Tx`.

`execute` does not wait for the server. Reading a result or calling `flush` does, so a click's dozen
statements take one round trip, and an error can be raised later than the statement that caused it.
"""

import math
import socket
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import Int8BinaryDumper, IntLoader
from psycopg.types.string import StrDumper

from bot.store.backend import UnusableDatabase
from bot.store.errors import FAILING, FULL, LOCKED, OUT_OF_REACH, READ_ONLY, PostgresError
from bot.store.postgres.address import Address
from bot.store.postgres.dialect import translate
from bot.store.tx import NoSuchRow, Values

# The URL can override these. The keepalives notice a dead machine after about 25 seconds.
_DEFAULTS = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
# By SQLSTATE or its class. Any other error is a bug in the statement.
_CAUSES = {"53100": FULL, "55P03": LOCKED, "25006": READ_ONLY, "08": OUT_OF_REACH, "57": OUT_OF_REACH}
_CAUSES |= dict.fromkeys(("25P03", "40", "53", "58", "XX"), FAILING)
_CAUSES |= dict.fromkeys(("42P01", "42P10"), FAILING)  # A restore has dropped a table, or its key.

_Cursor = psycopg.RawCursor[Any]


class StatementFailed(Exception):
    pass


@contextmanager
def explained(address: Address) -> Iterator[None]:
    """Turn PostgreSQL's errors into a line that names the database."""
    try:
        yield
    except (PostgresError, StatementFailed) as error:
        raise UnusableDatabase(f"Cannot use {address}: {error}.") from error


class _PendingRows:
    def __init__(self, db: "PgConnection", cursor: _Cursor, spares: list[_Cursor]) -> None:
        self._db, self._cursor, self._spares, self._flushes = db, cursor, spares, db.flushes

    def __del__(self) -> None:
        self._spares.append(self._cursor)

    def _wait(self) -> _Cursor:
        if self._db.flushes == self._flushes:
            self._db.flush()
        if self._db.failed:
            raise StatementFailed("An earlier statement has failed.")
        return self._cursor

    @property
    def rowcount(self) -> int:
        return self._wait().rowcount

    @property
    def description(self) -> Sequence[Sequence[Any]]:
        return self._wait().description or ()

    def fetchone(self) -> Any:
        return self._wait().fetchone()

    def fetchall(self) -> list[Any]:
        return list(self)

    def __iter__(self) -> Iterator[Any]:
        if self._wait().rownumber is not None:  # As in SQLite, an UPDATE has no rows.
            yield from iter(self._cursor.fetchone, None)  # Given the cursor itself, it could close it.


class PgConnection:
    """One thread uses it at a time, but any thread may `cut` or `close` it."""

    has_other_writers = True  # There is no cheap way to tell.

    def __init__(self, address: Address, timeout_seconds: float = math.inf) -> None:
        try:
            options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(address.url, client_encoding="UTF8")
            self._connection = psycopg.connect(autocommit=True, **options)
        except (psycopg.Error, UnicodeError) as error:
            raise PostgresError(address.one_line(error)) from None
        adapters = self._connection.adapters
        for kind in (int, bool):  # By default a small value is a smallint, and a sum of two can overflow.
            adapters.register_dumper(kind, Int8BinaryDumper)
        adapters.register_dumper(str, StrDumper)
        adapters.register_loader("numeric", IntLoader)  # the type of a sum of integers
        self.timeout_seconds = timeout_seconds  # for each wait for the server
        self.one_by_one = False  # Wait for each statement, so that it raises its own error.
        self.failed = False  # An error was raised late. Only `rollback` works now.
        self._address, self._stack = address, ExitStack()
        self._pipeline = self._stack.enter_context(self._connection.pipeline())
        self._socket = self._stack.enter_context(socket.socket(fileno=socket.dup(self._connection.fileno())))
        self._spare_cursors: defaultdict[str, list[_Cursor]] = defaultdict(list)  # by query
        self._pending, self.flushes = False, 0
        self._must_change: list[_PendingRows] = []
        self._in_use, self._closed = threading.RLock(), threading.Event()
        self._current_call: object | None = None
        self._timed_out = False
        threading.Thread(target=self._enforce_timeout, daemon=True).start()
        self.execute("SET extra_float_digits = 1")  # Some hosts round floats.

    @property
    def closed(self) -> bool:
        return self._closed.is_set()

    def close(self) -> None:
        if not self._in_use.acquire(blocking=False):
            self.cut()
            self._in_use.acquire()
        self._closed.set()
        self._connection.close()  # first, or leaving the pipeline would wait for the server
        with suppress(psycopg.Error):
            self._stack.close()
        self._in_use.release()

    def cut(self) -> None:
        """Break the connection, so that a thread which is waiting for the server gets an error."""
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def execute(self, sql: str, values: Values = (), /) -> _PendingRows:
        if self.failed:
            raise StatementFailed("An earlier statement has failed.")
        query, names = translate(sql)
        if isinstance(values, Mapping):
            values = [values[name] for name in names]
        # PostgreSQL's text cannot hold a NUL.
        values = [each.replace("\0", "\ufffd") if isinstance(each, str) else each for each in values]
        # A cursor that has run this query before takes half the CPU of a new one.
        spares = self._spare_cursors[query]
        cursor = spares.pop() if spares else psycopg.RawCursor(self._connection)
        rows, self._pending = _PendingRows(self, cursor, spares), True
        self._call(cursor.execute, query, values)
        if self.one_by_one:
            self.flush()
        return rows

    def executemany(self, sql: str, rows: Iterable[Values], /) -> None:
        # psycopg's own prepares at once, and after a rollback then deallocates what it has just prepared.
        for values in rows:
            self.execute(sql, values)

    def change_one(self, sql: str, values: Values, /) -> None:
        rows = self.execute(sql, values)
        self._must_change.append(rows)
        if self.one_by_one:
            self.flush()

    def rollback(self) -> None:
        with suppress(PostgresError, StatementFailed, NoSuchRow):
            self.flush()
        self.failed = False
        self._spare_cursors.clear()  # Each holds its last result.
        if not self.closed and self._connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
            self.execute("ROLLBACK")
            self.flush()

    def flush(self) -> None:
        """Wait for every statement so far, and raise the first error."""
        must_change, self._must_change = self._must_change, []
        if self._pending:
            self._call(self._pipeline.sync)
            self._pending, self.flushes = False, self.flushes + 1
        if not all(rows.rowcount for rows in must_change):
            self.failed = not self.one_by_one
            raise NoSuchRow

    def _call(self, method: Callable[..., object], *arguments: object) -> None:
        with self._in_use:
            self._current_call = object()
            try:
                method(*arguments)
            except Exception as error:
                raise self._recover(error) from None  # Its details can quote a row, and so a shoe's secret.
            finally:
                self._current_call = None

    def _recover(self, error: Exception) -> Exception:
        """Make the connection ready for a rollback, or close it. Returns the error to raise."""
        state = getattr(error, "sqlstate", None) or ""
        is_lost = isinstance(error, psycopg.OperationalError) and not state
        if not is_lost:
            with suppress(Exception):
                self._pipeline.sync()  # The server skips every statement until then.
        text = self._address.one_line(error)
        if is_lost or self._connection.closed:
            self.close()
            return PostgresError("the server does not answer" if self._timed_out else text)
        self.failed = not self.one_by_one
        cause = _CAUSES.get(state) or _CAUSES.get(state[:2])
        return PostgresError(text, cause) if cause else StatementFailed(text)

    def _enforce_timeout(self) -> None:
        """psycopg has no timeout, and keepalives miss a server that is frozen or behind a stuck proxy.

        It counts ticks instead of reading a clock, so a pause of this process is not blamed on the server.
        """
        call, waited = None, 0.0
        while not self._closed.wait(tick := min(self.timeout_seconds, 1)):
            previous, call = call, self._current_call
            waited = waited + tick if call is previous else 0
            if call and waited >= self.timeout_seconds:
                self._timed_out = True
                self.cut()
