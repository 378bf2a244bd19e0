"""Hints, grades, the chart and drills under the rules for split aces and the Charlie."""

import io
import json
import random
from itertools import product
from math import prod

import pytest
from msgspec.structs import replace
from PIL import Image
from typer.testing import CliRunner

from bot.cli.coach import app
from bot.coach import house_edge
from bot.coach.advice import Position
from bot.coach.answers import answer
from bot.coach.chart import UPCARDS, strategy_chart
from bot.coach.drill import pose, possible_spots, spot_of, useful_spots
from bot.engine import PRESETS, Rules
from bot.engine.round import Move, hand_moves
from bot.text.localizer import english
from bot.ui.pictures.strategy import describe_near_charlie, draw_strategy
from tests.coach.plain import Plain, full_shoe
from tests.coach.test_chart import BUSIEST, codes, describe_strategy
from tests.coach.test_one_answer import check_drill_and_grade, graded, positions

CHARLIE = Rules(charlie=5)


def position(rules, cards, upcard, hands=1):
    cards = tuple(cards.split())
    return Position(cards, upcard, tuple(hand_moves(rules, cards, hands)), hands)


@pytest.mark.parametrize(
    ("change", "points"),
    [({"charlie": 6}, 0.155), ({"hit_split_aces": True}, 0.19), ({"resplit_aces": True}, 0.08)],
)
def test_a_rule_is_worth_about_what_is_published(change, points):
    casino = PRESETS["casino"]
    gain = house_edge(casino) - house_edge(replace(casino, **change))
    assert 100 * gain == pytest.approx(points, abs=0.015)


def test_standing_one_card_short_of_a_sure_charlie_is_a_mistake():
    soft_19 = position(CHARLIE, "As 2d 2c 4h", "6s")
    found = answer(CHARLIE, soft_19)
    assert found.right == {Move.HIT}
    assert "5-card Charlie, so a hit wins 100% of the time" in english(found.why)
    marked = graded(CHARLIE, soft_19, Move.STAND)
    assert (marked.mistake, marked.spot) == (True, "soft 19 v 6 with 4 cards")
    marked = graded(Rules(), soft_19, Move.STAND)
    assert (marked.mistake, marked.spot) == (False, "soft 19 v 6")


def test_the_chance_in_a_reason_counts_a_dealers_blackjack_where_there_is_no_peek():
    rules = Rules(charlie=5, peek=False)
    found = answer(rules, position(rules, "As 2d 2c 4h", "Ad"), [0, 0, 0, 0, 3, 3, 0, 0, 0, 2])
    assert "a hit wins 75% of the time" in english(found.why)


def test_a_split_ace_that_cannot_hit_is_not_told_about_hitting():
    rules = Rules(resplit_aces=True)
    aces = position(rules, "As Ad", "Ts", hands=2)
    assert answer(rules, aces).move is Move.SPLIT
    # Every hand loses here, so one more of them only loses more.
    found = answer(rules, aces, [0, 0, 0, 0, 12, 0, 0, 0, 0, 0])
    assert found.values == pytest.approx({Move.STAND: -1, Move.SPLIT: -2})
    assert "Splitting again puts a second bet at risk" in english(found.why)


def test_hints_grades_and_the_chart_agree_near_a_charlie():
    rng = random.Random(1)
    for size in (3, 4):
        for each in rng.sample(list(positions(CHARLIE, size)), 100):
            check_drill_and_grade(CHARLIE, each)


def test_the_chart_has_rows_for_the_last_two_cards_before_a_charlie():
    assert strategy_chart(Rules()).by_cards == {}
    three, four = strategy_chart(CHARLIE).by_cards.values()
    assert {codes(row) for row in four.soft.values()} == {"H H H H H H H H H H"}
    assert codes(three.hard[17]) == codes(four.hard[18]) == "S S S S S S S S S S"


def test_a_long_hands_cell_is_the_best_move_on_average():
    """Hard 16 in four cards, from every order in which one deck can deal it."""
    rules = Rules(decks=1, charlie=5)
    for upcard in (4, 6):
        plain, lead = Plain(rules, upcard), 0
        for hand in filter(lambda hand: sum(hand) == 16, product(range(1, 11), repeat=4)):
            ways = prod(full_shoe(1, upcard, *hand[:at])[card - 1] for at, card in enumerate(hand))
            if ways:
                values = plain.moves(hand, full_shoe(1, upcard, *hand))
                lead += ways * (values["stand"] - values["hit"])
        cell = strategy_chart(rules).by_cards[4].hard[16][UPCARDS.index(upcard)]
        assert cell.move is (Move.STAND if lead > 0 else Move.HIT)


def test_the_picture_the_words_and_the_command_line_all_give_those_rows():
    rules = replace(BUSIEST, charlie=5)
    with_rows, without = (Image.open(io.BytesIO(draw_strategy(each))) for each in (rules, BUSIEST))
    assert with_rows.height > without.height + 500
    assert with_rows.crop((0, with_rows.height - 10, *with_rows.size)).getcolors()[0][1] == (255, 255, 255)
    assert describe_strategy(rules).endswith("near a Charlie, see the text below.")
    _, four = map(english, describe_near_charlie(strategy_chart(CHARLIE)))
    assert four.startswith("**With 4 cards**, hit unless listed. Hard: ") and "Soft" not in four

    assert "With 4 cards, 1 short of a Charlie" in CliRunner().invoke(app, ["chart", "--charlie", "5"]).stdout
    printed = json.loads(CliRunner().invoke(app, ["chart", "--charlie", "5", "--json"]).stdout)
    assert printed["by_cards"]["4"]["soft"]["19"] == printed["by_cards"]["4"]["soft"]["21"] == ["H"] * 10


@pytest.mark.parametrize("charlie", [5, 7])
def test_a_drill_poses_long_hands_that_can_be_dealt(charlie):
    rules, rng = Rules(charlie=charlie), random.Random(1)
    missed = f"hard 15 v 2 with {charlie - 2} cards"
    posed = [pose(rules, spot, rng) for spot in (missed, *useful_spots(rules))]
    assert {len(each.cards) for each in posed} == {2, charlie - 2, charlie - 1}
    assert {spot_of(each, rules) for each in posed if len(each.cards) == charlie - 2} == {missed}
    for each in posed:
        assert each.asks_insurance or all(
            Move.HIT in hand_moves(rules, each.cards[:held], 1) for held in range(2, len(each.cards) + 1)
        )
    assert missed in possible_spots(rules) - possible_spots(Rules())
