"""Whole rounds under the rules for split aces and the Charlie."""

import pytest

from bot.engine import Rules
from bot.engine.payouts import settle
from bot.engine.play import deal, play, time_out
from bot.engine.round import Move, Phase
from tests.engine.test_rounds import stacked_shoe

RESPLIT, HIT = Rules(resplit_aces=True), Rules(hit_split_aces=True)
CHARLIE = Rules(charlie=5)


def played(rules, cards, moves, bets=(100,)):
    shoe = stacked_shoe(cards)
    round_ = deal(rules, bets, shoe)
    for move in moves.split():
        round_ = play(round_, shoe, round_.waiting_for[0], Move(move))
    return round_


@pytest.mark.parametrize(
    ("rules", "second", "moves"),
    [
        (RESPLIT, "Ad", "stand split"),
        (HIT, "Ad", "hit stand"),
        (HIT, "8d", "hit stand"),  # A-8 is 19, not 9
        (Rules(hit_split_aces=True, double="any"), "5d", "hit stand double"),
        (Rules(hit_split_aces=True, double="any", double_after_split=False), "5d", "hit stand"),
        (Rules(hit_split_aces=True, resplit_aces=True, surrender=True), "Ad", "hit stand split"),
        (Rules(resplit_aces=True, double="any"), "Ad", "stand split"),
    ],
)
def test_the_moves_of_a_split_ace(rules, second, moves):
    round_ = played(rules, f"As 6d Ah Tc {second}", "split")
    assert round_.boxes[0].cards_in_play == ("As", second)
    assert round_.legal_moves(0) == moves.split()


@pytest.mark.parametrize(
    ("rules", "cards", "moves", "outcomes", "net"),
    [
        (Rules(), "As 9d Ah Tc Ad Ac", "split", "lose lose", -200),
        (Rules(resplit_aces=True, max_hands=2), "As 9d Ah Tc Ad Ac", "split", "lose lose", -200),
        (RESPLIT, "As 9d Ah Tc 5d Ac", "split stand", "lose lose", -200),
        # The fourth hand fills the box, so the ace that it leaves a pair is not offered.
        (RESPLIT, "As 9d Ah Tc Ad Ac Ks As 9c 8c", "split split split", "win lose win push", 100),
        (HIT, "As 9d Ah Tc Kd 2c 7c", "split hit stand", "win win", 200),
        # The dealer draws nothing for a Charlie, and its total does not count.
        (CHARLIE, "2s 6d 3h Tc 2d 2c 3c", "hit hit hit", "charlie", 100),
        (CHARLIE, "2s Td 3h Tc 2d 2c 3c", "hit hit hit", "charlie", 100),
        (CHARLIE, "2s 6d 3h Tc 4d 4c Kc", "hit hit hit", "bust", -100),
        (Rules(charlie=6), "2s Td 3h Tc 2d 2c 3c", "hit hit hit stand", "lose", -100),
        # A soft 21 plays on only when it is one card short, where it cannot bust.
        (CHARLIE, "As Td 2h Tc 3d 5c Kc", "hit hit hit", "charlie", 100),
        (CHARLIE, "As Td 2h Tc 3d 5c", "hit hit stand", "win", 100),
        (CHARLIE, "Ts Td 2h Tc 4d 5c", "hit hit", "win", 100),
        (Rules(charlie=6), "As Td 2h Tc 3d 5c", "hit hit", "win", 100),
        # A Charlie of 21 wins where the same total in two cards pushes.
        (CHARLIE, "2s 6d 2h Tc 3d 2c 4c Kc 9s Ks 5h", "split hit hit hit hit", "charlie push", 100),
        (Rules(charlie=5, peek=False), "2s Td 3h Ac 2d 2c 3c", "hit hit hit", "lose", -100),
    ],
)
def test_a_round_takes_these_cards_and_pays_this(rules, cards, moves, outcomes, net):
    round_ = played(rules, cards, moves)
    result = settle(round_, round_.boxes[0])
    assert (round_.phase, round_.position) == (Phase.OVER, len(cards.split()))
    assert (list(result.outcomes), result.net) == (outcomes.split(), net)


def test_a_timeout_stands_on_aces_that_could_be_resplit():
    cards = "As 9d Ah Tc Ad Ac"
    round_ = time_out(played(RESPLIT, cards, "split"), stacked_shoe(cards))
    assert round_.phase is Phase.OVER
    assert [hand.cards for hand in round_.boxes[0].hands] == [("As", "Ad"), ("Ah", "Ac")]
