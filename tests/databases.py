"""Looking into a database from outside. One is given as the path of a SQLite file, or a PostgreSQL URL."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.dealer.audit import audit_books
from bot.store.postgres import backend_at
from bot.store.postgres.address import Address
from bot.store.postgres.connection import PgConnection
from bot.store.sqlite import schema
from bot.store.sqlite.backend import Sqlite


def is_file(database):
    return isinstance(database, Path)


def backend_of(database):
    return Sqlite(database) if is_file(database) else backend_at(database)


def as_setting(database):
    return {"database" if is_file(database) else "database_url": database}


def faults(database):
    return audit_books(backend_of(database)).faults


def connect(database, mode="rw"):
    if is_file(database):
        return sqlite3.connect(f"{database.as_uri()}?mode={mode}", uri=True, isolation_level=None)
    link = PgConnection(Address(database))
    link.one_by_one = True
    return link


def query(database, statement, *values):
    """Read-only, so that the log of a killed bot is left for the next one to recover."""
    with closing(connect(database, "ro")) as db:
        return db.execute(statement, values).fetchall()


def tamper(database, script):
    with closing(connect(database)) as db:
        if is_file(database):
            db.executescript(script)
        else:
            for statement in filter(str.strip, script.replace("x'00'", "'\\x00'").split(";")):
                db.execute(statement)


def empty(database):
    tamper(database, "".join(f"DELETE FROM {table};" for table in schema.tables()))
