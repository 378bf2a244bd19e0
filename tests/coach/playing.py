"""Rounds of the real engine, for the runs that check the coach by experiment."""

import numpy as np

from bot.coach.advice import Position
from bot.engine.cards import DECK
from bot.engine.payouts import settle
from bot.engine.play import deal, play
from bot.engine.shoe import Shoe


def shoes(rules, seed):
    rng = np.random.default_rng(seed)
    pack = np.frombuffer("".join(DECK * rules.decks).encode(), dtype=np.uint16).copy()
    while True:
        rng.shuffle(pack)
        yield Shoe(pack.tobytes().decode(), secret=pack.tobytes(), salt="")


def play_round(rules, shoe, start, stacks, bets, choose):
    """Each seat's net, and the next card's place. `choose` takes a position and the round so far."""
    round_ = deal(rules, bets, shoe, start)
    while waiting := round_.waiting_for:
        seat = waiting[0]
        box = round_.boxes[seat]
        moves = tuple(
            move for move, price in round_.prices(seat).items() if box.staked + price <= stacks[seat]
        )
        position = Position(box.cards_in_play, round_.dealer[0], moves, len(box.hands))
        round_ = play(round_, shoe, seat, choose(position, round_))
    return [settle(round_, box).net for box in round_.boxes], round_.position


def shares(stacks, places=1):
    """Each seat's share of one of the first places, with ties shared."""
    return [
        min(max(places - sum(other > stack for other in stacks), 0) / stacks.count(stack), 1)
        for stack in stacks
    ]
