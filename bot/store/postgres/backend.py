"""A PostgreSQL database as a `Backend`."""

import math
import os
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import certifi

from bot.store.backend import UnusableDatabase
from bot.store.postgres import locks, schema
from bot.store.postgres.address import Address
from bot.store.postgres.connection import PgConnection, explained
from bot.store.postgres.engine import PostgresEngine
from bot.store.shards import Shards
from bot.store.sqlite.schema import tables
from bot.store.tx import Tx

LONGEST_QUERY_SECONDS = 120

_BEGIN_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
_IMPORT_IDS = "pg_get_serial_sequence('imports', 'id')"
_TABLES_WITH_IDS = ("changes", "imports", "ledger", "rounds", "shoes")


def share_certificates() -> None:
    """For `sslrootcert=system`. psycopg's binary build looks only where its build machine kept them."""
    paths = ssl.get_default_verify_paths()
    os.environ.setdefault("SSL_CERT_FILE", paths.cafile or certifi.where())  # Windows has no such file.
    if paths.capath:
        os.environ.setdefault("SSL_CERT_DIR", paths.capath)


@dataclass(frozen=True)
class Postgres:
    address: Address

    def __str__(self) -> str:
        return str(self.address)

    def engine(self, shards: Shards | None) -> PostgresEngine:
        return PostgresEngine(self.address, shards)

    @contextmanager
    def snapshot(self) -> Iterator[Tx]:
        with self._connect(LONGEST_QUERY_SECONDS) as db:  # Or a bot's worker could wait for ever.
            db.execute(_BEGIN_SNAPSHOT)
            yield db

    @contextmanager
    def as_if_migrated(self) -> Iterator[Tx]:
        with self._connect() as db:
            db.execute(_BEGIN_SNAPSHOT)
            if schema.version_of(db, self.address) < max(schema.migrations()):
                raise UnusableDatabase(f"This version has not used {self} yet. Run the bot once.")
            yield db

    def is_new(self) -> bool:
        with self._connect() as one, self._connect() as other:
            locks.require_sessions(one, other, self.address)
            return not schema.version_of(one, self.address)

    def require_ours(self) -> None:
        if self.is_new():
            raise UnusableDatabase(f"{self} is empty: no bot has used it.")

    def require_complete(self) -> None:
        with self._connect() as db:
            schema.require_complete(db, schema.timeline_of(db))

    def damage(self, tx: Tx) -> list[str]:
        return schema.damage(tx)

    @contextmanager
    def for_a_bot(self) -> Iterator[None]:
        self.is_new()
        with self._connect() as db:
            schema.require_privileges(db, self.address, schema.version_of(db, self.address))
        yield

    @contextmanager
    def alone(self) -> Iterator[None]:
        with explained(self.address):
            db = PgConnection(self.address)
        with closing(db):
            with explained(self.address):
                locks.lock_alone(db, self.address)
            yield

    def last_import(self, tx: Tx) -> int:
        return int(tx.execute(f"SELECT coalesce(pg_sequence_last_value({_IMPORT_IDS}), 0)").fetchone()[0])

    @contextmanager
    def filling(self, last_import: int) -> Iterator[Tx]:
        with self._connect() as db:
            locks.begin_alone(db, self.address)
            yield db
            for table in _TABLES_WITH_IDS:
                ids, least = (
                    f"pg_get_serial_sequence('{table}', 'id')",
                    last_import if table == "imports" else 0,
                )
                db.execute(f"SELECT setval({ids}, greatest(max(id), ?, 1)) FROM {table}", (least,))
            db.execute(f"ANALYZE {', '.join(tables())}")  # so that the first query plans are good
            db.execute("COMMIT")
            db.flush()

    @contextmanager
    def _connect(self, timeout_seconds: float = math.inf) -> Iterator[PgConnection]:
        with explained(self.address), closing(PgConnection(self.address, timeout_seconds)) as db:
            yield db
