"""The benchmark: the real process against the loopback Discord. docs/performance.md explains the figures."""

import argparse
import asyncio
import json
import os
import platform
import sqlite3
from statistics import median

from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from tests.bench import measures, release
from tests.bench.footprint import footprint
from tests.bench.looks import looks
from tests.bench.measures import LARGE, SMALL
from tests.bench.monday import monday
from tests.bench.neighbour import neighbour
from tests.bench.postgres import postgres
from tests.bench.seed import seeded
from tests.bench.tournament import tournament
from tests.upgrade.first_release import NoHistory

MEASURES = measures.MEASURES | {
    "footprint": footprint,
    "neighbour": neighbour,
    "looks": looks,
    "monday": monday,
    "tournament": tournament,
    "postgres": postgres,
    "release": release.click_cpu,
    "migration": release.migration,
}
AT_LEAST = {
    "rate_to_floor": 0.6,
    "rate_to_usual": 2,
    "solo_to_channels_rate": 0.9,
    "postgres_rate_to_sqlite": 0.4,
}
AT_MOST = {
    "requests_a_click": 1,
    "p50_to_durable": 1.5,
    "p99_to_durable": 1.25,
    "distant_p99_ms": 100,
    "cpu_2000_to_200_tables": 1.1,
    "cpu_large_to_small": 1.1,
    "board_large_to_small": 3,
    "last_board_large_to_small": 3,
    "last_page_large_to_small": 3,
    "stats_large_to_small": 3,
    "cpu_to_release": 1.1,
    "cpu_without_worker_to_release": 1.05,
    "rest_to_bare": 2.5,
    "peak_to_bare": 4,
    "seven_seats_draw_ms": 15,
    "seven_seats_most_kb": 60,
    "kb_a_live_table": 12,
    "growth_over_clicks": 1.05,
    "seconds_to_answer_200": 2,
    "slowest_click_while_resuming_ms": 2000,
    "rate_limit_hits": 0,
    "monday_rate_limit_hits": 0,
    "threads_seconds_to_seat": 30,
    "channel_seconds_to_seat": 30,
    "threads_rate_limit_hits": 0,
    "channel_rate_limit_hits": 0,
    "neighbour_click_p99_ms": 100,
    "neighbour_slowest_command_ms": 1000,
    "neighbour_growth_mb": 100,
}


def measure(names, runs):
    """Each figure's value in every run."""
    values = {}
    with Progress(console=Console(stderr=True), refresh_per_second=0.5) as progress:
        for members, rounds in (SMALL, LARGE) if "size" in names else ():
            bar = progress.add_task(f"Seeding {rounds:,} rounds", total=rounds)
            seeded(members, rounds, lambda bar=bar: progress.advance(bar, 10_000))
            progress.update(bar, completed=rounds)
        if "migration" in names:
            bar = progress.add_task(f"The first release seeds {LARGE[1]:,} rounds", total=None)
            release.seeded_by_the_first_release()
            progress.update(bar, total=1, completed=1)
        for name in names:
            for _ in progress.track(range(runs), description=name):
                for figure, value in asyncio.run(MEASURES[name]()).items():
                    values.setdefault(figure, []).append(value)
    return values


def verdict(figure, value):
    if figure in AT_LEAST:
        return f"≥ {AT_LEAST[figure]}", value >= AT_LEAST[figure]
    if figure in AT_MOST:
        return f"≤ {AT_MOST[figure]}", value <= AT_MOST[figure]
    return None, None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if {"release", "migration"} & set(options.only):
        try:
            release.folder_of(release.LATEST)
        except NoHistory as error:
            parser.error(f"{error} `--only` can leave out `release` and `migration`.")
    machine = f"{os.cpu_count()} cores, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}"
    figures = {}
    for figure, runs in measure(options.only, options.runs).items():
        target, met = verdict(figure, median(runs))
        figures[figure] = {"median": median(runs), "runs": runs, "target": target, "met": met}
    if options.json:
        print(json.dumps({"machine": machine, "figures": figures}, indent=1))
        return
    table = Table("Figure", "Median", "Range", "Target", title=f"Medians of {options.runs} runs on {machine}")
    for figure, found in figures.items():
        span = f"{min(found['runs']):,.2f} to {max(found['runs']):,.2f}"
        target = f"{found['target']} {'met' if found['met'] else 'MISSED'}" if found["target"] else ""
        table.add_row(figure, f"{found['median']:,.2f}", span, target)
    Console(width=110).print(table)


if __name__ == "__main__":
    main()
