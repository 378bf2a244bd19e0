"""Perfect Pairs and 21+3 in the engine."""

import msgspec
import pytest

from bot.engine import Rules
from bot.engine.payouts import settle
from bot.engine.play import deal, play
from bot.engine.round import Box, Move, Phase
from bot.engine.side_bets import Line, SideStakes, side_results
from tests.engine.test_rounds import stacked_shoe


@pytest.mark.parametrize(
    ("cards", "pairs", "plus_three"),
    [
        ("7s 7s 7s", 25, 100),
        ("7h 7d 7h", 12, 30),
        ("7s 7c 2d", 12, -1),
        ("7s 7h 2s", 6, -1),
        ("7s 7s 2s", 25, 5),
        ("Js Qs Ts", -1, 40),
        ("3d As 2s", -1, 10),
        ("Ad Qs Ks", -1, 10),
        ("Kd As 2s", -1, -1),
        ("Ks As 2s", -1, 5),
        ("Ts Kd Qh", -1, -1),
        ("7s 8d 7s", -1, -1),
    ],
)
def test_only_the_best_line_pays(cards, pairs, plus_three):
    results = side_results(SideStakes(100, 300), *cards.split())
    assert [each.net for each in results] == [100 * pairs, 300 * plus_three]


def test_a_win_is_known_from_the_deal_and_outlasts_splits():
    shoe = stacked_shoe("8h 8s 8d Tc 8c 2s 3s 4s")
    round_ = deal(Rules(), [1000], shoe, side_stakes=[SideStakes(100, 200)])
    for move in (Move.SPLIT, Move.SPLIT, Move.STAND, Move.STAND, Move.STAND):
        assert [each.line for each in round_.boxes[0].side_bets] == [Line.COLOURED_PAIR, Line.THREE_OF_A_KIND]
        round_ = play(round_, shoe, 0, move)
    result = settle(round_, round_.boxes[0])
    assert (round_.boxes[0].staked, result.main_net, result.net) == (3300, -3000, -3000 + 1200 + 6000)


def test_a_dealers_blackjack_leaves_each_seats_side_bets_standing():
    shoe = stacked_shoe("Js 5d 9c Ks Qs 5h 9c Ah")
    sides = [SideStakes(plus_three=100), SideStakes(), SideStakes(100, 100)]
    round_ = deal(Rules(), [500] * 3, shoe, side_stakes=sides)
    assert round_.phase is Phase.OVER
    assert [settle(round_, box).net for box in round_.boxes] == [4000 - 500, -500, 2500 - 100 - 500]


def test_a_box_that_was_saved_without_side_bets_loads():
    box = msgspec.json.decode(b'[100,[[["As","9d"],100,false,false]],0]', type=Box)
    assert (box.side_bets, box.staked) == ((), 100)
