"""Imported balances, staged beside the books until they are applied."""

from typing import NamedTuple

from bot.store.connection import Tx


class Import(NamedTuple):
    id: int
    server: int
    admin: int
    at: int
    size: int
    state: str  # staged, confirmed or dropped


def begin(tx: Tx, server: int, admin: int, at: int, size: int) -> int:
    row = (server, admin, at, size)
    return tx.execute("INSERT INTO imports VALUES (NULL, ?, ?, ?, ?, 'staged')", row).lastrowid or 0


def stage(tx: Tx, import_id: int, rows_json: str) -> None:
    """Add rows, given as a JSON array of [user, balance, name]."""
    tx.execute(
        """INSERT INTO import_rows SELECT ?, json_extract(value, '$[0]'), json_extract(value, '$[1]'),
           json_extract(value, '$[2]') FROM json_each(?)""",
        (import_id, rows_json),
    )


def load(tx: Tx, server: int, import_id: int) -> Import | None:
    row = tx.execute("SELECT * FROM imports WHERE id = ? AND server = ?", (import_id, server)).fetchone()
    return Import(*row) if row else None


def set_state(tx: Tx, import_id: int, state: str) -> None:
    tx.execute("UPDATE imports SET state = ? WHERE id = ?", (state, import_id))


def end(tx: Tx, import_id: int) -> None:
    tx.execute("DELETE FROM imports WHERE id = ?", (import_id,))


def replaced_wallets(tx: Tx, server: int, season: int, import_id: int) -> tuple[int, int]:
    """How many of the import's members have a wallet already, and what those hold."""
    count, held = tx.execute(
        """SELECT count(*), coalesce(sum(wallets.balance), 0) FROM import_rows JOIN wallets USING (user)
           WHERE import = ? AND server = ? AND bankroll = ?""",
        (import_id, server, season),
    ).fetchone()
    return count, held


def balance(tx: Tx, import_id: int, user: int) -> int | None:
    query = "SELECT balance FROM import_rows WHERE import = ? AND user = ?"
    row = tx.execute(query, (import_id, user)).fetchone()
    return row[0] if row else None


def next_users(tx: Tx, import_id: int, limit: int) -> tuple[int, int] | None:
    """The first and last user of the next rows."""
    first, last = tx.execute(
        """SELECT min(user), max(user)
           FROM (SELECT user FROM import_rows WHERE import = ? ORDER BY user LIMIT ?)""",
        (import_id, limit),
    ).fetchone()
    return None if first is None else (first, last)


_ROWS = "import = :import AND import_rows.user BETWEEN :first AND :last"
_APPLY = (
    f"""INSERT INTO members (server, user, name) SELECT :server, user, name FROM import_rows WHERE {_ROWS}
        ON CONFLICT DO UPDATE SET name = excluded.name WHERE name = ''""",
    f"""INSERT INTO wallets SELECT :server, user, :season, 0 FROM import_rows WHERE {_ROWS}
        ON CONFLICT DO NOTHING""",
    f"""INSERT INTO ledger
            (server, bankroll, key, kind, at, user, table_id, source, target, amount, other, note)
        SELECT :server, :season, 'import:' || :import || ':' || user, 'import', :at, user, 0,
               iif(change > 0, 'treasury', 'wallet'), iif(change > 0, 'wallet', 'treasury'), abs(change),
               (SELECT admin FROM imports WHERE id = :import), ''
        FROM (SELECT user, import_rows.balance - wallets.balance AS change
              FROM import_rows CROSS JOIN wallets USING (user)
              WHERE {_ROWS} AND server = :server AND bankroll = :season)
        WHERE change != 0""",
)


def apply(tx: Tx, server: int, season: int, import_id: int, users: tuple[int, int], at: int) -> None:
    """Set the wallets of a range of users, through the ledger, and take their rows off the stage."""
    values = {"server": server, "season": season, "import": import_id, "at": at}
    for statement in _APPLY:
        tx.execute(statement, values | {"first": users[0], "last": users[1]})
    discard(tx, import_id, users)


def discard(tx: Tx, import_id: int, users: tuple[int, int]) -> None:
    tx.execute("DELETE FROM import_rows WHERE import = ? AND user BETWEEN ? AND ?", (import_id, *users))
