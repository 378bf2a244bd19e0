"""The first release's code, out of git, for the maker of the test data and for the benchmark."""

import os
import subprocess
from pathlib import Path

COMMIT = "28faa0c"
ROOT = Path(__file__).resolve().parents[2]


class NoHistory(Exception):
    """The text says why a release's code cannot be had here."""


def unpack(folder, commit=COMMIT):
    """The `tests` package is left out, so that a process which runs this copy takes today's."""
    command = ["git", "archive", commit, "bot", "cogs", "tests/bench/seed.py"]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    except FileNotFoundError:
        raise NoHistory(f"That release comes from commit {commit}, and git is not installed.") from None
    except subprocess.CalledProcessError as error:
        raise NoHistory(
            f"That release comes from commit {commit}, which needs a clone with its whole history. "
            f"Git says: {error.stderr.decode().strip()}"
        ) from None
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)


def python_path(folder):
    """A PYTHONPATH on which the copy comes before the checkout."""
    return os.pathsep.join([str(folder), str(ROOT)])
