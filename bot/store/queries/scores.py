"""Storing the scores that leaderboards rank.

A click only notes that a member is `unscored` in a period. Before anybody looks at a board, `save` writes
their new scores, and counts in `bands` how many ranked scores share a sign, a length and three leading
digits. A rank is then a sum over the higher bands plus a count within one, which is quick in any server.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.store.queries.periods import STILL_RANKED
from bot.store.tx import Tx

# The reasons that add up to a score's `unranked`.
LEFT, BANNED, SITTING_OUT = 1, 2, 4

EVERYBODY = (0, 2**63 - 1)  # as a range of members


class Key(NamedTuple):
    user: int
    period: str
    board: str


class _Stored(NamedTuple):
    score: int
    unranked: int


_DUE = "due.server = ?1 AND due.user BETWEEN ?2 AND ?3"
_REASONS = f"""
    SELECT user, absent * {LEFT} + banned * {BANNED} FROM members
    WHERE server = ?1 AND user IN (SELECT user FROM unscored AS due WHERE {_DUE})"""
# SQLite takes a CROSS JOIN in the order given.
_OF_UNSCORED = f"""unscored AS due CROSS JOIN {{}} AS found WHERE {_DUE}
                  AND found.server = due.server AND found.user = due.user AND found.period = due.period"""
_STORED = f"SELECT due.user, due.period, board, score, unranked FROM {_OF_UNSCORED.format('scores')}"
_SITTING_OUT = f"SELECT due.user, due.period, board FROM {_OF_UNSCORED.format('sitting_out')}"

_MEMBER = "server = ?1 AND user = ?2"
_UNDER_WAY = f"(period = ?3 OR period IN {STILL_RANKED})"  # given the season


def note_change(tx: Tx, server: int, user: int, *periods: str) -> None:
    rows = ", ".join(f"(?1, ?2, ?{place})" for place in range(3, 3 + len(periods)))
    tx.execute(f"INSERT INTO unscored VALUES {rows} ON CONFLICT DO NOTHING", (server, user, *periods))


def next_unscored(tx: Tx, server: int, after: int, most_rows: int) -> tuple[int, int] | None:
    """The first and last of the next few members."""
    query = "SELECT user FROM unscored WHERE server = ? AND user > ? ORDER BY user LIMIT ?"
    rows = tx.execute(query, (server, after, most_rows)).fetchall()
    return (rows[0][0], rows[-1][0]) if rows else None


def has_more_unscored_than(tx: Tx, server: int, rows: int) -> bool:
    return bool(
        tx.execute("SELECT 1 FROM unscored WHERE server = ? LIMIT 1 OFFSET ?", (server, rows)).fetchall()
    )


def save(tx: Tx, server: int, users: tuple[int, int], scores: Mapping[Key, int]) -> None:
    """Store the new scores of this range of members, who are then no longer `unscored`."""
    queries = (_REASONS, _STORED, _SITTING_OUT)  # All are sent before any is read: one round trip.
    reasons, stored, sitting = (tx.execute(query, (server, *users)) for query in queries)
    unranked, before, sitting_out = dict(reasons), _by_key(stored), set(sitting)
    after = {}
    for key, score in scores.items():
        if (old := before.get(key)) is None:  # A round can settle after its member has left or been banned.
            after[key] = _Stored(score, unranked.get(key.user, 0) + SITTING_OUT * (key in sitting_out))
        elif old.score != score:
            after[key] = old._replace(score=score)
    _save(tx, server, before, after)
    tx.execute("DELETE FROM unscored WHERE server = ? AND user BETWEEN ? AND ?", (server, *users))


def add_points(tx: Tx, server: int, keys: Iterable[Key], points: int) -> None:
    """Add to scores on a board that has no `score` of its own. A new score is ranked."""
    query = f"""SELECT user, period, board, score, unranked FROM scores
                WHERE {_MEMBER} AND period = ?3 AND board = ?4"""
    found = {key: tx.execute(query, (server, *key)) for key in keys}
    before = _by_key(row for rows in found.values() for row in rows)
    old = {key: before.get(key, _Stored(0, 0)) for key in found}
    _save(tx, server, before, {key: each._replace(score=each.score + points) for key, each in old.items()})


def set_unranked(tx: Tx, server: int, user: int, season: int, reasons: int) -> None:
    """Set why the member is unranked in unfinished periods. `SITTING_OUT` is left as it is."""
    query = f"""SELECT user, period, board, score, unranked FROM scores
                WHERE {_MEMBER} AND {_UNDER_WAY} AND (unranked & {LEFT + BANNED}) != ?4"""
    before = _by_key(tx.execute(query, (server, user, str(season), reasons)))
    after = {key: _Stored(old.score, (old.unranked & SITTING_OUT) + reasons) for key, old in before.items()}
    _save(tx, server, before, after)


def disown(tx: Tx, server: int, user: int, season: int) -> None:
    """Anonymise the member's final standings, so that erasure does not change other ranks."""
    (lowest,) = tx.execute("SELECT min(user) FROM scores WHERE server = ?", (server,)).fetchone()
    tx.execute(
        f"UPDATE scores SET user = ?4 WHERE {_MEMBER} AND NOT {_UNDER_WAY} AND unranked = 0",
        (server, user, str(season), min(lowest or 0, 0) - 1),
    )


def _by_key(rows: Iterable[tuple[int, str, str, int, int]]) -> dict[Key, _Stored]:
    return {Key(*row[:3]): _Stored(*row[3:]) for row in rows}


def _band(score: int) -> int:
    digits = str(abs(score))
    return ((score > 0) - (score < 0)) * (len(digits) * 1000 + int(digits[:3]))


def _save(tx: Tx, server: int, before: dict[Key, _Stored], after: dict[Key, _Stored]) -> None:
    growth: Counter[tuple[str, str, int]] = Counter()
    for key, new in after.items():
        for stored, step in ((before.get(key), -1), (new, 1)):
            if stored and not stored.unranked:
                growth[key.period, key.board, _band(stored.score)] += step
    tx.executemany(
        """INSERT INTO scores (server, user, period, board, score, unranked, band)
           VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (server, user, period, board)
           DO UPDATE SET score = excluded.score, unranked = excluded.unranked, band = excluded.band""",
        [(server, *key, *new, _band(new.score)) for key, new in after.items()],
    )
    tx.executemany(
        """INSERT INTO bands (server, period, board, band, members) VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (server, period, board, band)
           DO UPDATE SET members = bands.members + excluded.members""",
        [(server, *band, members) for band, members in growth.items() if members],
    )
