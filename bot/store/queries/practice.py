"""Members' records in each topic of `/practice`."""

from typing import NamedTuple

from bot.store.tx import Tx, upsert


class TopicRecord(NamedTuple):
    best: int = 0  # the score of the best finished set
    streak: int = 0
    answers: int = 0
    latest_set: str = ""


_SAVE = upsert("practice", ("server", "user", "topic"), TopicRecord._fields)


def load(tx: Tx, server: int, user: int) -> dict[str, TopicRecord]:
    query = f"SELECT topic, {', '.join(TopicRecord._fields)} FROM practice WHERE server = ? AND user = ?"
    return {topic: TopicRecord(*record) for topic, *record in tx.execute(query, (server, user))}


def save(tx: Tx, server: int, user: int, topic: str, record: TopicRecord) -> None:
    tx.execute(_SAVE, (server, user, topic, *record))
