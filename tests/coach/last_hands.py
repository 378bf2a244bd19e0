"""The last hand's chances beside a simulation through the engine, with a fresh shoe for every round.

python -m tests.coach.last_hands [ROUNDS]
"""

import sys
from itertools import islice
from multiprocessing import Pool

import numpy as np
from msgspec.structs import replace

from bot.chips import CHIP
from bot.coach.chart import strategy_chart
from bot.coach.last_hand import each_seats_chance
from bot.engine.rules import PRESETS, Rules
from tests.coach.playing import play_round, shares, shoes

TOLERANCE = 0.005
# The rules, the stacks, the bets and the places that win.
CASES = {
    "seven seats, two go on": (
        Rules(),
        (1400, 1250, 1100, 1000, 1000, 800, 450),
        (100, 300, 500, 500, 10, 400, 450),
        2,
    ),
    "short stacks": (PRESETS["casino"], (500, 620, 900), (500, 300, 290), 1),
    "one deck": (PRESETS["single-deck"], (1000, 990, 900), (100, 100, 400), 1),
    "surrender": (PRESETS["vegas-strip"], (1000, 960), (100, 100), 1),
    "no peek, 6:5, Charlie": (
        replace(PRESETS["european"], blackjack_pays="6:5", charlie=5),
        (1000, 870),
        (10, 100),
        1,
    ),
}


def compare(case, rounds):
    """(computed, simulated) for each seat."""
    rules, stacks, bets, places = CASES[case]
    stacks, bets = [each * CHIP for each in stacks], [each * CHIP for each in bets]
    chart, won = strategy_chart(rules), np.zeros(len(stacks))
    for shoe in islice(shoes(rules, seed=1), rounds):
        nets, _ = play_round(rules, shoe, 0, stacks, bets, lambda position, _: chart.move(position))
        won += shares([stack + net for stack, net in zip(stacks, nets, strict=True)], places)
    return np.array(each_seats_chance(rules, stacks, bets, places)), won / rounds


def main(rounds=200_000):
    with Pool() as pool:
        results = pool.starmap(compare, [(case, rounds) for case in CASES], chunksize=1)
    gaps = [np.abs(computed - simulated).max() for computed, simulated in results]
    for case, (computed, simulated), gap in zip(CASES, results, gaps, strict=True):
        print(f"{case}: largest gap {gap:.4f}")
        print(f"  computed  {computed.round(4)}\n  simulated {simulated.round(4)}")
    sys.exit(bool(max(gaps) > TOLERANCE))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
