"""The challenge's calls to the coach. Each imports it in the worker, which keeps NumPy out of the bot."""

import secrets

from bot.engine.rules import Rules
from bot.engine.shoe import SECRET_BYTES
from bot.features import Core
from bot.features.challenge import attempts
from bot.features.challenge.attempts import Attempt
from bot.features.challenge.puzzle import Line, Puzzle
from bot.place import Player, Requester
from bot.text.messages import Message


def new_seed() -> bytes:
    """It is never saved, and has nothing to do with the server or the day."""
    return secrets.token_bytes(SECRET_BYTES)


async def begin_today(core: Core, server: int, player: Player, seed: bytes = b"") -> Attempt:
    """The day's first player has the puzzles made. If two arrive at once, both get the set saved first."""
    puzzles = None
    while (attempt := await core.bank.write(server, attempts.begin, player, puzzles)) is None:
        rules = await core.bank.read(server, lambda books: books.terms.rules)
        requester = Requester(server, player.id)
        puzzles = await core.workers.slow.run_for(requester, _generate, rules, seed or new_seed())
    return attempt


async def reasons(core: Core, requester: Requester, decisions: list[tuple[Puzzle, Line]]) -> list[Message]:
    return await core.workers.quick.run_for(requester, _explain, decisions)


def _generate(rules: Rules, seed: bytes) -> list[Puzzle]:
    from bot.features.challenge.generator import generate

    return generate(rules, seed)


def _explain(decisions: list[tuple[Puzzle, Line]]) -> list[Message]:
    from bot.features.challenge.generator import explain

    return [explain(puzzle, line) for puzzle, line in decisions]
