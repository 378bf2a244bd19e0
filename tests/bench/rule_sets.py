"""What grading costs as more rule sets are in use: `python -m tests.bench.rule_sets [COUNT...]`.

Tables under different rules take turns, which is the worst order for a cache. One seat plays each round with
moves drawn at random, so that most decisions are mistakes and are looked up in the chart as well. Each count
runs in a process of its own, and times are CPU time.
"""

import multiprocessing
import random
import sys
import time

import psutil

from bot.chips import CHIP
from bot.coach.grading import grade, worth
from bot.engine.play import deal, play
from bot.engine.round import Phase
from bot.engine.shoe import Shoe
from tests.engine.test_rounds import random_rules

ROUNDS = 1024


def random_round(rng, rules):
    shoe = Shoe.shuffled(rng.randbytes(32), "salt", rules.decks)
    round_ = deal(rules, [CHIP], shoe)
    while round_.phase is not Phase.OVER:
        round_ = play(round_, shoe, 0, rng.choice(round_.legal_moves(0)))
    return round_


def seconds_to_grade(rng, rule_sets):
    rounds = [random_round(rng, rule_sets[number % len(rule_sets)]) for number in range(ROUNDS)]
    start = time.process_time()
    for round_ in rounds:
        worth(round_, grade(round_))
    return time.process_time() - start


def measure(count):
    rng = random.Random(1)
    rule_sets = {}
    while len(rule_sets) < count:
        rule_sets[random_rules(rng)] = None
    before = psutil.Process().memory_info().rss
    first, second = (seconds_to_grade(rng, list(rule_sets)) for _ in range(2))
    grown = (psutil.Process().memory_info().rss - before) / 1e6
    print(
        f"{count:>4} rule sets: the first {ROUNDS:,} rounds take {first:.1f} s, "
        f"then {second / ROUNDS * 1000:.2f} ms a round; memory grows by {grown:.0f} MB",
        flush=True,
    )


def main():
    for count in map(int, sys.argv[1:] or (1, 16, 128, 1024)):
        process = multiprocessing.Process(target=measure, args=(count,))
        process.start()
        process.join()


if __name__ == "__main__":
    main()
