"""Temporary folders for imports and downloads. They hold members' data, so stay beside a SQLite file."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.errors import as_storage_error


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """A disk that fills up meanwhile is a `StorageError`."""
    with as_storage_error(), TemporaryDirectory(prefix=_prefix(beside), dir=beside.parent) as name:
        yield Path(name)


def clear_scratch(beside: Path) -> None:
    """Remove the folders that a killed process left."""
    for folder in beside.parent.glob(f"{glob.escape(_prefix(beside))}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _prefix(beside: Path) -> str:
    return f"{beside.name}.scratch-"
