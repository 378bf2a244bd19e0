import pytest


@pytest.fixture(autouse=True)
def _same_puzzles(monkeypatch):
    seeds = (bytes([number]) for number in range(256))
    monkeypatch.setattr("bot.features.challenge.coaching.new_seed", seeds.__next__)
