"""The coach against a plain recursion, on rules and shoes that the reference figures lack."""

import math
import random
from itertools import combinations_with_replacement

import pytest
from msgspec.structs import replace

from bot.coach import expected_values, house_edge
from bot.coach.edge import opening
from bot.engine import PRESETS, Rules
from bot.engine.round import hand_moves
from tests.coach.plain import Plain, full_shoe
from tests.engine.test_rounds import random_rules


def random_position(rng, rules, cards_unseen):
    """(hand, upcard, unseen, hands), with pairs and aces more common than at a table."""
    while True:
        pack = [value for value, count in enumerate(full_shoe(rules.decks), 1) for _ in range(count)]
        unseen = rng.sample(pack, cards_unseen)
        upcard, hands = (
            rng.choice([1, 10, rng.randint(1, 10)]),
            rng.choice([1, rng.randint(1, rules.max_hands)]),
        )
        hand = [rng.randint(1, 10) for _ in range(rng.choice([2, 2, 2, 3, 4]))]
        if rules.charlie and rng.random() < 0.5:
            hand = [rng.randint(1, 5) for _ in range(rules.charlie - rng.randint(0, 3))]
        if rng.random() < 0.3:
            hand = hand[:1] * 2
        peek_ends_it = rules.peek and all({upcard, hole} == {1, 10} for hole in unseen)
        hit_split_ace = hands > 1 and hand[0] == 1 and len(hand) > 2 and not rules.hit_split_aces
        if sum(hand) <= 21 and not peek_ends_it and not hit_split_ace:
            return hand, upcard, tuple(unseen.count(value) for value in range(1, 11)), hands


@pytest.mark.parametrize(("fewest", "most", "positions"), [(1, 4, 150), (5, 12, 150), (13, 40, 30)])
def test_random_rules_and_shoes(fewest, most, positions):
    rng = random.Random(most)
    for _ in range(positions):
        rules = random_rules(rng)
        hand, upcard, shoe, hands = case = random_position(rng, rules, rng.randint(fewest, most))
        values = expected_values(rules, hand, upcard, shoe, hands=hands)
        wanted = Plain(rules, upcard).values(hand, shoe, hands)
        room = rules.max_hands - hands + 1
        if "split" in wanted and room > 2 and (hand[0] != 1 or rules.resplit_aces):
            assert wanted.pop("split") - 1e-10 <= values.pop("split") <= 2 * room, (rules, case)
        assert values == pytest.approx(wanted, abs=1e-10), (rules, case)


@pytest.mark.parametrize(("hand", "upcard"), [([6, 5], 10), ([8, 8], 10), ([1, 10], 1), ([10, 2], 1)])
def test_no_peek_from_a_full_shoe(hand, upcard):
    rules = PRESETS["european"]
    wanted = Plain(rules, upcard).values(hand, full_shoe(rules.decks, *hand, upcard))
    assert expected_values(rules, hand, upcard) == pytest.approx(wanted, abs=1e-10)


@pytest.mark.parametrize(
    ("rules", "card", "upcard", "shoe", "hands", "same_rank"),
    [
        (Rules(), 8, 7, (0, 0, 5, 0, 0, 0, 0, 6, 0, 20), 1, 6),
        (Rules(), 8, 10, (3, 0, 6, 0, 0, 0, 0, 5, 0, 14), 1, 5),
        (Rules(peek=False), 8, 10, (1, 0, 6, 0, 0, 0, 0, 5, 0, 16), 1, 5),
        (Rules(max_hands=3, double="any"), 7, 6, (3, 0, 0, 4, 0, 0, 4, 0, 0, 16), 1, 4),
        (Rules(), 8, 7, (0, 0, 5, 0, 0, 0, 0, 1, 0, 20), 1, 1),
        (Rules(), 8, 7, (0, 0, 5, 0, 0, 0, 0, 6, 0, 20), 2, 6),
        (Rules(split="value"), 10, 6, (2, 0, 0, 0, 0, 0, 0, 0, 8, 15), 1, 15),
        (Rules(decks=2, split="rank"), 10, 6, (2, 0, 0, 0, 0, 0, 0, 0, 8, 15), 1, 3),  # 6 in 30 of the tens
        (Rules(resplit_aces=True), 1, 6, (4, 2, 0, 0, 3, 0, 2, 0, 2, 9), 1, 4),
        (Rules(resplit_aces=True), 1, 10, (3, 0, 0, 2, 0, 0, 2, 0, 2, 9), 1, 3),
        (Rules(resplit_aces=True), 1, 7, (1, 0, 0, 0, 0, 0, 0, 0, 0, 5), 1, 1),
        (Rules(resplit_aces=True, peek=False), 1, 1, (3, 0, 0, 0, 0, 4, 0, 0, 8, 2), 1, 3),
        (Rules(resplit_aces=True, hit_soft_17=True), 1, 6, (4, 2, 0, 0, 3, 0, 2, 0, 2, 9), 2, 4),
        (
            Rules(resplit_aces=True, hit_split_aces=True, double="any"),
            1,
            6,
            (3, 0, 0, 0, 5, 0, 0, 0, 0, 18),
            1,
            3,
        ),
        (
            Rules(resplit_aces=True, hit_split_aces=True, charlie=5),
            1,
            10,
            (3, 0, 6, 0, 0, 0, 0, 0, 0, 20),
            1,
            3,
        ),
        (Rules(charlie=5, max_hands=3), 2, 6, (0, 7, 0, 0, 0, 0, 0, 0, 0, 18), 1, 7),
        (Rules(charlie=5, max_hands=3, peek=False), 8, 10, (2, 7, 0, 0, 0, 0, 0, 3, 0, 14), 1, 3),
    ],
)
def test_resplits_match_dealing_every_hand_out(rules, card, upcard, shoe, hands, same_rank):
    plain = Plain(rules, upcard)
    wanted = plain.split_every_time(card, shoe, rules.max_hands - hands + 1, same_rank)
    assert wanted > plain.split_once(card, shoe) + 1e-4
    assert expected_values(rules, [card, card], upcard, shoe, hands=hands)["split"] == pytest.approx(
        wanted, abs=1e-10
    )


