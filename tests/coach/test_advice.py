"""Advice, grades and drills."""

import pickle
import random

import numpy as np
import pytest

from bot.coach import counts, house_edge
from bot.coach.advice import Position, advise, basic_values, live_values
from bot.coach.drill import pose, spot_of, useful_spots
from bot.coach.grading import grade, greatest_shift, worth
from bot.coach.questions import Knowledge, Topic, about_the_chart
from bot.coach.reasons import odds_of
from bot.engine import PRESETS, Rules
from bot.engine.cards import VALUE, total
from bot.engine.play import deal, play, time_out
from bot.engine.round import Move, hand_moves
from bot.engine.shoe import Shoe
from tests.coach.plain import Plain, full_shoe
from tests.engine.test_rounds import play_shoe, random_rules, stacked_shoe

CLASSIC = Rules()
INSURANCE = Position(("9s", "7d"), "Ah", (Move.INSURE, Move.DECLINE))


def position(cards, upcard, rules=CLASSIC, hands=1):
    hand = tuple(cards.split())
    return Position(hand, upcard, tuple(hand_moves(rules, hand, hands)), hands)


def played(cards, *moves, rules=CLASSIC, bets=(10_000,), **recorded):
    shoe = stacked_shoe(cards, rules.decks)
    round_ = deal(rules, bets, shoe)
    for move in moves:
        round_ = play(round_, shoe, round_.waiting_for[0], Move(move), **recorded)
    return round_


@pytest.mark.parametrize(
    ("cards", "upcard", "best", "words"),
    [
        ("Ts 6d", "Th", "surrender", "loses 53.2% of your bet"),
        ("Ts 6d", "7h", "hit", "61% of cards bust you"),  # 125 of the 205 unseen
        ("Ts 3d", "6h", "stand", "dealer, who busts 42%"),
        ("Ts 9d", "8h", "stand", "84% of cards would bust you"),  # 173 of them
        ("As 8d", "8h", "stand", "soft 19 against an 8"),
        ("As 7d", "9h", "hit", "cannot bust you"),
        ("6s 5d", "6h", "double", "worth twice the bet"),
        ("As Ad", "6h", "split", "two hands with an ace each wins"),
    ],
)
def test_advice_gives_the_best_move_first_and_a_reason(cards, upcard, best, words):
    rules = PRESETS["vegas-strip"]
    asked = position(cards, upcard, rules)
    advice = advise(rules, asked)
    assert advice.best == best == next(iter(advice.values))
    assert set(advice.values) == set(asked.moves)
    assert list(advice.values.values()) == sorted(advice.values.values(), reverse=True)
    assert words in advice.why
    assert advice.live_best is advice.live_values is None
    assert pickle.loads(pickle.dumps((asked, advice))) == (asked, advice)


@pytest.mark.parametrize("peek", [True, False])
def test_the_odds_in_a_reason_are_true(peek):
    rules, shoe = Rules(decks=1, peek=peek), full_shoe(1, 10, 7, 1)
    odds, plain = odds_of(rules, [10, 7], 1, np.array(shoe)), Plain(rules, 1)
    assert odds.dealer_busts == pytest.approx(plain.ends(shoe)[0])
    assert odds.stand_loses == pytest.approx(sum(p for end, p in plain.ends(shoe).items() if end > 17))
    assert odds.next_card_busts == pytest.approx(sum(p for value, p, _ in plain.draws(shoe) if value > 4))
    assert odds.one_card_wins - odds.one_card_loses == pytest.approx(
        plain.then(plain.stand, 17, False, 2, shoe)
    )


def test_the_live_shoe_can_change_the_answer():
    advice = advise(CLASSIC, position("Ts 6d", "Th"), [8, 2, 2, 2, 2, 8, 8, 8, 8, 40])
    assert (advice.best, advice.live_best) == ("hit", "stand")


def test_a_caller_cannot_spoil_the_cache():
    advise(CLASSIC, position("Ts 6d", "Th")).values.clear()
    assert advise(CLASSIC, position("Ts 6d", "Th")).best == "hit"


