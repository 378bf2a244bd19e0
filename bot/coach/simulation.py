"""Rounds of the real engine, played by the coach's basic strategy, to check the figures by experiment."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from bot.chips import CHIP
from bot.coach.advice import Position, basic_values
from bot.engine.cards import DECK
from bot.engine.payouts import settle
from bot.engine.play import deal, play
from bot.engine.round import Phase
from bot.engine.rules import Rules
from bot.engine.shoe import Shoe

_Z_95 = 1.959964


class SimulationTotals(NamedTuple):
    """Sums over rounds that each bet one chip. They are integers, so the order of adding is immaterial."""

    rounds: int = 0
    net: int = 0
    net_squared: int = 0

    def plus(self, other: "SimulationTotals") -> "SimulationTotals":
        return SimulationTotals(
            self.rounds + other.rounds, self.net + other.net, self.net_squared + other.net_squared
        )

    @property
    def mean(self) -> float:
        """The return per unit of the first bet."""
        return self.net / self.rounds / CHIP

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95% interval. Needs at least two rounds."""
        variance = (self.net_squared - self.net**2 / self.rounds) / (self.rounds - 1)
        return _Z_95 * sqrt(variance / self.rounds) / CHIP


def play_rounds(rules: Rules, rounds: int, seed: tuple[int, ...], *, fresh_shoe: bool) -> SimulationTotals:
    """Play one seat, with a new shoe for every round or only at the penetration."""
    rng = np.random.default_rng(seed)
    # A card's two letters move as one number; the provably fair shuffle would take most of the time.
    pack = np.frombuffer("".join(DECK * rules.decks).encode(), dtype=np.uint16).copy()
    net = net_squared = 0
    start = len(pack)
    for _ in range(rounds):
        if fresh_shoe or start * 100 >= len(pack) * rules.penetration:
            rng.shuffle(pack)
            order = pack.tobytes()
            shoe, start = Shoe(order.decode(), secret=order, salt=""), 0
        round_ = deal(rules, (CHIP,), shoe, start)
        while round_.phase is not Phase.OVER:
            box = round_.boxes[0]
            position = Position(
                box.cards_in_play, round_.dealer[0], tuple(round_.legal_moves(0)), len(box.hands)
            )
            round_ = play(round_, shoe, 0, next(iter(basic_values(rules, position))))
        won = settle(round_, round_.boxes[0]).net
        net += won
        net_squared += won * won
        start = round_.position
    return SimulationTotals(rounds, net, net_squared)
