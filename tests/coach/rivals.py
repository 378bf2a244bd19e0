"""Seeded practice tournaments through the engine: the three rivals, and a player who bets at random.

python -m tests.coach.rivals [TOURNAMENTS]
"""

import sys
from multiprocessing import Pool
from random import Random

import numpy as np

from bot.chips import CHIP
from bot.coach.chart import strategy_chart
from bot.coach.rivals import Character, SeenSeat, Situation, choose_bets
from bot.engine.rules import Rules
from tests.coach.playing import play_round, shares, shoes

PLAYERS = (*Character, "random")
HANDS, STACK, MIN_BET, MAX_BET = 10, 1000 * CHIP, 10 * CHIP, 500 * CHIP
RULES = Rules()


def tournament(seed):
    """Each player's share of first place. A tie is shared, where the table would play it off."""
    random, chart, shoe, start = Random(seed), strategy_chart(RULES), next(shoes(RULES, seed)), 0
    seats = dict.fromkeys(PLAYERS, SeenSeat(STACK, 0))
    for hands_left in range(HANDS, 0, -1):
        playing = [player for player in PLAYERS if seats[player].stack >= MIN_BET]
        if len(playing) < 2:
            break
        bets = [_bet(player, playing, seats, hands_left, random) for player in playing]
        stacks = [seats[player].stack for player in playing]
        nets, start = play_round(RULES, shoe, start, stacks, bets, lambda position, _: chart.move(position))
        for player, stack, bet, net in zip(playing, stacks, bets, nets, strict=True):
            seats[player] = SeenSeat(stack + net, bet)
    return shares([seat.stack for seat in seats.values()])


def _bet(player, playing, seats, hands_left, random):
    others = tuple(seats[other] for other in playing if other != player)
    situation = Situation(RULES, MIN_BET, MAX_BET, hands_left, seats[player], others)
    if player == "random":
        return situation.allowed(random.choice([10, 25, 50, 100, 250, 500]) * CHIP, seats[player].stack)
    return choose_bets({player: situation})[player]


def main(tournaments=2000):
    with Pool() as pool:
        won = np.array(pool.map(tournament, range(tournaments)))
    margins = 1.96 * won.std(axis=0) / tournaments**0.5
    for player, share, margin in zip(PLAYERS, won.mean(axis=0), margins, strict=True):
        print(f"{player:<9}{share:.1%} (95% interval {share - margin:.1%} to {share + margin:.1%})")
    sharp = PLAYERS.index(Character.SHARP)
    sys.exit(bool(won[:, sharp].mean() - margins[sharp] < 1 / len(PLAYERS)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
