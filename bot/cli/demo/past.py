"""The few days of play that the demo opens with, so that its leaderboard and statistics are not empty.

Every round goes through the real dealer and books, on a clock that is set back. The shoes' secrets and the
players' choices come from one seed, so the shuffles can be verified and each demo has the same figures.
"""

from collections.abc import Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from bot.bank.books import DAY_SECONDS, Books
from bot.bank.economy import claim_daily
from bot.coach.advice import basic_values
from bot.core import build_core
from bot.dealer import betting, dealing, lifecycle, playing
from bot.dealer.kinds import Shared
from bot.dealer.step import Step, TableRef
from bot.engine.shoe import SECRET_BYTES
from bot.place import Place, Player
from bot.store.database import Database

SEED = 8
DAYS_AGO = (7, 3, 2, 1, 0)  # So last week has a podium, whatever day it is.
ROUNDS_A_DAY = 16
ROUND_SECONDS = 40
TEMPTING = 0.15  # A wrong move tempts a player if it costs less than this share of the bet.


class Style(NamedTuple):
    bets: tuple[int, ...]
    slips: float  # This is how often the player gives in to a tempting move.


STYLES = (Style((25, 50, 50, 100), 0.15), Style((25,), 0.05), Style((20, 50, 150), 0.3), Style((10, 40), 0.5))


class _Seeded(Shared):
    def __init__(self, day: int) -> None:
        self._random = Random(f"{SEED} {day}")

    def new_shoe_secret(self, books: Books, ref: TableRef) -> bytes:
        return self._random.randbytes(SECRET_BYTES)


async def play_past_days(database: Database, place: Place, players: Sequence[Player], now: float) -> None:
    past = _Past(database, place, players)
    try:
        for days_ago in DAYS_AGO:
            past.now = now - days_ago * DAY_SECONDS - (ROUNDS_A_DAY + 1) * ROUND_SECONDS
            if days_ago:  # Today's daily is left for the visitor.
                await past.claim_dailies()
            # These tables are not the channel's own, whose shoes must stay unknown.
            await past.sit_down(TableRef(days_ago + 1, place, _Seeded(days_ago)))
    finally:
        await past.dealer.stop()


class _Past:
    def __init__(self, database: Database, place: Place, players: Sequence[Player]) -> None:
        self.now = 0.0
        core = build_core(database, lambda: self.now)
        self._bank, self.dealer = core.bank, core.dealer
        self._server = place.server
        self._styles = dict(zip(players, STYLES, strict=True))
        self._random = Random(SEED)
        self._bet_ids = count(1)

    async def claim_dailies(self) -> None:
        for player in self._styles:
            await self._bank.write(self._server, claim_daily, player)

    async def sit_down(self, table: TableRef) -> None:
        for _ in range(ROUNDS_A_DAY):
            await self.dealer.act(table, self._play_round)
            self.now += ROUND_SECONDS
        await self.dealer.act(table, lifecycle.close)

    def _play_round(self, step: Step) -> None:
        """A whole round is one step, and so one commit, which keeps the start quick on a slow disk."""
        table, last_round = step.table, step.table.number
        for player, style in self._styles.items():
            betting.bet(step, player, str(self._random.choice(style.bets)), next(self._bet_ids))
        if table.number == last_round:
            dealing.deal(step)
        while table.playing:
            seat = table.waited_for[0]
            question = playing.question(step, seat.user)
            values = basic_values(question.rules, question.position)
            move, *others = values
            tempting = [other for other in others if values[move] - values[other] < TEMPTING]
            if tempting and self._random.random() < self._styles[Player(seat.user, seat.name)].slips:
                move = tempting[0]
            playing.move(step, seat.user, move, playing.Seen(table.number, table.turn))
