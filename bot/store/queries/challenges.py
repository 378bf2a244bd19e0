"""Each day's challenge, and members' attempts at it."""

from collections import Counter
from typing import NamedTuple

from bot.store.tx import Tx, upsert


class SavedChallenge(NamedTuple):
    day: int
    puzzles: str
    streak: int = 0


class SavedAttempt(NamedTuple):
    user: int
    day: int
    moves: str = ""
    grid: str = ""
    streak: int = 0
    paid: int = 0
    shared: int = 0


_SAVE = upsert("challenges", ("server", "day"), SavedChallenge._fields[1:])
_SAVE_ATTEMPT = upsert("challenge_attempts", ("server", "user", "day"), SavedAttempt._fields[2:])


def load(tx: Tx, server: int, day: int) -> SavedChallenge | None:
    query = "SELECT day, puzzles, streak FROM challenges WHERE server = ? AND day = ?"
    row = tx.execute(query, (server, day)).fetchone()
    return SavedChallenge(*row) if row else None


def save(tx: Tx, server: int, challenge: SavedChallenge) -> None:
    tx.execute(_SAVE, (server, *challenge))


def load_attempt(tx: Tx, server: int, user: int, day: int) -> SavedAttempt | None:
    query = f"""SELECT {", ".join(SavedAttempt._fields)} FROM challenge_attempts
                WHERE server = ? AND user = ? AND day = ?"""
    row = tx.execute(query, (server, user, day)).fetchone()
    return SavedAttempt(*row) if row else None


def save_attempt(tx: Tx, server: int, attempt: SavedAttempt) -> None:
    tx.execute(_SAVE_ATTEMPT, (server, *attempt))


def has_finished_since(tx: Tx, server: int, user: int, day: int) -> bool:
    query = "SELECT 1 FROM challenge_attempts WHERE server = ? AND user = ? AND day >= ? AND streak > 0"
    return bool(tx.execute(query, (server, user, day)).fetchall())


def grids(tx: Tx, server: int, day: int) -> Counter[str]:
    """How many of the day's attempts have each grid."""
    query = "SELECT grid, count(*) FROM challenge_attempts WHERE server = ? AND day = ? GROUP BY grid"
    return Counter(dict(tx.execute(query, (server, day))))


def remove_some(tx: Tx, server: int, day: int, most: int) -> bool:
    """Remove the challenge and some of its attempts. True while there may be more."""
    tx.execute("DELETE FROM challenges WHERE server = ? AND day = ?", (server, day))
    statement = """DELETE FROM challenge_attempts WHERE server = ?1 AND day = ?2 AND user IN (
                       SELECT user FROM challenge_attempts WHERE server = ?1 AND day = ?2 LIMIT ?3)"""
    return tx.execute(statement, (server, day, most)).rowcount == most
