"""Keeps only each member's newest hint in a channel."""

from collections import OrderedDict
from contextlib import suppress

from bot.bank.bank import Clock
from bot.ui.errors import DISCORD_ERRORS
from bot.ui.reply import TOKEN_SECONDS, Reply

MOST_KEPT = 2_000


class HintMessages:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last: OrderedDict[tuple[int, int], tuple[Reply, float]] = OrderedDict()  # by channel and user

    async def replace_last(self, reply: Reply) -> None:
        """Delete the member's previous hint here. That needs its interaction's token, which expires."""
        key, now = (reply.place.channel, reply.player.id), self._clock()
        last = self._last.pop(key, None)
        self._last[key] = reply, now + TOKEN_SECONDS
        while len(self._last) > MOST_KEPT or next(iter(self._last.values()))[1] <= now:
            self._last.popitem(last=False)
        if last and now < last[1]:
            with suppress(*DISCORD_ERRORS):  # The member may have dismissed it.
                await last[0].take_back()
