"""Runs a simulation on every core, with a progress bar."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bot.coach.simulation import SimulationTotals, play_rounds
from bot.engine.rules import Rules

# Each batch has a seed of its own, so the result does not depend on how many cores share the batches.
_BATCH_ROUNDS = 20_000


def run_simulation(
    rules: Rules, rounds: int, seed: int, *, fresh_shoe: bool, workers: int | None
) -> SimulationTotals:
    firsts = range(0, rounds, _BATCH_ROUNDS)
    play = partial(_play_batch, rules, firsts, seed, fresh_shoe)
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    tally = SimulationTotals()
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        closing(_batches(play, firsts, min(workers or _cores(), len(firsts)))) as batches,
    ):
        task = progress.add_task("Dealing", total=rounds)
        for batch in batches:
            tally = tally.plus(batch)
            progress.advance(task, batch.rounds)
    return tally


def _batches(
    play: Callable[[int], SimulationTotals], firsts: range, workers: int
) -> Generator[SimulationTotals, None, None]:
    if workers == 1:
        yield from map(play, firsts)
        return
    # Ctrl-C is left to this process, which ends the workers as it leaves the block.
    context = multiprocessing.get_context("spawn")
    with context.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap_unordered(play, firsts)


def _play_batch(rules: Rules, firsts: range, seed: int, fresh_shoe: bool, first: int) -> SimulationTotals:
    return play_rounds(rules, min(firsts.step, firsts.stop - first), (seed, first), fresh_shoe=fresh_shoe)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
