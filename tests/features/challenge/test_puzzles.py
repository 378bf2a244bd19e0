import pytest
from msgspec.structs import replace

from bot.engine import PRESETS, Rules
from bot.features.challenge.generator import explain, generate
from bot.text.localizer import english
from tests.features.challenge.days import check

UNUSUAL = [
    Rules(max_hands=1, double="10-11", charlie=5, peek=False),
    Rules(decks=1, double="any", surrender=True, hit_soft_17=True, split="value"),
]


@pytest.mark.parametrize("rules", [PRESETS["classic"], *UNUSUAL])
def test_every_line_of_play_meets_the_same_dealer_and_has_a_reason(rules):
    for seed in range(3):
        puzzles = generate(rules, bytes([seed]))
        assert [each.rules == replace(rules, insurance="off") for each in puzzles] == [1, 1, 1, 0, 1]
        check(puzzles[-1])  # The recursion is too slow for full shoes, which days.py checks.
        for puzzle in puzzles:
            assert sorted(puzzle.choices(()).values())[1] >= 2 and english(explain(puzzle, ()))
            lines = [()]
            for line in lines:
                lines += [(*line, move) for move in puzzle.choices(line)]
                round_ = puzzle.round_after(line)
                assert set(round_.legal_moves(0)) == set(puzzle.choices(line))
                assert round_.dealer == (puzzle.dealer[:2] if round_.waiting_for else puzzle.dealer)


def test_the_check_notices_a_wrong_answer():
    puzzle = generate(Rules(), b"")[-1]
    with pytest.raises(AssertionError):
        check(replace(puzzle, costs={"": dict(reversed(puzzle.choices(()).items()))}))
