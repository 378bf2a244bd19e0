"""Running totals and ranks. The first migration explains `scores` and `bands`."""

from typing import NamedTuple

from bot.store.connection import Tx

# A season, and the month and the week within it.
Periods = tuple[str, str, str]


class Totals(NamedTuple):
    rounds: int = 0
    wins: int = 0
    pushes: int = 0
    losses: int = 0
    blackjacks: int = 0
    wagered: int = 0
    net: int = 0
    biggest_win: int = 0
    streak: int = 0
    best_streak: int = 0
    worst_streak: int = 0
    decisions: int = 0
    mistakes: int = 0
    cost: int = 0
    worth: float = 0


class Tally(NamedTuple):
    """What one round adds to a member's totals."""

    wins: int
    pushes: int
    losses: int
    blackjacks: int
    wagered: int
    net: int


class BoardKey(NamedTuple):
    server: int
    period: str
    board: str


class Score(NamedTuple):
    user: int
    name: str
    score: int
    band: int


_BOARD = "server = ?1 AND period = ?2 AND board = ?3"
_SCORES = f"""SELECT user, (SELECT name FROM members WHERE server = ?1 AND user = scores.user), score, band
              FROM scores WHERE {_BOARD}"""
_BEST_FIRST = "ORDER BY band DESC, score DESC, user"

_FIRST_ROUND = "1, ?6, ?7, ?8, ?9, ?10, ?11, max(?11, 0), sign(?11), ?11 > 0, ?11 < 0, 0, 0, 0, 0"
# A round that nets nothing leaves a streak as it is.
_STREAK = "CASE sign(?11) WHEN 1 THEN max(streak, 0) + 1 WHEN -1 THEN min(streak, 0) - 1 ELSE streak END"
_ADD_ROUND = f"""
    INSERT INTO totals
    VALUES (?1, ?2, ?3, {_FIRST_ROUND}), (?1, ?2, ?4, {_FIRST_ROUND}), (?1, ?2, ?5, {_FIRST_ROUND})
    ON CONFLICT DO UPDATE SET
        rounds = rounds + 1, wins = wins + ?6, pushes = pushes + ?7, losses = losses + ?8,
        blackjacks = blackjacks + ?9, wagered = wagered + ?10, net = net + ?11,
        biggest_win = max(biggest_win, ?11), streak = {_STREAK},
        best_streak = max(best_streak, {_STREAK}), worst_streak = max(worst_streak, -({_STREAK}))"""


def add_round(tx: Tx, server: int, user: int, periods: Periods, tally: Tally) -> None:
    tx.execute(_ADD_ROUND, (server, user, *periods, *tally))


def add_grades(
    tx: Tx,
    server: int,
    user: int,
    periods: Periods,
    *,
    decisions: int,
    mistakes: int,
    cost: int,
    worth: float,
) -> None:
    tx.execute(
        """UPDATE totals SET decisions = decisions + ?, mistakes = mistakes + ?, cost = cost + ?,
           worth = worth + ? WHERE server = ? AND user = ? AND period IN (?, ?, ?)""",
        (decisions, mistakes, cost, worth, server, user, *periods),
    )


def score_skill(tx: Tx, server: int, user: int, periods: Periods, fewest_decisions: int) -> None:
    """Rank the member's accuracy, in hundredths of a percent, wherever they have decided enough."""
    tx.execute(
        """INSERT INTO scores (server, user, period, board, score)
           SELECT server, user, period, 'skill', 10000 * (decisions - mistakes) / decisions FROM totals
           WHERE server = ? AND user = ? AND period IN (?, ?, ?) AND decisions >= ?
           ON CONFLICT DO UPDATE SET score = excluded.score WHERE score != excluded.score""",
        (server, user, *periods, fewest_decisions),
    )


def totals(tx: Tx, server: int, user: int, period: str) -> Totals:
    query = f"SELECT {', '.join(Totals._fields)} FROM totals WHERE server = ? AND user = ? AND period = ?"
    row = tx.execute(query, (server, user, period)).fetchone()
    return Totals(*row) if row else Totals()


def server_totals(tx: Tx, server: int, period: str) -> tuple[int, int, int]:
    """(players, rounds played by them, wagered). It reads a row for each member, so it can be long."""
    players, rounds, wagered = tx.execute(
        "SELECT count(*), total(rounds), total(wagered) FROM totals WHERE server = ? AND period = ?",
        (server, period),
    ).fetchone()
    return players, int(rounds), int(wagered)


def size(tx: Tx, board: BoardKey) -> int:
    return int(tx.execute(f"SELECT total(members) FROM bands WHERE {_BOARD}", board).fetchone()[0])


def page(tx: Tx, board: BoardKey, offset: int, limit: int) -> list[Score]:
    """Skip whole bands to get near `offset`, and rows only within the last of them."""
    bands = tx.execute(
        f"SELECT band, members FROM bands WHERE {_BOARD} AND members ORDER BY band DESC", board
    )
    for band, members in bands:
        if offset < members:
            bands.close()
            query = f"{_SCORES} AND absent = 0 AND band <= ?4 {_BEST_FIRST} LIMIT ?5 OFFSET ?6"
            return [Score(*row) for row in tx.execute(query, (*board, band, limit, offset))]
        offset -= members
    return []


def absentees(tx: Tx, board: BoardKey, highest: Score | None, lowest: Score | None, limit: int) -> list[int]:
    """Members who left, and would be between these scores if they came back."""
    top, bottom = highest.band if highest else 2**31, lowest.band if lowest else -(2**31)
    query = f"""SELECT user FROM scores WHERE {_BOARD} AND absent = 1 AND band BETWEEN ?4 AND ?5
                {_BEST_FIRST} LIMIT ?6"""
    return [row[0] for row in tx.execute(query, (*board, bottom, top, limit))]


def score_of(tx: Tx, board: BoardKey, user: int) -> Score | None:
    row = tx.execute(f"{_SCORES} AND user = ?4", (*board, user)).fetchone()
    return Score(*row) if row else None


def rank(tx: Tx, board: BoardKey, score: Score) -> int:
    """One more than the number of higher scores, so ties share a rank."""
    query = f"""SELECT 1 + (SELECT total(members) FROM bands WHERE {_BOARD} AND band > ?4)
                + (SELECT count(*) FROM scores WHERE {_BOARD} AND absent = 0 AND band = ?4 AND score > ?5)"""
    return int(tx.execute(query, (*board, score.band, score.score)).fetchone()[0])
