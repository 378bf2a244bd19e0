"""What a player has just reached: a badge, their biggest win, or a higher rank.

Grades and ranks are worked out in the background, so this catches up and compares with what the player had
when they were last told. A badge that is not ready in time is told after their next round, and a busy server
gets no news of ranks.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping
from typing import NamedTuple

from bot.bank.books import Books
from bot.bank.events import MemberErased
from bot.features import Core
from bot.features.records.badges import BADGES
from bot.features.records.boards import CHIPS
from bot.features.records.grader import Grader
from bot.features.records.scoring import Scorer
from bot.store.queries import badges, history, standings
from bot.store.queries.standings import BoardKey
from bot.text.messages import Message, msg

PATIENCE_SECONDS = 0.25
MOST_REMEMBERED = 5_000


class _Reached(NamedTuple):
    season: int
    badges: frozenset[str]
    rank: int  # 0 for none


class Milestones:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._told: OrderedDict[tuple[int, int], _Reached] = OrderedDict()  # by server and user

    async def after_round(self, server: int, nets: Mapping[int, int]) -> dict[int, list[Message]]:
        """Each player's news, given what each has just won or lost."""
        bank, told = self._core.bank, self._told
        if unseen := [user for user in nets if (server, user) not in told]:
            for user, reached in (await bank.read(server, _reached, unseen)).items():
                told.setdefault((server, user), reached)
        graded = asyncio.Event()
        self._core.tasks.start(self._grade(server, graded))
        patience = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, graded.set)
        ranks_are_current = await self._core.service(Scorer).catch_up_if_near(server)
        await graded.wait()
        patience.cancel()
        news = {}
        best_yet = await bank.read(server, _best_yet, nets) if any(net > 0 for net in nets.values()) else []
        for user, now in (await bank.read(server, _reached, list(nets))).items():
            reached = now if ranks_are_current else now._replace(rank=0)
            before = told.pop((server, user), reached)
            news[user] = _news(before, reached, nets[user], is_best=user in best_yet)
            told[server, user] = reached
        while len(told) > MOST_REMEMBERED:
            told.popitem(last=False)
        return news

    def forget(self, erased: MemberErased) -> None:
        self._told.pop((erased.server, erased.user), None)

    async def _grade(self, server: int, done: asyncio.Event) -> None:
        await self._core.service(Grader).catch_up(server)
        done.set()


def _reached(books: Books, users: list[int]) -> dict[int, _Reached]:
    tx, found = books.tx, {}
    by_chips = BoardKey(books.server, str(books.season), CHIPS.key)
    for user, progress in badges.load_each(tx, books.server, set(users)).items():
        chips = standings.score_of(tx, by_chips, user)
        found[user] = _Reached(
            books.season,
            frozenset(key for key, each in progress.items() if each.earned_at),
            standings.rank(tx, by_chips, chips) if chips and not chips.unranked else 0,
        )
    return found


def _best_yet(books: Books, nets: Mapping[int, int]) -> list[int]:
    tx, server, season = books.tx, books.server, books.season
    return [
        user
        for user, net in nets.items()
        if 0 < net == standings.totals(tx, server, user, str(season)).biggest_win
        and history.beats_every_other_win(tx, server, user, season, net)
    ]


def _news(before: _Reached, now: _Reached, net: int, *, is_best: bool) -> list[Message]:
    earned = now.badges - before.badges
    news = [
        msg("New badge: {emoji:raw} {badge}", emoji=badge.emoji, badge=badge.name)
        for badge in BADGES
        if badge.key in earned
    ]
    if is_best:
        news.append(msg("🏆 Biggest win yet"))
    if before.season == now.season and net > 0 and 0 < now.rank < before.rank:
        news.append(msg("📈 Up to #{rank}", rank=now.rank))
    return news
