"""Tournaments for the kill test. Their members go by what the messages show, and press again after a kill."""

import asyncio
import re
import time
from collections import deque
from enum import IntEnum
from typing import NamedTuple

from tests.databases import query, tamper
from tests.loopback.wire import CREATE_PUBLIC_THREADS
from tests.process.contests import contest, heats_in
from tests.process.crowd import CLOCKS, MOVES
from tests.process.witness import picture

_DONE_ALREADY = {"Join": "already", "Withdraw": "You are not in"}  # by a click whose answer a kill cut off


class Progress(IntEnum):
    NONE = 0
    SIGN_UP = 1
    FIRST_BETS = 2
    LAST_STRETCH = 3  # The final is posted, or somebody has finished the race.
    PLAYED = 4  # The result is shown, or the race has only its close to come.


class Terms(NamedTuple):
    format: str
    entrants: int
    hands: int
    buy_in: int  # in chips, as is the prize that the house adds
    prize: int
    threads: bool


class Event:
    """One tournament, in a channel of its own. Of its `members`, those beyond `terms.entrants` withdraw."""

    def __init__(self, admin, guild, database, terms, members, chance):
        self.terms, self.channel = terms, guild.channel()
        if not terms.threads:
            self.channel.deny(CREATE_PUBLIC_THREADS)
        self.members = {member.name: member for member in members}
        self.entrants = members[: terms.entrants]
        # One entrant withdraws and joins again.
        self.presses = {member: ["Join"] for member in self.entrants}
        self.presses[members[0]] = ["Join", "Withdraw", "Join"]
        self.presses |= {member: ["Join", "Withdraw"] for member in members[terms.entrants :]}
        self.progress = Progress.NONE
        self.turning_points = 0  # the start, and each table's end: the runner has work to do next
        self.actions = 0
        self.versions = []  # of its public messages
        self.seen_alone = []  # the pictures of a race's tables
        self.is_closing = False
        self._admin, self._database, self._chance = admin, database, chance
        self._to_press = {member: deque(labels) for member, labels in self.presses.items()}
        self._started = False
        # One entrant of a race never plays.
        self._racing = dict.fromkeys(self.entrants[:-1])  # each one's table, once it is on their screen

    @property
    def message(self):
        return next(reversed(self.copies), None)

    @property
    def copies(self):
        """Of its message. The bot keeps the newest up to date."""
        return self.posts("## 🏆 Tournament ")

    @property
    def number(self):
        return int(re.search(r"Tournament (\d+)", self.message.text)[1])

    @property
    def has_ended(self):
        return bool(self.message) and "· ended" in self.message.text

    def posts(self, title):
        return [each for each in self.channel.messages.values() if each.text.startswith(title)]

    def take_pictures(self):
        """Those of its tables that have appeared since the last time."""
        pictures, self.seen_alone = self.seen_alone, []
        for place in (self.channel, *self.channel.threads):
            versions, place.history = place.history, []
            self.versions += versions
            pictures += filter(None, map(picture, versions))
        return pictures

    def close_race(self, seconds):
        """A real process's clock cannot be moved, so the close is. The bot must not be running."""
        at, server, self.is_closing = int(time.time() + seconds), self.channel.guild.id, True
        tamper(
            self._database,
            f"UPDATE tournaments SET ends_at = {at} WHERE server = {server} AND number = {self.number};"
            f"UPDATE owed SET due_at = min(due_at, {at}) WHERE server = {server} AND kind = 'run tournament'"
            f" AND details ->> 'number' = {self.number}",
        )

    async def play(self, until=Progress.PLAYED):
        while self.progress < until:
            actions = self.actions
            if self.has_ended:
                self.progress = Progress.PLAYED
            elif not self.message:
                await self._create()
            elif any(self._to_press.values()):
                await self._sign_up()
            elif not self._started:
                await self._start()
            elif self.terms.format == "tables":
                await self._play_heats(until)
            elif "Play" in self.message.buttons:
                await self._race()
            if self.actions == actions:  # The next step is the bot's.
                await asyncio.sleep(0.01)

    async def _told(self, answer):
        self.actions += 1
        assert not (await answer.settled()).missed
        assert "went wrong" not in answer.text, answer
        return answer

    def _reach(self, progress):
        self.progress = max(self.progress, progress)

    async def _create(self):
        if query(self._database, "SELECT 1 FROM tournaments WHERE channel = ?", self.channel.id):
            return  # A kill came before its message, which the bot must now post by itself.
        await self._told(self._admin.slash(self.channel, "casino table", channel_only=True, **CLOCKS))
        options = {name: getattr(self.terms, name) for name in ("format", "hands", "buy_in", "prize")}
        await self._told(self._admin.slash(self.channel, "tournament create", starts_in="2h", **options))

    async def _sign_up(self):
        async def press(member):
            label = self._to_press[member][0]
            answer = await self._told(member.click(self.message, label))
            if answer.public or _DONE_ALREADY[label] in answer.text:
                self._to_press[member].popleft()
                self._reach(Progress.SIGN_UP)

        waiting = [member for member, labels in self._to_press.items() if labels]
        await asyncio.gather(*map(press, self._chance.sample(waiting, min(len(waiting), 5))))

    async def _start(self):
        self.turning_points += 1
        answer = await self._told(self._admin.slash(self.channel, "tournament start", number=self.number))
        self._started = "has started" in answer.text

    async def _play_heats(self, until):
        heats = heats_in(self.channel).values()
        if self.progress >= Progress.FIRST_BETS and any("The final" in each.text for each in heats):
            self._reach(Progress.LAST_STRETCH)
        if self.progress < until:
            await asyncio.gather(*(click for each in heats for click in self._clicks_at(each)))

    def _clicks_at(self, message):
        shown = contest(message)
        return [self._act(self.members[name], message) for name in shown.to_bet + shown.to_move]

    async def _race(self):
        async def take_a_turn(member):
            table = self._racing[member]
            # The race may have closed, and taken the table's buttons away, since the last turn.
            if table is None or not contest(table) or self._chance.random() < 0.05:
                answer = await self._told(member.click(self.message, "Play"))
            else:
                answer = await self._act(member, table.snapshot())
            if shown := picture(answer.shown, member.name):
                self.seen_alone.append(shown)
            self._racing[member] = answer.message if contest(answer.shown) else None
            if re.search("You have finished|You are out|has closed|is over", answer.text):
                del self._racing[member]
                self._reach(Progress.LAST_STRETCH if self._racing else Progress.PLAYED)

        await asyncio.gather(*map(take_a_turn, list(self._racing)[:4]))

    def _act(self, member, message):
        """The button is pressed now, while the message still has it."""
        labels = [label for label in message.buttons if label in MOVES or label.startswith(("Min", "Max"))]
        label = self._chance.choice([*labels, "Bet"] if "Bet" in message.buttons else labels)
        return self._follow(member, member.click(message, label))

    async def _follow(self, member, answer):
        if (await self._told(answer)).modal:
            answer = await self._told(member.submit(answer, str(self._chance.randint(10, 500))))
        self._reach(Progress.FIRST_BETS)
        self.turning_points += bool(re.search(r"go on\.|wins the tournament", answer.text))
        return answer
