"""Kill the bot with SIGKILL while tables and tournaments play, and check it after every restart.

    python -m tests.soak.kills --kills 500 --seed 1

The seed decides what the players choose and when the kills fall. Shuffles are real and the processes
race, so a seed does not repeat a run exactly.
"""

import argparse
import asyncio
import random
import signal
import time
from collections import Counter
from functools import partial
from typing import NamedTuple

from bot.dealer.table import Table
from tests.databases import faults, query
from tests.loopback.server import Loopback
from tests.loopback.warm import WarmBotProcess
from tests.process import planted, rigged
from tests.process.crowd import CLOCKS, Party, gather_parties
from tests.process.witness import Ledger, Witness, cards_on_show, picture, saved_tables, tables_in
from tests.soak.circuit import Circuit
from tests.soak.events import Progress
from tests.soak.practice import Practiser
from tests.waiting import PATIENCE_SECONDS

# The first kills find the tournaments at these points, so that even a short run on any machine has them.
FIRST_STOPS = (Progress.SIGN_UP, Progress.FIRST_BETS, Progress.LAST_STRETCH)
TABLES_A_TOURNAMENT = 3
PRACTISERS = 2


class Seated(NamedTuple):
    """A table with somebody at it, as it was saved."""

    id: int
    kind: str
    party: Party
    table: Table


