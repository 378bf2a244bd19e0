"""The long run: `python -m tests.simulation --actions 1000000 --seed 1`."""

import argparse
import sys
import time
from collections import Counter

from tests.simulation.report import missing, table_of
from tests.simulation.run import simulate

# Each seed has a new database, so that a failure replays in seconds and an audit stays quick.
ACTIONS_PER_SEED = 10_000


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--actions", type=int, default=1_000_000, help="at least this many in all")
    parser.add_argument("--seed", type=int, default=1, help="the first of consecutive seeds")
    parser.add_argument("--postgres", action="store_true", help="on a PostgreSQL of its own")
    options = parser.parse_args()

    total, started = Counter(), time.monotonic()
    for seed, done in enumerate(range(0, options.actions, ACTIONS_PER_SEED), options.seed):
        counts, digest = simulate(
            seed, min(options.actions - done, ACTIONS_PER_SEED), postgres=options.postgres
        )
        total += counts
        print(f"seed {seed}: ok, digest {digest[:12]}", flush=True)
    print(table_of(total))
    print(f"No fault in {time.monotonic() - started:.0f} s ({time.process_time():.0f} s of processor time).")
    if absent := missing(total):
        sys.exit(f"The run was too short for these to happen: {absent}")


if __name__ == "__main__":
    main()
