"""Folders for files on their way in or out. They hold members' data, so they stay beside the database."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_folder(database: Path) -> Iterator[Path]:
    with TemporaryDirectory(prefix=_prefix(database), dir=database.parent) as name:
        yield Path(name)


def clear_scratch(database: Path) -> None:
    """Remove the folders that a killed process left."""
    for folder in database.parent.glob(f"{glob.escape(_prefix(database))}*"):
        shutil.rmtree(folder, ignore_errors=True)


def _prefix(database: Path) -> str:
    return f"{database.name}.scratch-"
