"""The side bets' odds against the engine's own lines, and their place in grades."""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

import pytest

from bot.coach.grading import grade, worth
from bot.coach.side_odds import line_ways
from bot.engine import Rules
from bot.engine.cards import DECK
from bot.engine.play import deal, play
from bot.engine.round import Move
from bot.engine.side_bets import SideStakes, pairs_line, plus_three_line
from bot.features.records.badge_events import attempts_in
from tests.engine.test_rounds import stacked_shoe


@pytest.mark.parametrize("decks", [1, 6])
def test_the_ways_to_make_each_line_are_those_that_the_engine_pays(decks):
    ways = Counter()
    for line_of, size in ((pairs_line, 2), (plus_three_line, 3)):
        for cards in combinations_with_replacement(DECK, size):
            if line := line_of(*cards):
                ways[line] += prod(comb(decks, times) for times in Counter(cards).values())
    assert line_ways(decks) == ways


@pytest.mark.parametrize("cards", ["Ts Th Td 7c", "Ts Th 9d Kc", "As 5h Kd Kc"])
def test_a_side_bet_costs_its_edge_and_changes_no_grade_or_badge(cards):
    def stood(*side_stakes):
        shoe = stacked_shoe(cards)
        round_ = deal(Rules(), [1000], shoe, side_stakes=side_stakes)
        return play(round_, shoe, 0, Move.STAND) if round_.waiting_for else round_

    plain, with_side_bets = stood(), stood(SideStakes(700, 900))
    grades = grade(plain)
    assert grade(with_side_bets) == grades
    assert attempts_in(with_side_bets, grades, 0) == attempts_in(plain, grades, 0)
    cost = worth(plain, grades)[0] - worth(with_side_bets, grades)[0]
    assert cost == pytest.approx(700 * 19 / 311 + 900 * 28_958 / 626_665)
