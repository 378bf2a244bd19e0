"""Finished rounds, each member's part in them, and the coach's grades."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from bot.engine.round import Round
from bot.place import Player
from bot.store.queries.erasures import LAST_ROUND, free_a_play_number
from bot.store.tx import Tx


class Play(NamedTuple):
    """One member's part in one round."""

    server: int
    user: int
    season: int  # or, below zero, a tournament's bankroll
    number: int
    box: int
    net: int
    balance: int
    mistakes: int | None
    cost: int | None  # of the mistakes
    timeout_cost: int
    shoe: int
    round_number: int
    at: int
    round: Round
    play_off: int = 0  # its number among the hands of a tournament's play-off
    gain: int = 0  # by how much its moves beat the chart's. Only `Grader.review` knows.


class Ungraded(NamedTuple):
    server: int
    user: int
    season: int
    number: int
    box: int
    shoe: int
    at: int
    record: bytes  # for `decode_round`


decode_round = msgspec.json.Decoder(Round).decode
_PLAYS = f"""SELECT plays.server, user, season, plays.number, box, net, balance, mistakes, cost, timeout_cost,
                   shoe, rounds.number, at, record
            FROM plays JOIN rounds ON rounds.id = round
            WHERE plays.server = ?1 AND user = ?2 AND round > {LAST_ROUND}"""


_TOURNAMENT_HAND = """SELECT hands.server, user, -tournament, hands.number, box, net, stack, NULL, NULL, 0,
                             shoe, rounds.number, at, record, plan
                      FROM tournament_hands AS hands JOIN rounds ON rounds.id = round
                      JOIN tournaments AS t ON t.server = hands.server AND t.number = tournament
                      WHERE hands.server = ? AND user = ? AND tournament = ? AND hands.number = ?"""

# Asking for a new round's id would be a round trip to PostgreSQL.
_NEWEST_ROUND = "(SELECT max(id) FROM rounds WHERE shoe = ?4)"
_ADD_PLAY = f"""
    INSERT INTO plays (server, user, season, number, round, box, net, balance, result)
    VALUES (?1, ?2, ?3,
            coalesce(?9, (SELECT coalesce(max(number), 0) + 1 FROM plays
                          WHERE server = ?1 AND user = ?2 AND season = ?3)),
            {_NEWEST_ROUND}, ?5, ?6, ?7,
            (SELECT net FROM totals WHERE server = ?1 AND user = ?2 AND period = ?8))"""


def _plays(tx: Tx, clause: str, *values: int) -> list[Play]:
    rows = tx.execute(f"{_PLAYS} {clause}", values)
    return [Play._make((*row[:-1], decode_round(row[-1]), 0, 0)) for row in rows]


def _tournament_hand(tx: Tx, server: int, user: int, tournament: int, number: int) -> Play | None:
    if not (row := tx.execute(_TOURNAMENT_HAND, (server, user, tournament, number)).fetchone()):
        return None
    *columns, record, plan = row
    hand = Play._make((*columns, decode_round(record), 0, 0))
    return hand._replace(play_off=max(hand.round_number - msgspec.json.decode(plan)["hands"], 0))


def add_round(tx: Tx, server: int, shoe: int, number: int, at: int, round_: Round) -> None:
    row = (server, shoe, number, at, msgspec.json.encode(round_))
    tx.execute("INSERT INTO rounds (server, shoe, number, at, record) VALUES (?, ?, ?, ?, ?)", row)


def add_play(
    tx: Tx, server: int, user: int, season: int, shoe: int, box: int, net: int, balance: int
) -> None:
    """In the shoe's newest round, which must be in the member's totals already."""
    freed = free_a_play_number(tx, server, user, season)
    tx.execute(_ADD_PLAY, (server, user, season, shoe, box, net, balance, str(season), freed))


def add_tournament_hand(
    tx: Tx, server: int, user: int, tournament: int, shoe: int, box: int, net: int, stack: int
) -> None:
    """In the shoe's newest round."""
    tx.execute(
        f"""INSERT INTO tournament_hands (server, user, tournament, number, round, box, net, stack)
            VALUES (?1, ?2, ?3, (SELECT coalesce(max(number), 0) + 1 FROM tournament_hands
                                 WHERE server = ?1 AND user = ?2 AND tournament = ?3),
                    {_NEWEST_ROUND}, ?5, ?6, ?7)""",
        (server, user, tournament, shoe, box, net, stack),
    )


def newest_of_any_bankroll(tx: Tx, server: int, user: int, offset: int, limit: int) -> list[Play]:
    keys = tx.execute(
        f"""SELECT season, number FROM (
                SELECT * FROM (SELECT season, number, round FROM plays
                               WHERE server = ?1 AND user = ?2 AND round > {LAST_ROUND}
                               ORDER BY season DESC, number DESC LIMIT ?3 + ?4) AS seasons
                UNION ALL
                SELECT * FROM (SELECT -tournament, number, round FROM tournament_hands
                               WHERE server = ?1 AND user = ?2 ORDER BY round DESC LIMIT ?3 + ?4) AS hands
            ) AS newest ORDER BY round DESC LIMIT ?3 OFFSET ?4""",
        (server, user, limit, offset),
    ).fetchall()
    return [found for key in keys if (found := play(tx, server, user, *key))]


