"""The coach on the command line, and the simulation behind `simulate`."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import stdev

import pytest
from msgspec.structs import asdict
from typer.testing import CliRunner

from bot.cli import simulate
from bot.cli.coach import app
from bot.coach import expected_values, house_edge
from bot.coach.simulation import SimulationTotals, play_rounds
from bot.engine import PRESETS, Rules


def run(line):
    return CliRunner().invoke(app, line.split())


def answer(line):
    result = run(f"{line} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_every_rule_is_an_option():
    options = (
        "--decks 2 --penetration 70 --hit-soft-17 --no-peek --blackjack-pays 6:5 --double 10-11 "
        "--no-double-after-split --split rank --max-hands 3 --insurance off --no-surrender "
        "--resplit-aces --hit-split-aces --charlie 6"
    )
    rules = answer(f"advise 10,6 10 --preset vegas-strip {options}")["rules"]
    assert all(rules[name] != value for name, value in asdict(PRESETS["vegas-strip"]).items())


def test_advise_prints_the_values():
    assert answer("advise a,7 Kh")["values"] == expected_values(Rules(), [1, 7], 10)
    assert run("advise 8,8 6").stdout.startswith("Hard 16 against 6: split.")


@pytest.mark.parametrize(
    ("hand", "moves"),
    [("J,J", "hit split stand"), ("J,Q", "hit stand"), ("A,K", "stand"), ("A,5 --hands 2", "stand")],
)
def test_advise_offers_only_legal_moves(hand, moves):
    assert sorted(answer(f"advise {hand} 6")["values"]) == moves.split()


def test_advise_covers_insurance_and_a_live_shoe():
    insurance = answer("advise 10,6 A --unseen 1,1,1,1,1,1,1,1,1,9")["insurance"]
    assert (insurance["best"], insurance["live_best"]) == ("decline", "insure")


def test_edge():
    assert "0.499%" in run("edge").stdout
    assert answer("edge --preset casino")["house_edge"] == house_edge(PRESETS["casino"])


def test_chart(tmp_path):
    assert answer("chart")["pairs"]["A"] == ["P"] * 10
    result = CliRunner().invoke(app, ["chart", "--png", str(tmp_path / "chart.png")])
    assert "Dh double, else hit" in result.stdout
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("edge --decks 9", "1 to 8"),
        ("edge --decks six", "not a whole number"),
        ("edge --preset reno", "classic, casino"),
        ("edge --no-peek --surrender", "surrender needs peek"),
        ("chart --blackjack-pays 7:5", "3:2"),
        ("chart --png .", "Cannot write"),
        ("advise 10,X 5", "not a card"),
        ("advise 10,s 5", "not a card"),
        ("advise 10 5", "at least two"),
        ("advise 10,9,8 5", "bust"),
        ("advise 10,6 5,5", "one card"),
        ("advise 10,6 5 --unseen 1,2", "ten counts"),
        ("advise 10,6 5 --unseen many", "ten whole numbers"),
        ("simulate --rounds 1", "2 or more"),
        (f"simulate --rounds {10**27}", "or fewer"),
        ("simulate --seed -1", "0 or more"),
    ],
)
def test_bad_input_gets_one_line(line, cause):
    result = run(line)
    assert result.exit_code == 2
    assert cause in result.output
    assert len(result.output.splitlines()) == 1


def test_loading_the_commands_does_not_load_numpy():
    code = "import sys, bot.cli.coach; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0


def test_simulate_plays_well_enough_to_be_near_the_edge():
    result = answer("simulate --rounds 2000 --seed 1 --to-penetration")
    low, high = result["interval"]
    assert result["rounds"] == 2000
    assert low < -house_edge(Rules()) < high < low + 0.11


def test_a_seed_gives_one_result_on_any_number_of_cores(monkeypatch):
    monkeypatch.setattr(simulate, "_BATCH_ROUNDS", 20)
    one, two = (simulate.run_simulation(Rules(), 50, 7, fresh_shoe=True, workers=count) for count in (1, 2))
    assert one == two
    assert one.rounds == 50


def test_the_seed_and_the_way_of_shuffling_both_matter():
    runs = [((1,), True), ((2,), True), ((1,), False)]
    assert len({play_rounds(Rules(), 200, seed, fresh_shoe=fresh) for seed, fresh in runs}) == 3


def test_the_interval_is_that_of_the_mean():
    nets = [100, -100, 150, -200, 0, 100]
    tally = SimulationTotals(len(nets), sum(nets), sum(net * net for net in nets))
    assert tally.margin == pytest.approx(1.96 * stdev(nets) / len(nets) ** 0.5 / 100, rel=1e-4)