def test_an_ace_drawn_to_a_split_hand_is_played_on():
    rules = PRESETS["casino"]
    assert advise(rules, position("6s Ad", "5h", rules, hands=2)).best == "double"


@pytest.mark.parametrize(("pays", "value"), [("3:2", 1.5), ("6:5", 1.2)])
def test_a_blackjack_is_worth_this_tables_payout(pays, value):
    assert advise(Rules(blackjack_pays=pays), Position(("As", "Kd"), "6h", (Move.STAND,))).values == {
        "stand": value
    }


def test_equal_moves_prefer_standing():
    # Only tens are left, so 18 loses to the dealer's 20 as surely as it busts.
    advice = advise(CLASSIC, position("Ts 8d", "Th"), [0] * 9 + [9])
    assert advice.live_values == pytest.approx({"stand": -1, "hit": -1})
    assert advice.live_best == "stand"


@pytest.mark.parametrize(("tens", "best"), [(8, "decline"), (9, "decline"), (10, "insure")])
def test_insurance_pays_when_more_than_a_third_are_tens(tens, best):
    advice = advise(CLASSIC, INSURANCE, [2] * 9 + [tens])
    assert (advice.best, advice.live_best) == ("decline", best)


@pytest.mark.parametrize(("insurance", "stake"), [("half", 0.5), ("full", 1)])
def test_insurance_scales_with_its_stake(insurance, stake):
    values = advise(Rules(insurance=insurance), INSURANCE).values
    assert values == pytest.approx({"decline": 0, "insure": stake * (2 * 96 - 213) / 309})


@pytest.mark.parametrize(
    ("rules", "asked", "cause"),
    [
        (CLASSIC, Position(("Ts", "6d"), "Th", (Move.SPLIT,)), "cannot split"),
        (CLASSIC, Position(("Ts", "6d"), "Th", ()), "at least one"),
        (CLASSIC, Position(("Ts", "6"), "Th", (Move.HIT,)), "not a card"),
        (Rules(insurance="off"), INSURANCE, "Insurance is offered only"),
    ],
)
def test_an_impossible_position_is_refused(rules, asked, cause):
    with pytest.raises(ValueError, match=cause):
        advise(rules, asked)


def test_more_of_a_card_than_the_shoe_held_is_still_advised():
    assert advise(Rules(decks=1), position("2s 2h 2d 2c 2s", "2h")).best == "hit"


def test_a_mistake_costs_the_gap_to_the_best_move():
    round_ = played("6s 6d 5h Tc", "stand")
    values = advise(CLASSIC, position("6s 5h", "6d")).values
    (graded,) = grade(round_)
    assert (graded.best, graded.mistake, graded.counts, graded.spot) == ("double", True, True, "hard 11 v 6")
    assert graded.cost == round(10_000 * (values["double"] - values["stand"]))


def test_a_move_that_could_not_be_paid_for_is_not_missed():
    (graded,) = grade(played("6s 6d 5h Tc Td", "hit", could_pay=False))
    assert (graded.best, graded.cost, graded.mistake, graded.counts) == ("hit", 0, False, True)


@pytest.mark.parametrize(("could_pay", "counts"), [(True, True), (False, False)])
def test_declining_insurance_counts_only_when_it_was_a_choice(could_pay, counts):
    (graded,) = grade(played("9s Ad 7h 5c", "decline", could_pay=could_pay))
    assert (graded.cost, graded.counts, graded.spot) == (0, counts, "insurance")


@pytest.mark.parametrize(("move", "mistake"), [("hit", False), ("double", False), ("stand", True)])
def test_both_the_hint_and_basic_strategy_count_as_following_it(move, mistake):
    (graded,) = grade(played("6s 6d 5h Tc Td", move, hint=Move.HIT))
    assert (graded.mistake, graded.cost > 0, graded.counts) == (mistake, mistake, False)


