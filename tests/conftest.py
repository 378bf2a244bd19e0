import gc
import logging
import os
import sys

import hypothesis
import pytest

from tests.club import open_club
from tests.postgres.cluster import MISSING, programs, shared_cluster
from tests.virtual_time import virtual_time

# The same examples in every run, however slow the machine. `--hypothesis-profile default` draws new ones.
hypothesis.settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch):
    """A developer's own token or database must not reach a test."""
    for name in list(os.environ):
        if name.upper().startswith(("BLACKJACK_", "DISCORD_")):
            monkeypatch.delenv(name)


@pytest.fixture
def on_virtual_time():
    """For a test that starts SimCord other than through `club_with`."""
    with virtual_time():
        yield


def pytest_configure():
    # Containers often set this. Each process that a test starts would then compile discord.py and NumPy anew.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's idle threads spin, on cores that other tests need.


def pytest_collection_finish():
    """Keep the garbage collector from going through every module and test again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Put the `database` fixture on PostgreSQL.")


@pytest.hookimpl(tryfirst=True)  # before `-m` looks at the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker("postgres")
        if "database" in item.fixturenames and not item.get_closest_marker("sqlite"):
            item.add_marker("either_database")


@pytest.fixture
def cluster():
    if not programs():
        pytest.skip(MISSING)
    return shared_cluster()


@pytest.fixture
def postgres_url(cluster):
    with cluster.empty_database() as url:
        yield url


@pytest.fixture
def database(request, tmp_path):
    """The path of a file that is yet to be made or, with `--postgres`, the URL of an empty database."""
    if request.config.getoption("postgres"):
        return request.getfixturevalue("postgres_url")
    return tmp_path / "blackjack.db"


@pytest.fixture
def logged_errors():
    """The bot's own error records. A test that expects some takes them out; any left over fail it."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not records, logging.Formatter().format(records[0])


@pytest.fixture
def club_with(database, logged_errors):
    """`async with club_with("As 9d Kh 7c") as club`"""
    return lambda cards="", **settings: open_club(database, cards, **settings)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests spend part of their time waiting."""
    return min(os.cpu_count() or 1, 8) + 1
