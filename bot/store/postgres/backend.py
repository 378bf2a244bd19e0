"""A PostgreSQL database as the data's home."""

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
_NUMBERED = ("changes", "imports", "ledger", "rounds", "shoes")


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
        with self._link(LONGEST_QUERY_SECONDS) as link:  # Or a bot's worker could wait for ever.
            link.execute(_BEGIN_SNAPSHOT)
            yield link

    @contextmanager
    def as_if_migrated(self) -> Iterator[Tx]:
        with self._link() as link:
            link.execute(_BEGIN_SNAPSHOT)
            if schema.version_of(link, self.address) < max(schema.migrations()):
                raise UnusableDatabase(f"This version has not used {self} yet. Run the bot once.")
            yield link

    def is_new(self) -> bool:
        with self._link() as one, self._link() as other:
            locks.require_sessions(one, other, self.address)
            return not schema.version_of(one, self.address)

    def require_ours(self) -> None:
        if self.is_new():
            raise UnusableDatabase(f"{self} is empty: no bot has used it.")

    def require_complete(self) -> None:
        with self._link() as link:
            schema.require_complete(link, schema.timeline_of(link))

    def damage(self, tx: Tx) -> list[str]:
        return schema.damage(tx)

    @contextmanager
    def for_a_bot(self) -> Iterator[None]:
        self.is_new()
        with self._link() as link:
            schema.require_privileges(link, self.address, schema.version_of(link, self.address))
        yield

    @contextmanager
    def alone(self) -> Iterator[None]:
        with explained(self.address):
            link = PgConnection(self.address)
        with closing(link):
            with explained(self.address):
                locks.be_alone(link, self.address)
            yield

    def last_import(self, tx: Tx) -> int:
        return int(tx.execute(f"SELECT coalesce(pg_sequence_last_value({_IMPORT_IDS}), 0)").fetchone()[0])

    @contextmanager
    def filling(self, last_import: int) -> Iterator[Tx]:
        with self._link() as link:
            locks.begin_alone(link, self.address)
            yield link
            for table in _NUMBERED:
                ids, least = (
                    f"pg_get_serial_sequence('{table}', 'id')",
                    last_import if table == "imports" else 0,
                )
                link.execute(f"SELECT setval({ids}, greatest(max(id), ?, 1)) FROM {table}", (least,))
            link.execute(f"ANALYZE {', '.join(tables())}")  # for the plans that a bot makes at its start
            link.execute("COMMIT")
            link.flush()

    @contextmanager
    def _link(self, timeout_seconds: float = math.inf) -> Iterator[PgConnection]:
        with explained(self.address), closing(PgConnection(self.address, timeout_seconds)) as link:
            yield link
