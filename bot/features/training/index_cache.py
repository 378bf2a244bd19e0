"""Each rule set's indices, kept in this process because the worker's memory goes when it is idle."""

from collections import OrderedDict

from bot.coach.counts import VALUES
from bot.coach.indices import IndexPlay, by_gain, plays_against
from bot.engine.rules import Rules
from bot.place import Requester
from bot.runtime.workers import Worker

MOST_RULE_SETS = 200


class IndexCache:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._known: OrderedDict[Rules, list[IndexPlay]] = OrderedDict()

    async def plays(self, requester: Requester, rules: Rules) -> list[IndexPlay]:
        """Best first. Each upcard is a job of its own, so that other servers' jobs get in between."""
        if rules not in self._known:
            parts = [await self._worker.run_for(requester, plays_against, rules, upcard) for upcard in VALUES]
            self._known[rules] = by_gain(play for part in parts for play in part)
        self._known.move_to_end(rules)
        if len(self._known) > MOST_RULE_SETS:
            self._known.popitem(last=False)
        return self._known[rules]
