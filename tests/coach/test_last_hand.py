"""The chances on a tournament's last hand. `python -m tests.coach.last_hands` is the long check."""

import json
from pathlib import Path
from random import Random

import pytest
from typer.testing import CliRunner

from bot.chips import CHIP
from bot.cli.last_hand import app
from bot.coach.last_hand import Opponent, chances_by_bet, each_seats_chance
from bot.engine import Rules
from tests.coach.last_hands import compare

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "last_hand.json").read_text("utf-8"))


def run(stacks, bets, *more):
    return CliRunner().invoke(app, ["--stacks", stacks, "--bets", bets, *more])


@pytest.mark.parametrize("row", REFERENCE)
def test_the_command_agrees_with_the_reference(row):
    printed = run(*(",".join(map(str, row[key])) for key in ("stacks", "bets")), "--json").stdout
    assert json.loads(printed) == {"first": pytest.approx(row["first"], abs=0.005)}


def test_short_stacks_agree_with_the_engine():
    computed, simulated = compare("short stacks", 4000)
    assert computed == pytest.approx(simulated, abs=0.025)


def test_every_bet_in_a_range_has_its_chance_and_the_places_add_up():
    random = Random(2)
    for seats, places in ((2, 1), (4, 1), (7, 2), (5, 3)):
        stacks = [random.randint(100, 3000) * CHIP // 2 for _ in range(seats)]
        bets = [random.randint(1, stack // CHIP) * CHIP for stack in stacks]
        assert sum(each_seats_chance(Rules(), stacks, bets, places)) == pytest.approx(places)
        others = [Opponent(stack, (bet,)) for stack, bet in zip(stacks[1:], bets[1:], strict=True)]
        highest = stacks[0] // CHIP * CHIP
        ranges = chances_by_bet(Rules(), stacks[0], others, places, CHIP, highest)
        assert sum(each.highest - each.lowest + CHIP for each in ranges) == highest
        for each in random.sample(ranges, min(len(ranges), 8)):
            (alone,) = chances_by_bet(Rules(), stacks[0], others, places, each.highest, each.highest)
            assert alone.chance == pytest.approx(each.chance)


def test_a_stack_that_cannot_double_cannot_catch_up():
    def chance(stack):  # It takes a doubled win to pass the leader.
        return each_seats_chance(Rules(), [stack * CHIP, (stack + 170) * CHIP], [100 * CHIP, CHIP])[0]

    assert chance(199) == pytest.approx(0) and 0.04 < chance(200) < chance(400) < 0.08


@pytest.mark.parametrize(
    ("stacks", "bets", "cause"),
    [
        ("1200,1000", "190", "a stack and a bet"),
        ("1,000", "1,1", "'000' is not one"),
        ("1200,nan", "1,1", "'nan' is not one"),
        ("100,100", "101,1", "Seat 1 can bet whole chips up to 100"),
        ("100,100", "1,1.5", "Seat 2 can bet whole chips"),
        ("100,100", "0,1", "'0' is not one"),
        ("100", "1", "2 to 7 seats"),
    ],
)
def test_bad_input_is_named(stacks, bets, cause):
    result = run(stacks, bets)
    assert result.exit_code == 2 and cause in result.stderr
