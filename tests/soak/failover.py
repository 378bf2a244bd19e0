"""Two shards on PostgreSQL, each with an owner and a standby, while everything that can fail does.

    python -m tests.soak.failover --kills 200 --seed 1

Between the kills of an owner, the database is restarted or crashed, every connection is cut, and an owner is
frozen and woken. A trigger of the run's own notes who writes, and whether they hold the shard's lock.
"""

import argparse
import asyncio
import random
import signal
import time
from collections import Counter
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import groupby, pairwise
from statistics import median

import psycopg

from tests.databases import faults, query
from tests.loopback.server import Loopback
from tests.loopback.warm import WarmBotProcess
from tests.postgres.cluster import PASSWORD, Cluster
from tests.process import planted, rigged
from tests.process.crowd import gather_parties
from tests.process.witness import Ledger, Witness, cards_on_show, picture, saved_tables

SHARDS = 2
PATIENCE_SECONDS, MOST_SECONDS_TO_ANSWER = 120, 15
ALREADY_ANSWERED = 40060  # Discord's code, for a process that wakes to clicks which another has answered

WATCH_WRITES = f"""
    CREATE TABLE writes (id bigserial, shard bigint, process text, locked boolean);
    CREATE FUNCTION note_write() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE its_shard bigint := (new.server >> 22) % {SHARDS};
    BEGIN
        INSERT INTO writes (shard, process, locked)
        VALUES (its_shard, current_setting('application_name'), EXISTS (
            SELECT FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
            AND objid::bigint = its_shard AND mode = 'ExclusiveLock'));
        RETURN NULL;
    END $$;
    CREATE TRIGGER watch AFTER INSERT OR UPDATE ON tables FOR EACH ROW EXECUTE FUNCTION note_write();
    CREATE TRIGGER watch AFTER INSERT ON ledger FOR EACH ROW EXECUTE FUNCTION note_write();"""


def is_dealing(process):
    """By its log: the last of these that it said, since it was started."""
    log = process.output[process.log_from :]
    return log.rfind("Dealing.") > max(log.rfind("taken over"), log.rfind("Standing by"))


def is_standing_by(process):
    log = process.output[process.log_from :]
    return log.rfind("Standing by") > max(
        log.rfind(each) for each in ("Taking over", "Dealing.", "tries again")
    )


def spawn(process):
    process.log_from = len(process.output)
    process.spawn()


