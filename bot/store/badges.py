"""Each member's badges, and how far they are toward the others."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.store.tx import Tx


class Progress(NamedTuple):
    progress: int = 0
    earned_at: int = 0


def load(tx: Tx, server: int, user: int) -> dict[str, Progress]:
    query = "SELECT badge, progress, earned_at FROM badges WHERE server = ? AND user = ?"
    return {badge: Progress(*rest) for badge, *rest in tx.execute(query, (server, user))}


def save(tx: Tx, server: int, user: int, changed: Mapping[str, Progress]) -> None:
    tx.executemany(
        """INSERT INTO badges (server, user, badge, progress, earned_at) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (server, user, badge)
           DO UPDATE SET progress = excluded.progress, earned_at = excluded.earned_at""",
        [(server, user, badge, *progress) for badge, progress in changed.items()],
    )