@pytest.mark.parametrize(("move", "mistake"), [("hit", False), ("stand", False), ("double", True)])
def test_on_a_close_call_the_charts_move_is_no_mistake_either(move, mistake):
    (graded,) = grade(played("Ts 4d 2h Tc Td", move, rules=Rules(double="any")))
    assert (graded.best, graded.mistake, graded.counts) == ("stand", mistake, True)


def test_a_timeout_has_a_cost_but_is_no_mistake():
    cards = "6s 6d 5h Tc"
    (graded,) = grade(time_out(played(cards), stacked_shoe(cards)))
    assert (graded.cost > 0, graded.mistake, graded.counts) == (True, False, False)


def test_each_box_is_worth_the_edge_less_its_own_mistakes():
    round_ = played("Ts 6s 6d 9h 5h Tc", "stand", "stand", bets=(10_000, 50_000))
    grades = grade(round_)
    edge = house_edge(CLASSIC)
    assert grades[1].cost > 40_000
    assert worth(round_, grades) == [-edge * 10_000, -edge * 50_000 - grades[1].cost]


def test_any_round_of_the_engine_can_be_graded():
    rng = random.Random(2)
    for _ in range(6):
        rules = random_rules(rng)
        for round_ in play_shoe(rng, rules, Shoe.shuffled(rng.randbytes(32), "salt", rules.decks)):
            for decision, graded in zip(round_.decisions, grade(round_), strict=True):
                assert graded.mistake == (graded.cost > 0)
                assert not (graded.mistake and decision.move == graded.best)


@pytest.mark.parametrize(
    ("asked", "spot"),
    [
        (position("Ts 4d 2c", "Kh"), "hard 16 v 10"),
        (position("7s Ad", "Ah"), "soft 18 v A"),
        (position("8s 8d", "Jh"), "pair 8 v 10"),
        (position("As Ad", "2h"), "pair A v 2"),
        (position("8s 8d", "Jh", hands=4), "hard 16 v 10"),
        (position("Js Qd", "6h"), "hard 20 v 6"),
        (INSURANCE, "insurance"),
    ],
)
def test_spots_keep_their_stored_names(asked, spot):
    assert spot_of(asked) == spot


def test_drills_are_legal_and_not_dull():
    rng = random.Random(3)
    for _ in range(12):
        rules = random_rules(rng)
        for spot in rng.choices(useful_spots(rules), k=100):
            asked = pose(rules, spot, rng)
            if asked.asks_insurance:
                assert (asked.upcard[0], rules.insurance != "off") == ("A", True)
            else:
                assert list(asked.moves) == hand_moves(rules, asked.cards, 1)
                tricky = Move.SPLIT in asked.moves or len(asked.cards) + 1 == rules.charlie
                assert tricky or 9 <= total(asked.cards).points <= 19


def test_drills_ignore_spots_that_the_rules_lack():
    known = Knowledge(("pair 8 v 10", "insurance", "nonsense", "soft 21 v 3"), set(), {})
    asked = about_the_chart(Rules(max_hands=1, insurance="off"), Topic.HARD, known, True, random.Random(1))
    assert asked.spot.startswith("hard") and not asked.is_review


def test_no_shoe_moves_a_gap_further_than_grading_allows_for():
    rng, nearest = random.Random(5), 0
    for _ in range(250):
        rules = Rules(decks=rng.choice([1, 6]), double="any", surrender=True)
        asked = pose(rules, rng.choice(useful_spots(rules)), rng)
        shoe = counts.full_shoe(rules.decks, less=[VALUE[card] for card in (*asked.cards, asked.upcard)])
        left = rng.sample(range(10), k=rng.randint(12, sum(shoe)), counts=shoe)
        unseen = [left.count(value) for value in range(10)]
        full, live = basic_values(rules, asked), live_values(rules, asked, unseen)
        best, *others = full
        for move in others:
            shift = abs(live[move] - live[best] - full[move] + full[best])
            nearest = max(nearest, shift / greatest_shift(unseen, {best, move}))
    assert 0.4 < nearest < 1
