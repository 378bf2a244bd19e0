"""A connection to PostgreSQL that serves as a `Tx`.

Statements go into libpq's pipeline, and are sent together when somebody looks at a result or calls `flush`.
So a click's dozen statements take one round trip, and an error can come out later than its statement.
It uses psycopg's `pq` layer, whose waits can be handed to the event loop.
"""

import itertools
import secrets
import socket
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg import pq
from psycopg.adapt import Transformer
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq.abc import PGresult
from psycopg.types.numeric import IntLoader

from bot.store.backend import UnusableDatabase
from bot.store.errors import FAILING, FULL, LOCKED, OUT_OF_REACH, READ_ONLY, PostgresError
from bot.store.postgres import dialect
from bot.store.postgres.address import Address
from bot.store.postgres.waiting import wait
from bot.store.tx import NoSuchRow, Rows, Values

MOST_UNSENT = 1000
ROWS_AT_ONCE = 1000

# The URL can say otherwise. A machine that has gone is noticed after about 25 seconds.
_DEFAULTS = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
# By SQLSTATE or its class. Any other error is the statement's own fault.
_CAUSES = {"53100": FULL, "55P03": LOCKED, "25006": READ_ONLY, "08": OUT_OF_REACH, "57": OUT_OF_REACH}
_CAUSES |= dict.fromkeys(("25P03", "40", "53", "58", "XX"), FAILING)
_CAUSES |= dict.fromkeys(("42P01", "42P10"), FAILING)  # A restore has dropped a table, or its key.


class StatementFailed(Exception):
    pass


@contextmanager
def explained(address: Address) -> Iterator[None]:
    """Turn PostgreSQL's errors into a line that names the database."""
    try:
        yield
    except (PostgresError, StatementFailed) as error:
        raise UnusableDatabase(f"Cannot use {address}: {error}.") from error


class _Answer:
    """To one statement. It arrives with the next flush."""

    def __init__(self, link: "PgConnection") -> None:
        self._link = link
        self.result: PGresult | None = None
        self.must_change = False

    def _arrived(self) -> PGresult:
        if self.result is None:
            self._link.flush()
        if self.result is None:
            raise StatementFailed("It was passed over after an error.")
        return self.result

    @property
    def rowcount(self) -> int:
        return self._arrived().command_tuples or 0

    @property
    def description(self) -> Sequence[Sequence[Any]]:
        result = self._arrived()
        return [((result.fname(column) or b"").decode(),) for column in range(result.nfields)]

    def fetchone(self) -> Any:
        return next(iter(self), None)

    def fetchall(self) -> list[Any]:
        return list(self)

    def __iter__(self) -> Iterator[Any]:
        result, loader = self._arrived(), self._link.loader
        for first in range(0, result.ntuples, ROWS_AT_ONCE):
            loader.set_pgresult(result)
            yield from loader.load_rows(first, min(first + ROWS_AT_ONCE, result.ntuples), tuple)