class Soak:
    def __init__(self, discord, bot, parties, chance):
        self.discord, self.bot, self.parties, self.chance = discord, bot, parties, chance
        self.witness, self.ledger = Witness(), Ledger(bot.database)
        self.figures = Counter()
        self.circuit = Circuit(discord, bot.database, parties, chance, self.figures)
        self.practisers = [Practiser(party, bot.database, self.figures) for party in parties[:PRACTISERS]]

    async def play_and_kill(self, events=()):
        # Now and then long enough for the grader to start its worker.
        actions = self.chance.randint(1, 500 if self.chance.random() < 0.03 else 80)
        actions += sum(party.actions for party in self.parties)
        playing = [asyncio.create_task(party.play(10_000)) for party in self.parties]
        playing += [asyncio.create_task(event.play()) for event in (*events, *self.practisers)]
        # A draw or a payment takes milliseconds, so chance alone would hardly ever put a kill there.
        aims, turning_points = self.chance.random() < 0.5, self.circuit.turning_points

        def is_time():
            has_turned = aims and self.circuit.turning_points > turning_points
            return has_turned or sum(party.actions for party in self.parties) >= actions

        try:
            await self._until(is_time)
            await asyncio.sleep(self.chance.uniform(0, 0.02))
            await self._kill()
        finally:
            for task in playing:
                task.cancel()
            for outcome in await asyncio.gather(*playing, return_exceptions=True):
                if isinstance(outcome, Exception):
                    raise outcome

    async def kill_on_the_way_up(self):
        self.bot.spawn()
        await asyncio.sleep(self.chance.uniform(0, 0.4))
        await self._kill()
        self.figures["kills soon after a start"] += 1

    async def restart(self):
        seated, restarted_at = self._seated(), time.time()
        before = {each.id: (copy := each.party.table(each.id)) and copy.snapshot() for each in seated}
        for players in Counter(seat.user for each in seated for seat in each.table.seats).values():
            self.figures["members killed at several tables at once"] += players > 1
        heats = self.circuit.live_heats()
        self.circuit.close_races()
        await self.bot.start()
        await asyncio.gather(
            *(self._carry_on(each, before[each.id], restarted_at) for each in seated),
            *(self.circuit.check_resumed(*each) for each in heats),
            *(each.come_back() for each in self.practisers),
        )

    def _seated(self):
        saved, parties = saved_tables(self.bot.database), {party.channel.id: party for party in self.parties}
        rows = query(self.bot.database, "SELECT id, kind, channel FROM tables WHERE live AND bankroll >= 0")
        return [Seated(table_id, kind, parties[channel], saved[table_id]) for table_id, kind, channel in rows]

    async def go_home(self):
        """Every table and tournament can be played to its end, and then no chip is left on any."""
        await asyncio.gather(*map(self._finish, self.parties))
        await self.circuit.play_to(Progress.PLAYED)
        if any(not event.is_closing for event in self.circuit.unended):
            await self._stop()
            self.circuit.close_races(at_once=True)
            await self.bot.start()
        results = await self.circuit.results()
        await self._until(self._has_one_copy_of_each_table)
        await self._stop()
        self.circuit.check(results)
        assert not query(self.bot.database, "SELECT * FROM stakes")
        Ledger(self.bot.database).catch_up().confirm(self.witness.results)
        self.figures["actions"] = sum(party.actions for party in self.parties)
        self.figures["results shown, each in the ledger once"] = len(self.witness.results)
        self.figures["ledger entries"] = query(self.bot.database, "SELECT count(*) FROM ledger")[0][0]

    def _has_one_copy_of_each_table(self):
        shown = [picture(each).table for party in self.parties for each in tables_in(party.channel)]
        return len(shown) == len(set(shown))

    async def _until(self, condition):
        return await self.discord.until(condition)

    async def _stop(self):
        assert await self.bot.signal_and_watch(signal.SIGTERM) == 0
        self._check_books()

    async def _kill(self):
        self.figures["kills with a worker running"] += bool(self.bot.workers)
        assert await self.bot.signal_and_watch(signal.SIGKILL) == -signal.SIGKILL
        self.figures["kills"] += 1
        await asyncio.sleep(0.02)  # What the bot had sent still arrives.
        self.circuit.note_kill()
        self._check_books()

    def _check_books(self):
        saved = saved_tables(self.bot.database)
        self.ledger.catch_up()
        for party in self.parties:
            alone, party.seen_alone = party.seen_alone, []
            self.ledger.confirm(self.witness.read(party.channel) | self.witness.take(alone))
        for event in self.circuit.events:
            self.witness.take(event.take_pictures())
        for table_id, shown in self.witness.newest.items():
            kept = saved[table_id].revision
            assert shown <= kept, f"revision {shown} was shown, and only {kept} is saved"
            self.figures["tables killed between saving and showing"] += shown < kept
        assert not (found := faults(self.bot.database)), found
        assert not self.discord.violations, self.discord.violations
        self.discord.requests.clear()
        assert " ERROR " not in self.bot.output, "the bot logged an error"

    async def _carry_on(self, seated, message, restarted_at):
        party, table = seated.party, seated.table
        # Some players click the moment the bot is back, before it has looked at their table.
        if message is None or self.chance.random() < 0.75:
            await self._check_resumed(seated, restarted_at)
        if not table.playing:
            return
        self.figures["hands resumed"] += 1
        self.figures[f"hands resumed at {seated.kind} tables"] += 1
        player = party.players[table.waited_for[0].name]
        old = message and picture(message)
        if old and not message.live.deleted and self._was_current(old, table):
            self.figures["old buttons that worked"] += 1
        else:
            message = await self._check_resumed(seated, restarted_at)
        await asyncio.sleep(0.4)  # Or it could be taken for a double tap of the last move before the kill.
        answer = await player.click(message, "No insurance" if table.turn == "i" else "Stand").settled()
        party.actions += 1
        assert picture(answer.shown) or "That counted" in answer.text, f"the table is stuck: {answer}"
        after = saved_tables(self.bot.database)[seated.id]
        assert not after.playing or len(after.round.decisions) > len(table.round.decisions)

    @staticmethod
    def _was_current(old, table):
        same_decision = (old.round, old.turn) == (table.number, table.turn)
        return same_decision and old.revision >= table.waited_for[0].moved

    async def _check_resumed(self, seated, restarted_at):
        party, table, player = seated.party, seated.table, seated.party.players[seated.table.seats[0].name]

        def redrawn():
            copy = party.table(seated.id)
            return copy if copy and picture(copy).revision > table.revision else None

        if seated.kind == "solo":  # No token outlives a restart, so its player asks for it.
            message = (await player.slash(party.channel, "solo").settled()).message
        else:
            message = await self._until(redrawn)
        shown = picture(message, player.name)
        assert shown.cards == cards_on_show(table), f"{cards_on_show(table)} came back as {shown.cards}"
        seconds = CLOCKS["turn_seconds" if table.playing and table.turn != "i" else "insurance_seconds"]
        if len(table.seats) > 1:  # A lone player sees no countdown.
            assert shown.deadline >= int(restarted_at + seconds), f"the clock is not fresh: {message.text}"
        self.figures["tables redrawn with the same cards and a fresh clock"] += 1
        return message

    async def _finish(self, party):
        for _ in range(300):
            here = [each for each in self._seated() if each.party is party]
            # A solo table has no Leave, and between rounds it holds no chips.
            seated = next((each for each in here if each.table.playing or each.kind != "solo"), None)
            if seated is None:
                return
            table = seated.table
            player = party.players[(table.waited_for or table.seats)[0].name]
            label = "Leave" if not table.playing else "No insurance" if table.turn == "i" else "Stand"
            if seated.kind == "solo":
                message = (await player.slash(party.channel, "solo").settled()).message
            else:
                message = await self._until(partial(self._showing, seated, label))
            await player.click(message, label).settled()
        raise AssertionError(f"the table is stuck: {party.channel.table}")

    @staticmethod
    def _showing(seated, label):
        copy = seated.party.table(seated.id)
        shown = copy and picture(copy)
        is_current = shown and (shown.round, shown.turn) == (seated.table.number, seated.table.turn)
        return copy if is_current and label in copy.buttons else None


