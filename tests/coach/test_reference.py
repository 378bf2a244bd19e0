"""The coach against another analyser's figures. These are a sample; reference.py runs them all."""

import numpy as np
import pytest

from bot.coach import house_edge
from bot.coach.counts import full_shoe
from bot.coach.dealer_odds import dealer_outcomes
from bot.engine import PRESETS
from tests.coach.reference import TOLERANCES, charlie_errors, edge_errors, hand_errors, rows, side_bet_errors


def check(errors, row):
    for name, error in errors.items():
        assert error <= TOLERANCES[name], (name, row)


def test_full_shoe_hands():
    sample = rows("hand_ev")[::3]  # Three shares no factor with the 550 rows of a rule set.
    found = [hand_errors(row) for row in sample]
    for errors, row in zip(found, sample, strict=True):
        check(errors, row)
    assert sum("split" in errors for errors in found) > 50


def test_depleted_shoes():
    for row in rows("depleted"):
        check(hand_errors(row), row)


@pytest.mark.parametrize("row", [row for row in rows("house_edge") if int(row["decks"]) <= 2])
def test_house_edge_of_the_small_shoes_where_cards_matter_most(row):
    check(edge_errors(row), row)


@pytest.mark.parametrize(("preset", "edge"), [("classic", 0.004989546), ("casino", 0.004305806)])
def test_house_edge_of_the_presets(preset, edge):
    assert house_edge(PRESETS[preset]) == pytest.approx(edge, abs=TOLERANCES["house edge"])


def test_charlie():
    for row in rows("charlie"):
        check(charlie_errors(row), row)


def test_side_bets():
    for row in rows("side_bets"):
        check(side_bet_errors(row), row)


def test_dealer_outcomes():
    for row in rows("dealer_outcomes"):
        upcard = int(row["upcard"])
        shoe = full_shoe(int(row["decks"]), less=[upcard])
        (chances,) = dealer_outcomes(upcard, row["h17"] == "1", np.array([shoe]))
        if row["no_blackjack"] == "1":
            chances = np.append(chances[:-1], 0) / chances[:-1].sum()
        wanted = [float(value) for name, value in row.items() if name.startswith("p")]
        assert list(chances) == pytest.approx(wanted, abs=1e-8), row
