"""Each member's badges, and how far they are toward the others."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.store.tx import Tx, upsert


class Progress(NamedTuple):
    progress: int = 0
    earned_at: int = 0


def load(tx: Tx, server: int, user: int) -> dict[str, Progress]:
    return load_each(tx, server, {user})[user]


def load_each(tx: Tx, server: int, users: set[int]) -> dict[int, dict[str, Progress]]:
    """By member, in one round trip."""
    query = f"""SELECT user, badge, progress, earned_at FROM badges
                WHERE server = ? AND user IN ({", ".join("?" * (len(users) + 1))})"""
    found: dict[int, dict[str, Progress]] = {user: {} for user in users}
    for user, badge, *rest in tx.execute(query, (server, -1, *users)):  # SQL has no empty list.
        found[user][badge] = Progress(*rest)
    return found


def save(tx: Tx, server: int, user: int, changed: Mapping[str, Progress]) -> None:
    statement = upsert("badges", ("server", "user", "badge"), Progress._fields)
    tx.executemany(statement, [(server, user, badge, *progress) for badge, progress in changed.items()])