class PgConnection:
    def __init__(self, address: Address) -> None:
        """It blocks while it connects. Raises `PostgresError`."""
        self._address = address
        try:
            options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(address.url, client_encoding="UTF8")
            self._connection = psycopg.connect(autocommit=True, **options)
        except (psycopg.Error, UnicodeError) as error:
            raise PostgresError(address.one_line(error)) from None
        self._connection.adapters.register_loader("numeric", IntLoader)  # which a sum of integers is
        self.loader = Transformer(self._connection)
        self._pq = self._connection.pgconn
        self._pq.enter_pipeline_mode()
        self._prepared: dict[tuple[bytes, tuple[int, ...]], bytes] = {}
        self._names = map(f"s{secrets.token_hex(4)}_{{}}".format, itertools.count())  # A pooler mixes them.
        self._unsent: list[_Answer | tuple[bytes, tuple[int, ...]]] = []  # a statement, or its preparing
        self.patience_seconds: float | None = None  # for a wait that blocks
        self.one_by_one = False  # Then each error comes out of its own statement.
        self.failed = False  # A statement has, since the last rollback, at a moment that was not its own.
        self._silent_seconds: float | None = None  # while it waits for the server
        self.execute("SET bytea_output = hex")
        self.execute("SET extra_float_digits = 1")

    @property
    def closed(self) -> bool:
        return self._connection.closed

    def close(self) -> None:
        if self._silent_seconds is None:
            self._connection.close()
        else:
            self.cut()  # The loop is watching its socket.

    def count_silence(self, seconds: float, most_seconds: float) -> None:
        if self._silent_seconds is not None:
            self._silent_seconds += seconds
            if self._silent_seconds > most_seconds:
                self.cut()

    def cut(self) -> None:
        """Make whoever is waiting for the server give up."""
        with suppress(OSError, psycopg.Error), socket.socket(fileno=socket.dup(self._pq.socket)) as wire:
            wire.shutdown(socket.SHUT_RDWR)

    def execute(self, sql: str, values: Values = (), /) -> Rows:
        return self._send(sql, values)

    def executemany(self, sql: str, rows: Iterable[Values], /) -> None:
        for values in rows:
            self._send(sql, values)

    def change_one(self, sql: str, values: Values, /) -> None:
        self._send(sql, values, must_change=True)

    def rollback(self) -> None:
        if self.closed:
            return
        with suppress(StatementFailed, NoSuchRow):
            self.flush()
        self.failed = False
        if self._pq.transaction_status != pq.TransactionStatus.IDLE:
            self.execute("ROLLBACK")
            self.flush()

    def flush(self) -> None:
        """Send what is waiting, and raise the first error in it."""
        unsent, self._unsent = self._unsent, []
        if not unsent:
            return
        try:
            results = self._exchange(len(unsent))
        except BaseException as error:
            self.close()  # It is part-way through the answers.
            if isinstance(error, psycopg.Error | TimeoutError):
                raise PostgresError(self._address.one_line(error)) from None
            raise
        first_error: Exception | None = None
        for sent, result in zip(unsent, results, strict=True):
            if result.status in (pq.ExecStatus.FATAL_ERROR, pq.ExecStatus.PIPELINE_ABORTED):
                first_error = first_error or self._error_in(result)
                if isinstance(sent, tuple):
                    del self._prepared[sent]
            elif isinstance(sent, _Answer):
                sent.result = result
                if sent.must_change and not result.command_tuples:
                    first_error = first_error or NoSuchRow()
        if first_error:
            self.failed = not self.one_by_one
            raise first_error

    def _send(self, sql: str, values: Values, *, must_change: bool = False) -> _Answer:
        if self.failed:
            raise StatementFailed("An earlier statement has failed.")
        statement = dialect.translate(sql)
        if isinstance(values, Mapping):
            values = [values[name] for name in statement.names]
        kinds, texts = dialect.encode(values)
        try:
            if (name := self._prepared.get(key := (statement.sql, kinds))) is None:
                name = self._prepared[key] = next(self._names).encode()
                self._pq.send_prepare(name, statement.sql, kinds)
                self._unsent.append(key)
            self._pq.send_query_prepared(name, texts)
        except psycopg.Error as error:
            self.close()
            raise PostgresError(self._address.one_line(error)) from None
        self._unsent.append(answer := _Answer(self))
        answer.must_change = must_change
        if self.one_by_one or len(self._unsent) >= MOST_UNSENT:
            self.flush()
        return answer

    def _exchange(self, count: int) -> list[PGresult]:
        connection = self._pq
        results: list[PGresult] = []
        connection.pipeline_sync()
        while connection.flush():
            self._wait(to_write=True)
        while True:
            while connection.is_busy():
                self._wait(to_write=False)
            result = connection.get_result()  # None stands between the results of two statements.
            if result and result.status == pq.ExecStatus.PIPELINE_SYNC and len(results) == count:
                return results
            if connection.status == pq.ConnStatus.BAD or len(results) > count:
                raise psycopg.OperationalError("the connection was lost")
            if result:
                results.append(result)

    def _wait(self, *, to_write: bool) -> None:
        self._silent_seconds = 0
        try:
            wait(self._pq.socket, to_write=to_write, most_seconds=self.patience_seconds)
        finally:
            self._silent_seconds = None
        self._pq.consume_input()

    def _error_in(self, result: PGresult) -> Exception:
        """Without its details, which can quote a row, and so a shoe's secret."""
        state, text = (
            (result.error_field(field) or b"").decode(errors="replace")
            for field in (pq.DiagnosticField.SQLSTATE, pq.DiagnosticField.MESSAGE_PRIMARY)
        )
        cause = _CAUSES.get(state) or _CAUSES.get(state[:2])
        return PostgresError(text, cause) if cause else StatementFailed(text)
