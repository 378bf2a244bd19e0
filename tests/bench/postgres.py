"""Clicks on a PostgreSQL of the benchmark's own, with durable commits: beside SQLite, and at a distance."""

import subprocess
import sys
import time
from contextlib import closing, contextmanager
from statistics import median

from tests.bench.measures import p99_ms, take_turns, warm_up
from tests.bench.stage import open_stage
from tests.databases import connect
from tests.postgres.cluster import Cluster
from tests.postgres.relay import Relay

ROUND_TRIP_SECONDS = 0.002
CLICKS_A_SECOND, SECONDS = 100, 20


async def postgres():
    with Cluster(durable=True) as cluster:
        async with open_stage(env={"BLACKJACK_DATABASE_URL": cluster.url()}) as local, open_stage() as file:
            for stage in (local, file):
                await warm_up(stage)
            found = await take_turns({"sqlite_": file, "postgres_": local})
        found["round_trips_a_click"] = await _round_trips_a_click(cluster)
        with _at_a_distance(cluster) as url:
            found["round_trip_ms"] = _round_trip_ms(url)
            async with open_stage(env={"BLACKJACK_DATABASE_URL": url}) as far:
                await far.rush(2000)
                times = await far.stream(CLICKS_A_SECOND, SECONDS)
    return found | {
        "postgres_rate_to_sqlite": found["postgres_rate"] / found["sqlite_rate"],
        "distant_p50_ms": median(times) * 1000,
        "distant_p99_ms": p99_ms(times),
    }


async def _round_trips_a_click(cluster, clicks=2000):
    """On every connection, with the coach's grading."""
    with cluster.empty_database() as url:
        async with Relay(cluster.port) as relay:
            url = url.replace(str(cluster.port), str(relay.port))
            async with open_stage(env={"BLACKJACK_DATABASE_URL": url}) as stage:
                await stage.rush(clicks // 2)
                before = relay.round_trips
                await stage.rush(clicks)
                return (relay.round_trips - before) / clicks


@contextmanager
def _at_a_distance(cluster):
    command = [sys.executable, "-m", "tests.postgres.relay", str(cluster.port), str(ROUND_TRIP_SECONDS)]
    with (
        cluster.empty_database() as url,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as relay,
    ):
        yield url.replace(str(cluster.port), relay.stdout.readline().strip())


def _round_trip_ms(url):
    with closing(connect(url)) as db:
        start = time.perf_counter()
        for _ in range(200):
            db.execute("SELECT 1")
        return (time.perf_counter() - start) / 200 * 1000