def newest_plays(tx: Tx, server: int, user: int, offset: int, limit: int) -> list[Play]:
    clause = "ORDER BY season DESC, plays.number DESC LIMIT ?3 OFFSET ?4"
    return _plays(tx, clause, server, user, limit, offset)


def play(tx: Tx, server: int, user: int, season: int, number: int) -> Play | None:
    if season < 0:
        return _tournament_hand(tx, server, user, -season, number)
    clause = "AND season = ?3 AND plays.number = ?4"
    return next(iter(_plays(tx, clause, server, user, season, number)), None)


def players_of(tx: Tx, played: Play) -> dict[int, Player]:
    """Who was in that round, by box, except members who have deleted their data."""
    if played.season < 0:
        query = """SELECT box, hands.user, name FROM entrants
                   JOIN tournament_hands AS hands ON hands.server = ?1 AND hands.user = entrants.user
                   JOIN members ON members.server = ?1 AND members.user = hands.user
                   WHERE entrants.server = ?1 AND entrants.tournament = ?3 AND round = (
                       SELECT round FROM tournament_hands
                       WHERE server = ?1 AND user = ?2 AND tournament = ?3 AND number = ?4)"""
    else:
        query = """SELECT box, user, name FROM plays
                   JOIN members USING (server, user) LEFT JOIN erasures USING (server, user)
                   WHERE round > coalesce(last_round, 0) AND round = (
                       SELECT round FROM plays
                       WHERE server = ?1 AND user = ?2 AND season = ?3 AND number = ?4)"""
    rows = tx.execute(query, (played.server, played.user, abs(played.season), played.number))
    return {box: Player(user, name) for box, user, name in rows}


def count_tournament_hands(tx: Tx, server: int, user: int) -> int:
    query = "SELECT count(*) FROM tournament_hands WHERE server = ? AND user = ?"
    return int(tx.execute(query, (server, user)).fetchone()[0])


def costliest_plays(tx: Tx, server: int, user: int, season: int, offset: int, limit: int) -> list[Play]:
    clause = """AND season = ?3 AND cost + timeout_cost > 0
                ORDER BY cost + timeout_cost DESC, plays.number DESC LIMIT ?4 OFFSET ?5"""
    return _plays(tx, clause, server, user, season, limit, offset)


def beats_every_other_win(tx: Tx, server: int, user: int, season: int, net: int) -> bool:
    """False for a first win. It can read the whole season, so ask only about the season's biggest."""
    plays = f"SELECT 1 FROM plays WHERE server = ?1 AND user = ?2 AND season = ?3 AND round > {LAST_ROUND}"
    query = f"""SELECT NOT EXISTS ({plays} AND net >= ?4 LIMIT 1 OFFSET 1)
                AND EXISTS ({plays} AND net > 0 AND net < ?4)"""
    return bool(tx.execute(query, (server, user, season, net)).fetchone()[0])


def results_after(
    tx: Tx, server: int, user: int, season: int, numbers: Sequence[int]
) -> list[tuple[int, int]]:
    """(number, the season's result by then) for those of the member's rounds."""
    listed = ", ".join(f"?{place}" for place in range(4, 5 + len(numbers)))
    return tx.execute(
        f"""SELECT number, result FROM plays WHERE server = ?1 AND user = ?2 AND season = ?3
            AND round > {LAST_ROUND} AND number IN ({listed}) ORDER BY number""",
        (server, user, season, 0, *numbers),  # SQL has no empty list.
    ).fetchall()


def rounds_of_shoe(tx: Tx, shoe: int) -> list[tuple[int, Round]]:
    rows = tx.execute("SELECT number, record FROM rounds WHERE shoe = ? ORDER BY id", (shoe,))
    return [(number, decode_round(record)) for number, record in rows]


def ungraded(tx: Tx, server: int, limit: int) -> list[Ungraded]:
    rows = tx.execute(
        """SELECT plays.server, user, season, plays.number, box, shoe, at, record
           FROM plays JOIN rounds ON rounds.id = round
           WHERE plays.server = ? AND mistakes IS NULL ORDER BY round LIMIT ?""",
        (server, limit),
    )
    return [Ungraded(*row) for row in rows]


def save_grades(tx: Tx, graded: Iterable[tuple[Ungraded, int, int, int]]) -> list[bool]:
    """Given each play with its mistakes, their cost and that of its timeouts.

    False for a play that is graded already, or that its member has deleted.
    """
    save = """UPDATE plays SET mistakes = ?6, cost = ?7, timeout_cost = ?8
              WHERE server = ?1 AND user = ?2 AND season = ?3 AND number = ?4
              AND mistakes IS NULL AND (SELECT shoe FROM rounds WHERE id = round) = ?5"""
    rows = [(*play[:4], play.shoe, *grade) for play, *grade in graded]
    # All are sent before any result is read, which makes one round trip.
    sent = [tx.execute(f"{save} AND round > {LAST_ROUND}", row) for row in rows]
    visible = [each.rowcount > 0 for each in sent]
    # A play that is waiting to be erased must not come up for grading again.
    tx.executemany(save, [row for row, saved in zip(rows, visible, strict=True) if not saved])
    return visible