class Failover:
    def __init__(self, discord, cluster, pairs, chance):
        self.discord, self.cluster, self.pairs, self.chance = discord, cluster, pairs, chance
        self.database, self.parties = cluster.url(), []
        self.witness, self.figures, self.seconds_to_answer = Witness(), Counter(), {"kill": [], "freeze": []}

    async def until(self, condition):
        return await self.discord.until(condition, PATIENCE_SECONDS)

    async def all_in_place(self):
        def in_place(pair):
            assert all(each.exit_code is None for each in pair), "a process has exited"
            return sorted(map(is_dealing, pair)) == sorted(map(is_standing_by, pair)) == [False, True]

        await self.until(lambda: all(map(in_place, self.pairs)))

    @asynccontextmanager
    async def playing(self):
        playing = [asyncio.create_task(self._play(party)) for party in self.parties]
        try:
            await self._play_on()
            yield
            await self._play_on()
        finally:
            for task in playing:
                task.cancel()
            for outcome in await asyncio.gather(*playing, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome

    async def _play(self, party):
        while True:
            await party.play(1, patience_seconds=1)
            await asyncio.sleep(self.chance.uniform(0, 0.2))

    async def _play_on(self):
        actions = sum(party.actions for party in self.parties) + self.chance.randint(5, 60)
        await self.until(lambda: sum(party.actions for party in self.parties) >= actions)

    async def kill(self):
        shard = self.chance.randrange(SHARDS)
        (owner,) = filter(is_dealing, self.pairs[shard])
        async with self.playing():
            began = time.monotonic()
            await owner.kill()
            here = {party.channel.id for party in self._parties_of(shard)}
            self.figures["hands taken over"] += sum(
                bool(table.playing) for key, table in saved_tables(self.database).items() if key in here
            )
            await self._first_answer("kill", shard, began)
            spawn(owner)
        self.figures["kills"] += 1

    async def freeze(self):
        shard = self.chance.randrange(SHARDS)
        (owner,) = filter(is_dealing, self.pairs[shard])
        async with self.playing():
            began = time.monotonic()
            owner.signal(signal.SIGSTOP)
            await self._first_answer("freeze", shard, began)
            await self._play_on()
            owner.signal(signal.SIGCONT)
        self.figures["owners frozen and woken"] += 1

    async def cut(self):
        async with self.playing():
            await asyncio.to_thread(self.cluster.cut_connections)
        self.figures["cuts of every connection"] += 1

    async def restart_database(self):
        async with self.playing():
            await asyncio.to_thread(self.cluster.stop, crash=(crash := self.chance.random() < 0.5))
            await asyncio.sleep(self.chance.uniform(0, 3))
            await asyncio.to_thread(self.cluster.start)
        self.figures[f"{'crashes' if crash else 'restarts'} of the database"] += 1

    def _parties_of(self, shard):
        return [party for party in self.parties if party.channel.guild.shard == shard]

    async def _first_answer(self, failure, shard, began):
        party = self._parties_of(shard)[0]
        await self.until(lambda: self.discord.gateway.ready_at[shard] > began)
        answer = await next(iter(party.players.values())).slash(party.channel, "balance").settled(60)
        assert "chips" in answer.text and "could not" not in answer.text, answer
        self.seconds_to_answer[failure].append(time.monotonic() - began)

    def check(self):
        """While the bots run, so the ledger is added up at the end."""
        for party in self.parties:
            alone, party.seen_alone = party.seen_alone, []
            self.witness.read(party.channel)
            self.witness.take(alone)
        saved = saved_tables(self.database)
        assert all(shown <= saved[table].revision for table, shown in self.witness.newest.items())
        assert not query(self.database, "SELECT * FROM writes WHERE NOT locked"), (
            "a write without its shard's lock"
        )
        assert not (found := faults(self.database)), found
        assert not (broken := [each for each in self.discord.violations if each.code != ALREADY_ANSWERED]), (
            broken
        )
        self.discord.requests.clear()
        for log in (process.output for pair in self.pairs for process in pair):
            assert "Traceback" not in log, log[max(log.find("Traceback") - 1000, 0) :][:5000]
            assert PASSWORD not in log

    async def finish(self):
        """Every channel's table comes to show what is saved, and every result is in the ledger once."""

        def shows_what_is_saved(party):
            message, table = party.table(party.channel.id), saved_tables(self.database)[party.channel.id]
            return not table.playing or (message and picture(message).cards == cards_on_show(table))

        await self.until(lambda: all(map(shows_what_is_saved, self.parties)))
        for process in sorted((each for pair in self.pairs for each in pair), key=is_dealing):
            assert await process.terminate(PATIENCE_SECONDS) == 0
        self.check()
        Ledger(self.database).catch_up().confirm(self.witness.results)
        for shard in range(SHARDS):
            writes = query(self.database, "SELECT process FROM writes WHERE shard = ? ORDER BY id", shard)
            owners = [process for process, _ in groupby(writes)]
            assert len(owners) == len(set(owners)), "an owner wrote again after it was replaced"
            self.figures["writes, each under its shard's lock"] += len(writes)
            self.figures["owners in turn"] += len(owners)
        self.figures["actions"] = sum(party.actions for party in self.parties)
        self.figures["results shown, each in the ledger once"] = len(self.witness.results)


async def soak(kills, seed, tables=12, *, real_times=True, bugs=(), progress=lambda figures: None):
    chance = random.Random(seed)
    async with AsyncExitStack() as stack:
        cluster = stack.enter_context(Cluster(durable=real_times))
        discord = await stack.enter_async_context(Loopback(shards=SHARDS))
        discord.deadline_seconds = PATIENCE_SECONDS
        guilds, pairs = [discord.guild() for _ in range(SHARDS)], [[] for _ in range(SHARDS)]
        for shard in [*range(SHARDS)] * 2:
            env = {
                "BLACKJACK_DATABASE_URL": cluster.url(),
                "BLACKJACK_SHARDS": SHARDS,
                "BLACKJACK_SHARD_IDS": shard,
            }
            process = await stack.enter_async_context(WarmBotProcess(discord, rigged.ENTRY_POINT, env=env))
            (process.directory / "planted-bugs").write_text(" ".join(bugs))
            if real_times:
                (process.directory / "real-times").touch()
            pairs[shard].append(process)
        run = Failover(discord, cluster, pairs, chance)
        for pair in pairs:
            spawn(pair[0])
        await run.until(lambda: all(is_dealing(pair[0]) for pair in pairs))
        with psycopg.connect(run.database) as connection:
            connection.execute(WATCH_WRITES)
        run.parties = await gather_parties(guilds, tables, chance, busy_every=5)
        await run.cut()  # While there is no standby, the owners must come back by themselves.
        await asyncio.gather(*(party.play(3) for party in run.parties))
        run.check()
        for pair in pairs:
            spawn(pair[1])
        while run.figures["kills"] < kills:
            others = [run.freeze, run.cut, run.restart_database] if real_times else []
            for failure in [run.kill, *(each for each in others if chance.random() < 0.12)]:
                await run.all_in_place()
                await failure()
                run.check()
            progress(run.figures)
        await run.all_in_place()
        await run.finish()
        if real_times:
            _check_times(run)
    return run.figures


def _check_times(run):
    times = sorted(at for at, _ in run.discord.gateway.identified)
    gaps = sorted(later - earlier for earlier, later in pairwise(times))
    run.figures["ms between identifies, shortest"] = round(gaps[0] * 1000)
    for failure, seconds in run.seconds_to_answer.items():
        if seconds:
            run.figures[f"ms from a {failure} to the standby's answer, median"] = round(
                median(seconds) * 1000
            )
            run.figures[f"ms from a {failure} to the standby's answer, longest"] = round(max(seconds) * 1000)
    assert gaps[0] >= 5, f"two identifies in 5 seconds: {gaps[:5]}, {run.figures}"
    assert max(run.seconds_to_answer["kill"]) <= MOST_SECONDS_TO_ANSWER, run.figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument(
        "--bugs", nargs="+", choices=planted.OWNERS_BUGS, default=(), help="plant these, and fail"
    )
    options, began = parser.parse_args(), time.monotonic()
    print(f"Seed {options.seed}: {options.kills} kills.", flush=True)

    def progress(figures):
        if figures["kills"] % 10 == 0:
            print(f"{figures['kills']} kills, {time.monotonic() - began:.0f} s", flush=True)

    figures = asyncio.run(soak(options.kills, options.seed, bugs=options.bugs, progress=progress))
    for name, figure in sorted(figures.items()):
        print(f"{figure:>9,}  {name}")
    print(f"Every check passed, in {time.monotonic() - began:.0f} seconds.")


if __name__ == "__main__":
    main()