@pytest.mark.parametrize("hit_split_aces", [False, True])
def test_aces_are_split_once_unless_they_may_be_resplit(hit_split_aces):
    rules, shoe = Rules(hit_split_aces=hit_split_aces, double="any"), (4, 2, 0, 0, 3, 0, 2, 0, 2, 9)
    wanted = Plain(rules, 6).split_once(1, shoe)
    assert expected_values(rules, [1, 1], 6, shoe)["split"] == pytest.approx(wanted, abs=1e-10)


def test_a_hand_cannot_be_longer_than_a_charlie():
    assert expected_values(Rules(charlie=5), [2, 2, 3, 3, 4], 10) == {"stand": pytest.approx(1)}
    with pytest.raises(ValueError, match="Charlie at 5 cards"):
        expected_values(Rules(charlie=5), [2, 2, 3, 3, 4, 4], 10)


def test_a_wrong_split_is_not_charged_for_resplits():
    values = [expected_values(Rules(split="value", max_hands=most), [10, 10], 6)["split"] for most in (2, 4)]
    assert values[0] == values[1]


def test_the_moves_are_the_engines():
    rng = random.Random(1)
    for _ in range(150):
        rules = random_rules(rng)
        hands = rng.randint(1, rules.max_hands)
        hand = rng.choice([[rng.randint(2, 10)] * 2, [rng.randint(2, 9), rng.randint(1, 10)], [2, 3, 5]])
        cards = tuple("A23456789T"[value - 1] + "s" for value in hand)
        assert set(expected_values(rules, hand, 10, hands=hands)) == set(hand_moves(rules, cards, hands))


def test_the_no_peek_edge_is_the_average_of_the_first_deals():
    rules = Rules(decks=1, peek=False, max_hands=1, blackjack_pays="6:5")
    shoe, total = full_shoe(1), 0.0
    for upcard in range(1, 11):
        for a, b in combinations_with_replacement(range(1, 11), 2):
            ways = (
                shoe[upcard - 1]
                * full_shoe(1, upcard)[a - 1]
                * full_shoe(1, upcard, a)[b - 1]
                * (1 + (a != b))
            )
            total += ways * max(expected_values(rules, [a, b], upcard).values())
    assert house_edge(rules) == pytest.approx(-total / math.perm(52, 3), abs=1e-12)


def test_rules_that_change_nothing_share_one_calculation():
    alike = replace(Rules(), penetration=20, insurance="off", blackjack_pays="6:5")
    assert opening(alike, (8, 8), 10).values is opening(Rules(), (8, 8), 10).values


@pytest.mark.parametrize(
    ("arguments", "hands", "cause"),
    [
        (([11, 2], 5), 1, "1 \\(an ace\\) to 10, not 11"),
        (([5, 2], 0), 1, "not 0"),
        (([5, "2"], 5), 1, "not '2'"),
        (([True, 2], 5), 1, "not True"),
        (([5], 5), 1, "at least two"),
        (([10, 10, 2], 5), 1, "bust at 22"),
        (([2, 2, 2, 2], 2), 1, "only 4 cards of value 2"),
        (([5, 2], 5, [4] * 9), 1, "ten counts"),
        (([5, 2], 5, [-1] + [4] * 9), 1, "ten counts"),
        (([5, 2], 5, [0.5] * 10), 1, "ten counts"),
        (([5, 2], 5, [0] * 10), 1, "the hole card"),
        (([5, 2], 5, [10**30] * 10), 1, "10,000"),
        (([5, 2], 1, [0] * 9 + [3]), 1, "peek has ended"),
        (([5, 2], 5), 5, "max_hands"),
        (([1, 2, 3], 5), 2, "split ace"),
    ],
)
def test_bad_input_names_the_cause(arguments, hands, cause):
    with pytest.raises(ValueError, match=cause):
        expected_values(Rules(decks=1), *arguments, hands=hands)
