"""The challenges that the demo opens with: yesterday's, and today's, which is left for the first player."""

from collections.abc import Sequence
from random import Random

from bot.bank.books import DAY_SECONDS, Books
from bot.core import build_core
from bot.features.challenge import attempts, coaching
from bot.features.challenge.attempts import Attempt
from bot.place import Player
from bot.store.database import Database

SEED = 3
SLIPS = (0.2, 0.1, 0.35, 0.0)  # how often each player takes the second-best move


async def play_challenges(database: Database, server: int, players: Sequence[Player], now: float) -> None:
    random, moment = Random(SEED), now
    core = build_core(database, lambda: moment)
    try:
        for days_ago in (1, 0):
            moment = now - days_ago * DAY_SECONDS
            for player, slips in zip(players, SLIPS, strict=True):
                if days_ago or player != players[0]:
                    attempt = await coaching.begin_today(core, server, player, random.randbytes(8))
                    await core.bank.write(server, _play_out, player, attempt, slips, random)
    finally:
        core.workers.close()


def _play_out(books: Books, player: Player, attempt: Attempt, slips: float, random: Random) -> None:
    while not attempt.is_finished:
        hand, turn = len(attempt.over), len(attempt.line)
        best, second, *_ = attempt.puzzles[hand].choices(attempt.line)
        attempt = attempts.play(
            books, player, attempt.day, hand, turn, second if random.random() < slips else best
        )
