"""Computed indices, beside a published table."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.coach import app
from bot.coach import expected_values
from bot.coach.hi_lo import true_count_of, typical_shoe
from bot.coach.indices import plays_against
from bot.engine import PRESETS, Rules
from bot.engine.round import Move

# Don Schlesinger's Illustrious 18, as listed at freeblackjack.games/card-counting/deviations/.
PUBLISHED = {
    ("any", "A", "insure", "decline"): 3,
    ("16", "10", "stand", "hit"): 0,
    ("15", "10", "stand", "hit"): 4,
    ("10,10", "5", "split", "stand"): 5,
    ("10,10", "6", "split", "stand"): 4,
    ("10", "10", "double", "hit"): 4,
    ("12", "3", "stand", "hit"): 2,
    ("12", "2", "stand", "hit"): 3,
    ("11", "A", "double", "hit"): 1,
    ("9", "2", "double", "hit"): 1,
    ("10", "A", "double", "hit"): 4,
    ("9", "7", "double", "hit"): 3,
    ("16", "9", "stand", "hit"): 5,
    ("13", "2", "stand", "hit"): -1,
    ("12", "4", "stand", "hit"): 0,
    ("12", "5", "stand", "hit"): -2,
    ("12", "6", "stand", "hit"): -1,
    ("13", "3", "stand", "hit"): -2,
}


def test_six_decks_agree_with_the_published_table():
    listed = json.loads(CliRunner().invoke(app, ["indices", "--json"]).stdout)
    found = {
        (each["hand"], each["upcard"], each["move"], each["instead_of"]): each["index"] for each in listed
    }
    assert {play: found[play] for play in PUBLISHED} == pytest.approx(PUBLISHED, abs=1)
    assert set(list(found)[:5]) <= PUBLISHED.keys() and len(found) == len(listed)
    assert "16     10   +0.5  stand      hit" in CliRunner().invoke(app, ["indices"]).stdout


def test_indices_follow_the_rules():
    def plays(rules, upcard):
        return {(play.hand, play.move): play for play in plays_against(rules, upcard)}

    with_surrender = plays(PRESETS["vegas-strip"], 10)
    assert with_surrender["14", Move.SURRENDER].index == pytest.approx(3, abs=1)
    assert with_surrender["16", Move.STAND].without_surrender
    bare = plays(Rules(decks=1, max_hands=1, insurance="off", double="10-11", charlie=5), 1)
    assert {move for _, move in bare} == {Move.STAND, Move.DOUBLE}


def test_the_coach_agrees_on_both_sides_of_an_index():
    rules, checked = Rules(decks=8), 0
    for play in plays_against(rules, 3):
        for swaps in (-4, -2, 2, 4):
            shoe = typical_shoe(rules.decks, swaps, [*play.example, 3])
            if abs(distance := true_count_of(shoe) - play.index) > 1.5:
                values = expected_values(rules, play.example, 3, shoe)
                assert (values[play.move] > values[play.instead_of]) == (distance > 0), play
                checked += 1
    assert checked > 30


def test_the_json_never_prefers_a_stand_that_surrender_beats(monkeypatch):
    monkeypatch.setattr("bot.coach.indices.indices", lambda rules: plays_against(rules, 10))
    listed = json.loads(CliRunner().invoke(app, ["indices", "--json", "--preset", "vegas-strip"]).stdout)
    moves = {(each["hand"], each["move"]) for each in listed}
    assert ("14", "surrender") in moves and ("16", "stand") not in moves
