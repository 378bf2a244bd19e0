"""The bot makes no empty database where its host cannot have meant one."""

import json
from pathlib import Path

import pytest

import bot.settings
from bot.cli.doctor.database import check_database
from bot.cli.env_file import load_settings
from bot.cli.run import run_bot
from bot.settings import SettingsError
from bot.store.backend import UnusableDatabase
from tests.club import new_database

URL = "postgres://ana:secret@host/casino"


@pytest.fixture(autouse=True)
def _a_new_download(monkeypatch, tmp_path):
    (folder := tmp_path / "bots/blackjack-dealer-new/data").mkdir(parents=True)
    (folder.parent / "pyproject.toml").touch()
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr(bot.settings, "__file__", str(folder.parent / "bot/settings.py"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "user")


def put(path, data=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data or new_database())
    return path.resolve()


def stopped():
    """What `run` stops with, which `doctor` must say too."""
    with pytest.raises(UnusableDatabase) as refused:
        run_bot()
    assert check_database(load_settings()) == ("FAIL", "Database", str(refused.value))
    assert not load_settings().database.exists()
    return str(refused.value)


def verdict(line=""):
    Path(".env").write_text(line, encoding="utf-8")
    return check_database(load_settings()).text


@pytest.mark.parametrize(
    "place",
    [
        "user",
        "here",
        "here/data",
        "bots/data",
        "bots/blackjack-dealer-old/data",
        "blackjack-dealer/blackjack-dealer/data",
    ],
)
def test_a_database_in_another_usual_place_stops_it_until_the_host_chooses(tmp_path, place):
    old, new = put(tmp_path / place / "blackjack.db"), load_settings().database
    assert all(f"BLACKJACK_DATABASE={path}" in stopped() for path in (old, new))
    assert "books balance" in verdict(f"BLACKJACK_DATABASE={old}")
    assert "will be made" in verdict(f"BLACKJACK_DATABASE={new}")


def test_an_installed_copy_finds_the_database_of_the_checkout_that_it_came_from(monkeypatch, tmp_path):
    old, record = put(tmp_path / "my clone/data/blackjack.db"), {"url": (tmp_path / "my clone").as_uri()}
    put(tmp_path / "site/blackjack_dealer-0.2.0.dist-info/direct_url.json", json.dumps(record).encode())
    monkeypatch.setattr(bot.settings, "__file__", str(tmp_path / "site/bot/settings.py"))
    assert str(old) in stopped()


def test_another_programs_file_stops_nothing():
    put(Path("data/blackjack.db"), b"Dear diary,\n" * 100)
    assert "will be made" in verdict()


def test_a_hosts_database_url_must_be_chosen_or_declined_unless_the_casino_is_open(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", URL)
    assert "BLACKJACK_DATABASE_URL=${DATABASE_URL}" in stopped() and "secret" not in stopped()
    put(load_settings().database)
    assert "books balance" in verdict()


def test_a_hosts_variables_can_be_named_and_an_unset_one_is_an_error(monkeypatch):
    Path(".env").write_text("BLACKJACK_DATABASE_URL=${DATABASE_URL}\nBLACKJACK_HEALTH_PORT=${PORT}")
    monkeypatch.setenv("PORT", "8080")
    with pytest.raises(SettingsError, match=r"line 1 .* uses \$\{DATABASE_URL\}, which is not set"):
        load_settings()
    monkeypatch.setenv("DATABASE_URL", f"{URL}?schema=public&sslmode=require&connection_limit=5")
    assert load_settings().health_port == 8080
    assert load_settings().database_url.get_secret_value().endswith("@host/casino?sslmode=require")


@pytest.mark.parametrize(
    ("parameter", "advice"), [("schema=bots", "search_path"), ("pgbouncer=true", "direct")]
)
def test_a_parameter_that_cannot_be_dropped_is_explained(parameter, advice):
    assert advice in verdict(f"BLACKJACK_DATABASE_URL={URL}?{parameter}")
