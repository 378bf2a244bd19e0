"""Running one seed."""

import asyncio
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from bot.features.records.grader import Grader
from tests.postgres.cluster import shared_cluster
from tests.simulation.actions import end_season_telling_the_model
from tests.simulation.clock import VirtualLoop, machine_time, now
from tests.simulation.shop import telling_the_model
from tests.simulation.tournaments import advance_telling_the_model
from tests.simulation.world import World

# Few enough that a short run has histories which take several commits to erase.
ERASED_A_STEP = 10


class SimulationFailed(AssertionError):
    pass


@contextmanager
def _new_file():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder, "blackjack.db")


async def skip_grading(grader, server):
    """Grades would take most of a run's time, and move no chips."""
    query = "UPDATE plays SET mistakes = 0, cost = 0 WHERE server = ? AND mistakes IS NULL"
    await grader._database.write(lambda tx: tx.execute(query, (server,)).rowcount)


def simulate(seed, actions, *, postgres=False):
    """Returns the counts by (kind, outcome), and a digest of the final ledger and rounds."""
    secrets = SimpleNamespace(token_bytes=Random(f"shoes {seed}").randbytes)
    with (
        shared_cluster().empty_database() if postgres else _new_file() as database,
        patch("bot.dealer.step.secrets", secrets),
        patch("bot.features.tournaments.stages.secrets", secrets),
        patch("bot.features.tournaments.running.advance", advance_telling_the_model),
        patch("bot.dealer.table_admin.TableAdmin._close_the_books", end_season_telling_the_model),
        patch("bot.features.community.role_sync._close_order", telling_the_model),
        patch.multiple(
            "bot.store.queries.erasures", ENTRIES_A_STEP=ERASED_A_STEP, PLAYS_A_STEP=ERASED_A_STEP
        ),
        patch.multiple(Grader, catch_up=skip_grading, count_round=lambda *_: None),
        patch("discord.utils.utcnow", machine_time),
        patch("bot.ui.clock.time", SimpleNamespace(monotonic=now)),
        asyncio.Runner(loop_factory=VirtualLoop) as runner,
    ):
        world = World(database, seed)
        try:
            return world.counts, runner.run(world.run(actions))
        except Exception as error:
            raise SimulationFailed(
                f"Seed {seed} failed after {world.sent} actions: {error!r}\n"
                f"Replay it with: python -m tests.simulation --actions {actions} --seed {seed}"
                + " --postgres"
                * postgres
            ) from error