async def soak(kills, seed, tables=16, progress=lambda figures: None, bugs=()):
    chance = random.Random(seed)
    async with Loopback(shards=2) as discord, WarmBotProcess(discord, rigged.ENTRY_POINT) as bot:
        discord.deadline_seconds = PATIENCE_SECONDS
        guilds = [discord.guild(), discord.guild()]
        (bot.directory / "planted-bugs").write_text(" ".join(bugs))
        await bot.start()
        run = Soak(discord, bot, await gather_parties(guilds, tables, chance, busy_every=5), chance)
        await asyncio.gather(*(party.play(2) for party in run.parties))
        for practiser in run.practisers:
            await practiser.resume()
            await practiser.tap()
        for stop in FIRST_STOPS[:kills]:
            await run.circuit.play_to(stop)
            await run.play_and_kill()
            await run.restart()
        while run.figures["kills"] < kills:
            run.circuit.fill_up(tables // TABLES_A_TOURNAMENT)
            await run.play_and_kill(run.circuit.unended)
            if run.figures["kills"] < kills and chance.random() < 0.1:
                await run.kill_on_the_way_up()
            await run.restart()
            progress(run.figures)
        await run.go_home()
    return run.figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--tables", type=int, default=16)
    parser.add_argument("--bugs", nargs="+", choices=planted.BUGS, default=(), help="plant these, and fail")
    options, began = parser.parse_args(), time.monotonic()
    print(f"Seed {options.seed}: {options.kills} kills, {options.tables} tables.", flush=True)

    def progress(figures):
        if figures["kills"] % 10 == 0:
            seconds = time.monotonic() - began
            print(
                f"{figures['kills']} kills, {figures['hands resumed']} hands resumed, {seconds:.0f} s",
                flush=True,
            )

    figures = asyncio.run(soak(options.kills, options.seed, options.tables, progress, options.bugs))
    for name, figure in sorted(figures.items()):
        print(f"{figure:>9,}  {name}")
    print(f"Every check passed, in {time.monotonic() - began:.0f} seconds.")


if __name__ == "__main__":
    main()
