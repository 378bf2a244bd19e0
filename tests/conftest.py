import logging
import os

import hypothesis
import pytest

from tests.club import open_club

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
def database(tmp_path):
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
