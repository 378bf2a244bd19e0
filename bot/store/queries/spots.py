"""What each member knows of each spot, such as `hard 16 v 10`, from the table and from `/practice`."""

from typing import NamedTuple

from bot.store.tx import Tx, upsert

RIGHT_ANSWERS_OWED = 3  # after a miss


class SpotRecord(NamedTuple):
    weight: int = 0  # the right answers that are still owed
    due: int = 0  # how many questions the member will have answered in all when it comes back
    learnt: str = ""  # the answer that was last given rightly, since other rules can have another


_SAVE = upsert("weak_spots", ("server", "user", "spot"), SpotRecord._fields)


def load(tx: Tx, server: int, user: int) -> dict[str, SpotRecord]:
    query = "SELECT spot, weight, due, learnt FROM weak_spots WHERE server = ? AND user = ?"
    return {spot: SpotRecord(*record) for spot, *record in tx.execute(query, (server, user))}


def save(tx: Tx, server: int, user: int, spot: str, record: SpotRecord) -> None:
    tx.execute(_SAVE, (server, user, spot, *record))


def mark_missed(tx: Tx, server: int, user: int, spot: str) -> None:
    """A mistake at the table, which is due at once."""
    save(tx, server, user, spot, SpotRecord(RIGHT_ANSWERS_OWED))
