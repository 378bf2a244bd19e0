"""Imported balances, staged until they are applied."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from bot.store.queries import ledger
from bot.store.queries.ledger import Account, Entry
from bot.store.tx import Invalidating, Tx


class Method(StrEnum):
    WALLETS = "wallets"  # The file's amounts become the wallets, and bets on tables come on top.
    TOTALS = "totals"  # An export's amounts count bets, so bets that are on tables now are part of them.
    EDITS = "edits"  # Edited rows move the present wallets.


class Import(NamedTuple):
    id: int
    server: int
    admin: int  # 0 for wallets that are carried into a new season
    at: int
    size: int
    state: str  # staged, confirmed or dropped
    season: int  # in which the preview was made
    choices: str
    method: str


class StagedRow(NamedTuple):
    user: int
    balance: int
    name: str
    # The rest are for an edited row of the server's own export.
    code: str | None = None
    edited_from: int | None = None  # the row's amount as exported, or as last imported
    edited_to: int | None = None
    wallet: int | None = None  # at the preview, if `balance` is to follow it until the confirmation


class ExportedMember(NamedTuple):
    is_deleted: bool
    edited_to: int | None  # by the last import of their row of that export


_STAGED_COLUMNS = ", ".join(StagedRow._fields)


def begin(
    tx: Tx,
    server: int,
    admin: int,
    at: int,
    size: int,
    season: int,
    choices: str,
    method: Method = Method.WALLETS,
) -> int:
    [(import_id,)] = tx.execute(
        """INSERT INTO imports (server, admin, at, size, state, season, choices, method)
           VALUES (?, ?, ?, ?, 'staged', ?, ?, ?) RETURNING id""",
        (server, admin, at, size, season, choices, str(method)),
    ).fetchall()
    return int(import_id)


def staged_ids(tx: Tx, server: int) -> list[int]:
    """Newest first."""
    rows = tx.execute(
        "SELECT id FROM imports WHERE server = ? AND state = 'staged' ORDER BY id DESC", (server,)
    )
    return [import_id for (import_id,) in rows]


def stage(tx: Tx, import_id: int, rows: Iterable[StagedRow]) -> None:
    statement = f"INSERT INTO import_rows (import, {_STAGED_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    tx.executemany(statement, [(import_id, *row) for row in rows])


def stage_wallets(tx: Tx, import_id: int, server: int, season: int) -> None:
    """A season's final balances. Members who deleted their data have no score, and start afresh."""
    tx.execute(
        """INSERT INTO import_rows (import, user, balance, name) SELECT ?1, user, score, '' FROM scores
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
    """Erasing a member deletes that part at once, and the others later."""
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


def count_rows(tx: Tx, import_id: int) -> int:
    return int(tx.execute("SELECT count(*) FROM import_rows WHERE import = ?", (import_id,)).fetchone()[0])


def set_balance(tx: Tx, import_id: int, user: int, amount: int) -> None:
    tx.execute("UPDATE import_rows SET balance = ? WHERE import = ? AND user = ?", (amount, import_id, user))


def exported_member(tx: Tx, server: int, user: int, code: str) -> ExportedMember | None:
    """None if the server has never had the member. Whoever was exported has a score, until a deletion."""
    row = tx.execute(
        """SELECT name = '' AND NOT EXISTS (SELECT 1 FROM scores WHERE server = ?1 AND user = ?2)
                            AND NOT EXISTS (SELECT 1 FROM unscored WHERE server = ?1 AND user = ?2),
                  (SELECT edited_to FROM imported_edits WHERE server = ?1 AND user = ?2 AND code = ?3)
           FROM members WHERE server = ?1 AND user = ?2""",
        (server, user, code),
    ).fetchone()
    return ExportedMember(bool(row[0]), row[1]) if row else None


def has_outdated_edits(tx: Tx, server: int, import_id: int) -> bool:
    """Whether another import has applied an edit of the same exported row since this one was staged."""
    query = """SELECT 1 FROM import_rows AS staged WHERE import = ?2 AND edited_from != (
                   SELECT edited_to FROM imported_edits
                   WHERE server = ?1 AND user = staged.user AND code = staged.code) LIMIT 1"""
    return bool(tx.execute(query, (server, import_id)).fetchall())


def moved_wallets(
    tx: Tx, server: int, season: int, import_id: int, starting_chips: int
) -> list[tuple[StagedRow, int]]:
    """The edits whose wallets have changed since the preview, each with that change."""
    rows = tx.execute(
        f"""SELECT * FROM (
                SELECT {_STAGED_COLUMNS}, coalesce((
                    SELECT balance FROM wallets WHERE server = ?1 AND user = staged.user AND bankroll = ?2
                ), ?4) - wallet AS moved FROM import_rows AS staged WHERE import = ?3
            ) AS edits WHERE moved != 0""",
        (server, season, import_id, starting_chips),
    )
    return [(StagedRow(*row), moved) for *row, moved in rows]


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
_ADD_MEMBERS = f"""
    INSERT INTO members (server, user, name) SELECT :server, user, name FROM import_rows WHERE {_ROWS}
    ON CONFLICT (server, user) DO UPDATE SET name = excluded.name WHERE members.name = ''"""
_OPEN = (
    Invalidating("members", _ADD_MEMBERS),
    # A new wallet is ranked even if it stays empty. That of a member who has deleted their data is not.
    f"""INSERT INTO unscored SELECT :server, user, CAST(:season AS TEXT) FROM import_rows WHERE {_ROWS}
        AND NOT EXISTS (SELECT 1 FROM wallets
                        WHERE server = :server AND user = import_rows.user AND bankroll = :season)
        ON CONFLICT DO NOTHING""",
    f"""INSERT INTO wallets SELECT :server, user, :season, 0 FROM import_rows WHERE {_ROWS}
        ON CONFLICT DO NOTHING""",
)
_RECORD_EDITS = f"""
    INSERT INTO imported_edits SELECT :server, user, code, edited_to FROM import_rows
    WHERE {_ROWS} AND code IS NOT NULL
    ON CONFLICT (server, user, code) DO UPDATE SET edited_to = excluded.edited_to"""
_CHANGES = f"""
    SELECT user, (SELECT admin FROM imports WHERE id = :import), import_rows.balance - (
        SELECT balance FROM wallets WHERE server = :server AND user = import_rows.user AND bankroll = :season)
    FROM import_rows WHERE {_ROWS} ORDER BY user"""


def apply(tx: Tx, server: int, season: int, import_id: int, users: tuple[int, int], at: int) -> None:
    """Set the wallets of a range of users, through the ledger, and delete their staged rows."""
    values = {"server": server, "season": season, "import": import_id, "first": users[0], "last": users[1]}
    for statement in (*_OPEN, _RECORD_EDITS):
        tx.execute(statement, values)
    for user, admin, change in tx.execute(_CHANGES, values).fetchall():
        if change:
            key, accounts = f"import:{import_id}:{user}", _RAISE if change > 0 else _LOWER
            ledger.post(
                tx, Entry(server, season, key, "import", at, user, 0, *accounts, abs(change), admin, "")
            )
    discard(tx, import_id, users)


def discard(tx: Tx, import_id: int, users: tuple[int, int]) -> None:
    tx.execute("DELETE FROM import_rows WHERE import = ? AND user BETWEEN ? AND ?", (import_id, *users))
