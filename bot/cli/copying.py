"""The host's commands that copy row by row: a transfer, and a backup of PostgreSQL or a restore to it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import Progress

from bot.dealer.audit import faults_in
from bot.store.backend import Backend, UnusableDatabase
from bot.store.postgres import backend_at
from bot.store.postgres.address import is_url
from bot.store.queries import shoes
from bot.store.sqlite.backend import Sqlite
from bot.store.transfer import OnProgress, copy, save_backup
from bot.store.tx import Tx


def transfer(source_given: str, target_given: str) -> None:
    source, target = _backend(source_given), _backend(target_given)
    if source_given == target_given or source == target:
        raise UnusableDatabase("The source and the target are the same, so nothing was copied.")
    source.require_ours()
    with source.alone():
        rows = _copy(source, target, faults_in)
    typer.echo(f"Copied {rows:,} rows from {source} to {target}. The books balance.")
    names = ["BLACKJACK_DATABASE", "BLACKJACK_DATABASE_URL"]
    wanted, other = names if isinstance(target, Sqlite) else reversed(names)
    typer.echo(f"To play on, put the target in {wanted}, and leave {other} empty.")


def back_up(backend: Backend, to: Path) -> None:
    with _progress_bar() as progress:
        save_backup(backend, to, progress)


def restore(backup: Path, backend: Backend) -> None:
    def finish(tx: Tx) -> list[str]:
        shoes.spoil_unfinished(tx)
        return faults_in(tx)

    _copy(Sqlite(backup), backend, finish)


def _backend(given: str) -> Backend:
    """Treat anything that might hold a password as a URL, since a path gets printed."""
    if is_url(given):
        return backend_at(given.strip())
    if given.endswith(("/", os.sep)) or Path(given).is_dir():
        raise UnusableDatabase(f"{given} is a folder. Name a file, such as {Path(given, 'blackjack.db')}.")
    return Sqlite(Path(given).absolute())


def _copy(source: Backend, target: Backend, finish: Callable[[Tx], list[str]]) -> int:
    with _progress_bar() as progress:
        return copy(source, target, finish, progress)


@contextmanager
def _progress_bar() -> Iterator[OnProgress]:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Copying", total=None)
        yield lambda done, rows: progress.update(
            bar, completed=done, total=rows, description="Copying" if done < rows else "Checking"
        )
