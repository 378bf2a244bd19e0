"""The coach's speed beside a plain memoised recursion: `python -m tests.bench.coach [RULE=VALUE...]`.

The rules, such as `charlie=5 resplit_aces=true`, are laid over each preset.
Times are CPU time, so other work on the machine disturbs them less than it would a clock.
"""

import json
import platform
import sys
import time
from itertools import combinations_with_replacement
from statistics import median

import numpy as np
from msgspec.structs import replace

from bot.coach import expected_values, house_edge
from bot.coach.advice import Position, basic_values
from bot.engine import PRESETS
from bot.engine.round import Move
from tests.coach.plain import Plain, full_shoe


def timed(compute, *args):
    start = time.process_time()
    result = compute(*args)
    return (time.process_time() - start) * 1000, result


def coach_ms(rules, hand, upcard, repeats):
    return median(timed(expected_values, rules, hand, upcard)[0] for _ in range(repeats))


def main():
    changes = {name: json.loads(value) for name, value in (word.split("=") for word in sys.argv[1:])}
    presets = {name: replace(preset, **changes) for name, preset in PRESETS.items()}
    classic = presets["classic"]
    print(f"Python {platform.python_version()}, numpy {np.__version__}, {platform.machine()}")
    print(f"house_edge, first call in a process: {timed(house_edge, classic)[0]:,.0f} ms")
    for name, rules in presets.items():
        print(f"house_edge, {name}: ", end="")
        # A shoe size that no other line uses, since the answer would otherwise come from the cache.
        decks = 7 if rules.decks == classic.decks else rules.decks
        print(f"{timed(house_edge, replace(rules, decks=decks))[0]:,.0f} ms with {decks} decks")

    hands = list(combinations_with_replacement(range(1, 11), 2))
    times = {(hand, upcard): coach_ms(classic, hand, upcard, 3) for hand in hands for upcard in range(1, 11)}
    slowest = max(times, key=times.get)
    print(f"expected_values, {len(times)} first deals: median {median(times.values()):.2f} ms, ", end="")
    print(f"slowest {times[slowest]:.1f} ms for {slowest[0]} v {slowest[1]}")

    position = Position(("Ts", "6d"), "Th", (Move.HIT, Move.STAND))
    basic_values(classic, position)
    cached_ms, _ = timed(lambda: [basic_values(classic, position) for _ in range(10_000)])
    print(f"full-shoe values from the cache: {cached_ms / 10:.1f} microseconds")

    for hand, upcard in [((1, 1), 2), ((2, 2), 2), ((10, 6), 10)]:
        shoe = full_shoe(classic.decks, *hand, upcard)
        runs = [timed(Plain(classic, upcard).values, hand, shoe) for _ in range(3)]
        plain_ms, ours_ms = median(ms for ms, _ in runs), coach_ms(classic, hand, upcard, 15)
        assert abs(expected_values(classic, hand, upcard)["hit"] - runs[0][1]["hit"]) < 1e-10
        print(
            f"{hand} v {upcard}: plain {plain_ms:,.1f} ms, coach {ours_ms:.1f} ms, {plain_ms / ours_ms:.0f}x"
        )


if __name__ == "__main__":
    main()
