"""Imported balances, staged beside the books until they are applied."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.store import ledger, scores
from bot.store.ledger import Account, Entry
from bot.store.tx import Tx


class Import(NamedTuple):
    id: int
    server: int
    admin: int  # 0 for wallets that are carried into a new season
    at: int
    size: int
    state: str  # staged, confirmed or dropped
    season: int  # in which the preview was made
    choices: str


def begin(tx: Tx, server: int, admin: int, at: int, size: int, season: int, choices: str) -> int:
    [(import_id,)] = tx.execute(
        """INSERT INTO imports (server, admin, at, size, state, season, choices)
           VALUES (?, ?, ?, ?, 'staged', ?, ?) RETURNING id""",
        (server, admin, at, size, season, choices),
    ).fetchall()
    return int(import_id)


def staged_ids(tx: Tx, server: int) -> list[int]:
    """Newest first."""
    rows = tx.execute(
        "SELECT id FROM imports WHERE server = ? AND state = 'staged' ORDER BY id DESC", (server,)
    )
    return [import_id for (import_id,) in rows]


def stage(tx: Tx, import_id: int, rows: Iterable[tuple[int, int, str]]) -> None:
    """Add rows of (user, balance, name)."""
    tx.executemany("INSERT INTO import_rows VALUES (?, ?, ?, ?)", [(import_id, *row) for row in rows])


def stage_wallets(tx: Tx, import_id: int, server: int, season: int) -> None:
    """A season's final balances. Members who deleted their data have no score, and start afresh."""
    tx.execute(
        """INSERT INTO import_rows SELECT ?1, user, score, '' FROM scores
           WHERE server = ?2 AND period = ?3 AND board = 'chips'""",
        (import_id, server, str(season)),
    )


def load(tx: Tx, server: int, import_id: int) -> Import | None:
    row = tx.execute("SELECT * FROM imports WHERE id = ? AND server = ?", (import_id, server)).fetchone()
    return Import(*row) if row else None


def set_state(tx: Tx, import_id: int, state: str) -> None:
    tx.execute("UPDATE imports SET state = ? WHERE id = ?", (state, import_id))


def end(tx: Tx, import_id: int) -> None:
    tx.execute("DELETE FROM imports WHERE id = ?", (import_id,))


def keep_file_part(tx: Tx, import_id: int, part: int, data: bytes) -> None:
    tx.execute("INSERT INTO import_files VALUES (?, ?, ?)", (import_id, part, data))


def file(tx: Tx, import_id: int) -> bytes:
    parts = tx.execute("SELECT data FROM import_files WHERE import = ? ORDER BY part", (import_id,))
    return b"".join(data for (data,) in parts)


def has_first_part(tx: Tx, import_id: int) -> bool:
    """A member's deletion takes that part at once, and the others later."""
    query = "SELECT 1 FROM import_files WHERE import = ? AND part = 0"
    return bool(tx.execute(query, (import_id,)).fetchall())


def has_file(tx: Tx, import_id: int) -> bool:
    return bool(tx.execute("SELECT 1 FROM import_files WHERE import = ? LIMIT 1", (import_id,)).fetchall())


def discard_file_part(tx: Tx, import_id: int) -> None:
    tx.execute(
        """DELETE FROM import_files
           WHERE import = :import AND part = (SELECT max(part) FROM import_files WHERE import = :import)""",
        {"import": import_id},
    )


def balance(tx: Tx, import_id: int, user: int) -> int | None:
    query = "SELECT balance FROM import_rows WHERE import = ? AND user = ?"
    row = tx.execute(query, (import_id, user)).fetchone()
    return row[0] if row else None


def next_users(tx: Tx, import_id: int, limit: int) -> tuple[int, int] | None:
    """The first and last user of the next rows."""
    first, last = tx.execute(
        """SELECT min(user), max(user)
           FROM (SELECT user FROM import_rows WHERE import = ? ORDER BY user LIMIT ?) AS next_rows""",
        (import_id, limit),
    ).fetchone()
    return None if first is None else (first, last)


_RAISE, _LOWER = (Account.TREASURY, Account.WALLET), (Account.WALLET, Account.TREASURY)
_ROWS = "import = :import AND import_rows.user BETWEEN :first AND :last"
_OPEN = (
    f"""INSERT INTO members (server, user, name) SELECT :server, user, name FROM import_rows WHERE {_ROWS}
        ON CONFLICT (server, user) DO UPDATE SET name = excluded.name WHERE members.name = ''""",
    # A new wallet is ranked even if it stays empty. That of a member who has deleted their data is not.
    f"""INSERT INTO unscored SELECT :server, user, CAST(:season AS TEXT) FROM import_rows WHERE {_ROWS}
        AND NOT EXISTS (SELECT 1 FROM wallets
                        WHERE server = :server AND user = import_rows.user AND bankroll = :season)
        ON CONFLICT DO NOTHING""",
    f"""INSERT INTO wallets SELECT :server, user, :season, 0 FROM import_rows WHERE {_ROWS}
        ON CONFLICT DO NOTHING""",
)
_CHANGES = f"""
    SELECT user, (SELECT admin FROM imports WHERE id = :import), import_rows.balance - (
        SELECT balance FROM wallets WHERE server = :server AND user = import_rows.user AND bankroll = :season)
    FROM import_rows WHERE {_ROWS} ORDER BY user"""


def apply(tx: Tx, server: int, season: int, import_id: int, users: tuple[int, int], at: int) -> None:
    """Set the wallets of a range of users, through the ledger, and take their rows off the stage."""
    values = {"server": server, "season": season, "import": import_id, "first": users[0], "last": users[1]}
    for statement in _OPEN:
        tx.execute(statement, values)
    for user, admin, change in tx.execute(_CHANGES, values).fetchall():
        if change:
            key, accounts = f"import:{import_id}:{user}", _RAISE if change > 0 else _LOWER
            ledger.post(
                tx, Entry(server, season, key, "import", at, user, 0, *accounts, abs(change), admin, "")
            )
    scores.catch_up(tx, server, users)
    discard(tx, import_id, users)


def discard(tx: Tx, import_id: int, users: tuple[int, int]) -> None:
    tx.execute("DELETE FROM import_rows WHERE import = ? AND user BETWEEN ? AND ?", (import_id, *users))
