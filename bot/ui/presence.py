"""Finding out who on a leaderboard's page has left the server, without the members intent."""

from collections import OrderedDict
from collections.abc import Iterable

import discord

from bot.bank.bank import Clock
from bot.features.records.standings import PRESENCE_SECONDS
from bot.place import Requester
from bot.runtime.fair_queue import LOOK_UPS, FairQueue
from bot.text.refusal import Refusal
from bot.ui.errors import DISCORD_ERRORS, UNKNOWN_MEMBER, UNKNOWN_USER, code_of
from bot.ui.limits import RequestPacer
from bot.ui.reply import player_of


class Presence:
    def __init__(self, clock: Clock, pacer: RequestPacer) -> None:
        self._clock = clock
        self._pacer = pacer
        self._queue = FairQueue(LOOK_UPS, at_once=2)
        self._looked_up: OrderedDict[tuple[int, int], float] = OrderedDict()  # oldest first
        # For each leaderboard message being checked, the interaction whose page it now shows.
        self.showing: dict[int, int] = {}

    async def look_up(
        self, guild: discord.Guild, users: Iterable[int], *, fresh: bool = False
    ) -> dict[int, str | None]:
        """Map users to their names, or None if they left or are bots. Unless `fresh`, skip recent ones."""
        now = self._clock()
        while self._looked_up and next(iter(self._looked_up.values())) + PRESENCE_SECONDS <= now:
            self._looked_up.popitem(last=False)
        due = [user for user in users if fresh or (guild.id, user) not in self._looked_up]
        self._looked_up.update(((guild.id, user), now) for user in due if not fresh)
        names: dict[int, str | None] = {}
        for user in due:
            try:
                async with self._queue.take(Requester(guild.id)):
                    await self._pacer.wait(guild.id)
            except Refusal:  # Too many pages are being checked. The next view of this page retries.
                for unchecked in due[len(names) :]:
                    self._looked_up.pop((guild.id, unchecked), None)
                break
            try:
                member = await guild.fetch_member(user)
                # An imported file can list a bot's account, which no command would give chips to.
                names[user] = None if member.bot else player_of(member).name
            except DISCORD_ERRORS as error:
                if code_of(error) not in (UNKNOWN_MEMBER, UNKNOWN_USER):
                    break  # After any other error, assume that they are still here.
                names[user] = None
        return names
