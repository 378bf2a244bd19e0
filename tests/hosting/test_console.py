"""Asking for the token in a panel's console, which may be a pipe."""

import os
from pathlib import Path

import discord
import pytest

from bot.cli import run


def test_it_asks_until_it_has_a_token_and_forgets_one_that_is_rejected(monkeypatch, tmp_path, capsys):
    tried = []

    async def reject(settings, token):
        tried.append((token, Path(".env").read_text()))
        raise discord.LoginFailure

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BLACKJACK_DATABASE", "casino.db")
    monkeypatch.setattr(run, "_serve", reject)
    monkeypatch.setattr(run, "start_logging", lambda *_: None)
    monkeypatch.setattr(run, "until_signalled", lambda work, _: work)
    reading, writing = os.pipe()
    os.write(writing, b"\nmy secret words\n secret.token \r\n")
    os.close(writing)
    with os.fdopen(reading) as console, pytest.raises(SystemExit, match="paste a new one"):
        monkeypatch.setattr("sys.stdin", console)
        run.run_bot()

    assert tried == [("secret.token", "DISCORD_TOKEN=secret.token\n")]
    shown = capsys.readouterr().out
    assert shown.count("It stays hidden.\n") == 3 and "secret" not in shown + Path(".env").read_text()
