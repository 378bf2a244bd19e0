"""What rule sets share in the coach's caches, and that sharing never hides a rule."""

import random
from itertools import product

import pytest
from msgspec.structs import replace

from bot.coach import basic, expected_values
from bot.coach.advice import Position, basic_values
from bot.coach.counts import as_cards
from bot.coach.grading import grade, worth
from bot.coach.relevance import NOT_IN_PLAY
from bot.engine import Rules
from bot.engine.round import Move
from bot.text.descriptions import described
from tests.bench.rule_sets import random_round
from tests.engine.test_descriptions import other_values

# (hand, upcard, hands): each rule has to show in at least one of these.
PROBES = [
    ((1, 10), 10, 1),
    ((5, 4), 6, 1),
    ((1, 6), 6, 1),
    ((10, 6), 10, 1),
    ((2, 2, 3, 3), 9, 1),
    ((1, 1), 6, 1),
    ((8, 8), 6, 1),
    ((8, 3), 6, 2),
]


def full_shoe_values(rules, hand, upcard, hands):
    moves = tuple(expected_values(rules, hand, upcard, hands=hands))
    return basic_values(rules, Position(as_cards(hand), as_cards([upcard])[0], moves, hands))


@pytest.mark.parametrize("name", described(Rules))
def test_a_rule_changes_what_the_coach_says_unless_it_is_declared_not_to(name):
    def values(rules):
        probes = [probe for probe in PROBES if probe[2] <= rules.max_hands]
        exact = [expected_values(rules, hand, upcard, hands=hands) for hand, upcard, hands in probes]
        for probe, wanted in zip(probes, exact, strict=True):
            assert full_shoe_values(rules, *probe) == pytest.approx(wanted, abs=1e-12), (rules, probe)
        return [*exact, expected_values(rules, [10, 10], 6, [2, 0, 0, 0, 0, 0, 0, 0, 8, 15])]

    for value in other_values(Rules, name):
        ignored = values(Rules(**{name: value})) == values(Rules())
        assert ignored == (name in NOT_IN_PLAY), (
            f"Teach the coach {name}={value} and add a probe that shows it, or list it in NOT_IN_PLAY."
        )


def test_tens_that_pair_by_rank_do_not_share_their_split_with_those_that_pair_by_value():
    for split in ("rank", "value"):
        rules = Rules(decks=1, split=split)
        assert full_shoe_values(rules, (10, 10), 6, 1) == pytest.approx(expected_values(rules, [10, 10], 6))


def test_grading_under_128_rule_sets_repeats_no_work(monkeypatch):
    rule_sets = [
        Rules(max_hands=1, penetration=cut, blackjack_pays=pays, double=double, surrender=surrender)
        for cut, pays, double, surrender in product(
            range(10, 90, 10), ("3:2", "6:5", "1:1", "2:1"), ("9-11", "any"), (True, False)
        )
    ]
    rng = random.Random(1)
    rounds = [random_round(rng, rules) for rules in rule_sets]
    first = [worth(round_, grade(round_)) for round_ in rounds]
    basic.full_shoe_values.cache_clear()  # as when other tables have pushed these positions out
    monkeypatch.setattr(basic, "solve", None)
    monkeypatch.setattr(basic, "split_value", None)

    assert [worth(round_, grade(round_)) for round_ in rounds] == first
    unseen_rules = replace(Rules(), max_hands=1, double="10-11")
    assert Move.DOUBLE in basic.full_shoe_values(unseen_rules, (6, 5), 6, 1)
