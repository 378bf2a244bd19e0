"""The coach against the engine itself, played out over every order of a small shoe.

Nothing here knows a rule, so one that the engine gains and the coach lacks shows as a wrong value. Splits are
left out, since the coach approximates them (see test_values.py).
"""

from collections import Counter, defaultdict
from functools import partial

import pytest

from bot.chips import CHIP
from bot.coach import expected_values
from bot.coach.counts import VALUES, as_cards
from bot.engine import Rules
from bot.engine.payouts import settle
from bot.engine.play import deal, play
from bot.engine.round import Move, Phase
from bot.text.descriptions import described
from tests.engine.test_descriptions import other_values

BET = 10 * CHIP
UNSEEN = Counter({1: 1, 2: 2, 6: 2, 10: 5})  # Small cards for long hands, and enough pips never to run out.
# (hand, upcard): a new rule may need a hand of its own here.
DEALS = [((2, 3), 10), ((1, 6), 6), ((5, 4), 10), ((10, 6), 1), ((1, 10), 10)]


class OutOfCards(Exception):
    pass


class CardsSoFar(tuple):
    """A shoe of which only the top is decided."""

    def card(self, position, round_start):
        if position >= len(self):
            raise OutOfCards
        return as_cards([self[position]])[0]


def outcomes(step, chance, shoe):
    """(chance, shoe, round) for each way in which the cards that `step` takes can fall."""
    try:
        yield chance, shoe, step(shoe)
    except OutOfCards:
        left = UNSEEN - Counter(shoe[3:])  # The hand and the upcard come first.
        assert left
        for value, count in left.items():
            yield from outcomes(step, chance * count / left.total(), CardsSoFar((*shoe, value)))


def after(move, worlds):
    return [
        each
        for chance, shoe, round_ in worlds
        for each in outcomes(partial(play, round_, box=0, move=move), chance, shoe)
    ]


def best_play(worlds):
    """The winnings, weighted by chance, of a player who cannot tell worlds apart by the hole card."""
    won, by_hand = 0, defaultdict(list)
    for chance, shoe, round_ in worlds:
        if round_.phase is Phase.OVER:
            won += chance * settle(round_, round_.boxes[0]).net / BET
        else:
            by_hand[round_.boxes].append((chance, shoe, round_))
    return won + sum(max(by_move(alike).values()) for alike in by_hand.values())


def by_move(worlds):
    _, _, round_ = worlds[0]
    return {move: best_play(after(move, worlds)) for move in round_.legal_moves(0)}


def played_out(rules, hand, upcard):
    worlds = list(outcomes(partial(deal, rules, [BET]), 1, CardsSoFar((hand[0], upcard, hand[1]))))
    if rules.offers_insurance(upcard):
        worlds = after(Move.DECLINE, worlds)
    if rules.peek:
        worlds = [(chance, shoe, round_) for chance, shoe, round_ in worlds if {upcard, shoe[3]} != {1, 10}]
    reached = sum(chance for chance, _, _ in worlds)
    values = {Move.STAND: best_play(worlds)} if set(hand) == {1, 10} else by_move(worlds)
    return {move: value / reached for move, value in values.items()}


@pytest.mark.parametrize("name", described(Rules))
def test_the_coach_gives_each_move_what_the_engine_pays_for_it(name):
    for value in other_values(Rules, name):
        check(Rules(**{name: value}))


def test_a_charlie_without_the_peek():
    check(Rules(charlie=5, peek=False))


def check(rules):
    unseen = [UNSEEN[value] for value in VALUES]
    for hand, upcard in DEALS:
        wanted = played_out(rules, hand, upcard)
        assert expected_values(rules, hand, upcard, unseen) == pytest.approx(wanted), (rules, hand, upcard)
