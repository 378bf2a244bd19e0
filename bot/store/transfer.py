"""Copying everything from one database to another, of either kind."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bot.store.backend import Backend, UnusableDatabase
from bot.store.sqlite import backups, schema
from bot.store.sqlite.backend import Sqlite
from bot.store.tx import Tx

ROWS_A_PAGE = 2000

OnProgress = Callable[[int, int], None]  # given the rows that are copied, and all that there are


def copy(source: Backend, target: Backend, finish: Callable[[Tx], list[str]], progress: OnProgress) -> int:
    """Returns the number of rows. They are kept only if `finish` finds no fault in them.

    The source is read as of one moment, and is not changed.
    """
    source.require_ours()
    with source.snapshot() as tx:
        _require_none(source.damage(tx), source)
    with target.alone():
        _require_empty(target)
        with source.as_if_migrated() as old, target.filling(source.last_import(old)) as new:
            new.execute("DELETE FROM owed")
            sizes, copied = _sizes(old), 0
            for table, (columns, key) in schema.tables().items():
                insert = (
                    f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
                )
                for page in _pages(old, table, columns, key):
                    new.executemany(insert, page)
                    copied += len(page)
                    progress(copied, sum(sizes.values()))
            lost = [
                f"Rows of {table} are missing." for table, size in _sizes(new).items() if size != sizes[table]
            ]
            _require_none(lost or finish(new), source)
    return copied


def save_backup(backend: Backend, to: Path, progress: OnProgress = lambda done, rows: None) -> None:
    """Write a SQLite file, which gets its name only once it is complete. The ledger is not audited."""
    if isinstance(backend, Sqlite):
        backups.save(backend.path, to)
        return
    to.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=to.parent, prefix=f"{to.name}.partial-") as folder:
        copy(backend, Sqlite(draft := Path(folder, to.name)), lambda _: [], progress)
        draft.replace(to)


def _require_none(faults: list[str], source: Backend) -> None:
    if faults:
        raise UnusableDatabase(f"{source} fails its audit, so nothing was copied: {faults[0]}")


def _require_empty(target: Backend) -> None:
    """Scheduled jobs do not count as data: just starting a bot schedules its first backup."""
    if target.is_new():
        return
    with target.as_if_migrated() as tx:
        if any(
            tx.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall()
            for table in schema.tables().keys() - {"owed"}
        ):
            raise UnusableDatabase(
                f"{target} has data already, and was left as it is. Choose an empty database."
            )


def _sizes(tx: Tx) -> dict[str, int]:
    return {table: tx.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in schema.tables()}


def _pages(tx: Tx, table: str, columns: list[str], key: list[str]) -> Iterator[list[Any]]:
    select, order = f"SELECT {', '.join(columns)} FROM {table}", ", ".join(key)
    page = tx.execute(f"{select} ORDER BY {order} LIMIT {ROWS_A_PAGE}").fetchall()
    while page:
        yield page
        after = [page[-1][columns.index(column)] for column in key]
        rest = f"WHERE ({order}) > ({', '.join('?' * len(key))}) ORDER BY {order} LIMIT {ROWS_A_PAGE}"
        page = tx.execute(f"{select} {rest}", after).fetchall()
