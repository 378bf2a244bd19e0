"""Kill the bot with SIGKILL while many tables play, again and again, and check it after every restart.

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

from bot.dealer.audit import audit_file
from tests.loopback.server import Loopback
from tests.loopback.warm import WarmBotProcess
from tests.process import rigged
from tests.process.crowd import CLOCKS, gather_parties
from tests.process.witness import Ledger, Witness, cards_on_show, picture, query, saved_tables, tables_in

PATIENCE_SECONDS = 120


class Soak:
    def __init__(self, discord, bot, parties, chance):
        self.discord, self.bot, self.parties, self.chance = discord, bot, parties, chance
        self.witness, self.ledger = Witness(), Ledger(bot.database)
        self.figures = Counter()

    async def play_and_kill(self):
        # Now and then long enough for the grader to start its worker.
        actions = self.chance.randint(1, 500 if self.chance.random() < 0.03 else 80)
        actions += sum(party.actions for party in self.parties)
        playing = [asyncio.create_task(party.play(10_000)) for party in self.parties]
        try:
            await self._until(lambda: sum(party.actions for party in self.parties) >= actions)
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
        saved, restarted_at = saved_tables(self.bot.database), time.time()
        before = {party: party.channel.table and party.channel.table.snapshot() for party in self.parties}
        await self.bot.start(PATIENCE_SECONDS)
        await asyncio.gather(
            *(
                self._carry_on(party, saved.get(party.channel.id), before[party], restarted_at)
                for party in self.parties
            )
        )

    async def go_home(self):
        """Every table can be played to its end, and then no chip is left on any."""
        await asyncio.gather(*map(self._finish, self.parties))
        assert await self.bot.signal_and_watch(signal.SIGTERM) == 0
        self._check_books()
        assert not query(self.bot.database, "SELECT * FROM stakes")
        Ledger(self.bot.database).catch_up().confirm(self.witness.results)
        self.figures["actions"] = sum(party.actions for party in self.parties)
        self.figures["results shown, each in the ledger once"] = len(self.witness.results)
        self.figures["ledger entries"] = audit_file(self.bot.database).entries
        self.figures["stray copies of a table"] = sum(len(tables_in(p.channel)) - 1 for p in self.parties)

    async def _until(self, condition):
        return await self.discord.until(condition, PATIENCE_SECONDS)

    async def _kill(self):
        self.figures["kills with a worker running"] += bool(self.bot.workers)
        assert await self.bot.signal_and_watch(signal.SIGKILL, seconds=PATIENCE_SECONDS) == -signal.SIGKILL
        self.figures["kills"] += 1
        await asyncio.sleep(0.02)  # What the bot had sent still arrives.
        self._check_books()

    def _check_books(self):
        saved = saved_tables(self.bot.database)
        self.ledger.catch_up()
        for party in self.parties:
            channel = party.channel.id
            self.ledger.confirm(self.witness.read(party.channel))
            shown, kept = self.witness.newest[channel], saved[channel].revision if channel in saved else 0
            assert shown <= kept, f"revision {shown} was shown, and only {kept} is saved"
            self.figures["tables killed between saving and showing"] += shown < kept
        assert not (faults := audit_file(self.bot.database).faults), faults
        assert not self.discord.violations, self.discord.violations
        self.discord.requests.clear()
        assert " ERROR " not in self.bot.output, "the bot logged an error"

    async def _carry_on(self, party, table, message, restarted_at):
        if table is None or not table.seats:
            return
        # Some players click the moment the bot is back, before it has looked at their table.
        if message is None or self.chance.random() < 0.75:
            await self._check_resumed(party, table, restarted_at)
        if not table.playing:
            return
        self.figures["hands resumed"] += 1
        player = party.players[table.waited_for[0].name]
        old = message and picture(message)
        if old and not message.live.deleted and self._was_current(old, table):
            self.figures["old buttons that worked"] += 1
        else:
            message = await self._check_resumed(party, table, restarted_at)
        answer = await player.click(message, "No insurance" if table.turn == "i" else "Stand").settled(60)
        party.actions += 1
        assert answer.public or "That counted" in answer.text, f"the table is stuck: {answer}"
        after = saved_tables(self.bot.database)[party.channel.id]
        assert not after.playing or len(after.round.decisions) == len(table.round.decisions) + 1

    @staticmethod
    def _was_current(old, table):
        same_decision = (old.round, old.turn) == (table.number, table.turn)
        return same_decision and old.revision >= table.waited_for[0].moved

    async def _check_resumed(self, party, table, restarted_at):
        def redrawn():
            copies = tables_in(party.channel)
            return next((copy for copy in copies if picture(copy).revision > table.revision), None)

        message = await self._until(redrawn)
        shown = picture(message)
        assert shown.cards == cards_on_show(table), f"{cards_on_show(table)} came back as {shown.cards}"
        seconds = CLOCKS["turn_seconds" if table.playing and table.turn != "i" else "insurance_seconds"]
        assert shown.deadline >= int(restarted_at + seconds), "the clock is not fresh"
        self.figures["tables redrawn with the same cards and a fresh clock"] += 1
        return message

    async def _finish(self, party):
        for _ in range(100):
            table = saved_tables(self.bot.database)[party.channel.id]
            if not table.seats:
                return
            player = party.players[(table.waited_for or table.seats)[0].name]
            label = "Leave" if not table.playing else "No insurance" if table.turn == "i" else "Stand"
            answer = await player.slash(party.channel, "blackjack").settled(60)
            await player.click(answer.message, label).settled(60)
        raise AssertionError(f"the table is stuck: {party.channel.table}")


async def soak(kills, seed, tables=16, progress=lambda figures: None):
    chance = random.Random(seed)
    async with Loopback(shards=2) as discord, WarmBotProcess(discord, rigged.ENTRY_POINT) as bot:
        discord.deadline_seconds = PATIENCE_SECONDS
        guilds = [discord.guild(), discord.guild()]
        await bot.start(PATIENCE_SECONDS)
        run = Soak(discord, bot, await gather_parties(guilds, tables, chance), chance)
        await asyncio.gather(*(party.play(2) for party in run.parties))
        while run.figures["kills"] < kills:
            await run.play_and_kill()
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
    options, began = parser.parse_args(), time.monotonic()
    print(f"Seed {options.seed}: {options.kills} kills, {options.tables} tables.", flush=True)

    def progress(figures):
        if figures["kills"] % 10 == 0:
            seconds = time.monotonic() - began
            print(
                f"{figures['kills']} kills, {figures['hands resumed']} hands resumed, {seconds:.0f} s",
                flush=True,
            )

    figures = asyncio.run(soak(options.kills, options.seed, options.tables, progress))
    for name, figure in sorted(figures.items()):
        print(f"{figure:>9,}  {name}")
    print(f"Every check passed, in {time.monotonic() - began:.0f} seconds.")


if __name__ == "__main__":
    main()
