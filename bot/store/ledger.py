"""The ledger and the balances that its triggers keep. Nothing else changes a balance."""

from enum import StrEnum
from typing import NamedTuple

from bot.store.connection import Tx


class Account(StrEnum):
    WALLET = "wallet"  # a member's, for one season
    STAKE = "stake"  # a member's, at one table
    HOUSE = "house"  # wins and loses against the players
    TREASURY = "treasury"  # hands out starting chips, dailies and grants
    GIFTS = "gifts"  # a gift passes through, so that each row concerns one member


class Entry(NamedTuple):
    server: int
    season: int
    key: str
    kind: str
    at: int
    user: int
    channel: int
    source: str
    target: str
    amount: int
    other: int
    note: str


_COLUMNS = ", ".join(Entry._fields)
_POST = f"INSERT INTO ledger ({_COLUMNS}) VALUES (?{',?' * 11}) ON CONFLICT (server, key) DO NOTHING"


def post(tx: Tx, entry: Entry) -> None:
    """Move the chips, unless this key has moved them already."""
    tx.execute(_POST, entry)


def is_posted(tx: Tx, server: int, key: str) -> bool:
    return bool(tx.execute("SELECT 1 FROM ledger WHERE server = ? AND key = ?", (server, key)).fetchall())


def open_wallet(tx: Tx, server: int, season: int, user: int) -> None:
    tx.execute("INSERT INTO wallets VALUES (?, ?, ?, 0)", (server, user, season))


def balance(tx: Tx, server: int, season: int, user: int) -> int | None:
    row = tx.execute(
        "SELECT balance FROM wallets WHERE server = ? AND user = ? AND season = ?", (server, user, season)
    ).fetchone()
    return row[0] if row else None


def wallets_of(tx: Tx, server: int, user: int) -> dict[int, int]:
    """The member's balance in each season."""
    return dict(
        tx.execute("SELECT season, balance FROM wallets WHERE server = ? AND user = ?", (server, user))
    )


def staked_by(tx: Tx, server: int, user: int) -> int:
    query = "SELECT coalesce(sum(balance), 0) FROM stakes WHERE server = ? AND user = ?"
    return int(tx.execute(query, (server, user)).fetchone()[0])


def stakes(tx: Tx, server: int | None = None) -> dict[int, dict[int, int]]:
    """The open stakes of a server, or of all of them, by channel and then by user."""
    found: dict[int, dict[int, int]] = {}
    query = "SELECT channel, user, balance FROM stakes WHERE ?1 IS NULL OR server = ?1"
    for channel, user, amount in tx.execute(query, (server,)):
        found.setdefault(channel, {})[user] = amount
    return found


def accounts(tx: Tx, server: int, season: int) -> dict[str, int]:
    query = "SELECT account, balance FROM accounts WHERE server = ? AND season = ?"
    return dict(tx.execute(query, (server, season)))


def wallet_entries(tx: Tx, server: int, user: int, offset: int, limit: int) -> list[Entry]:
    """What went in and out of the member's wallets, newest first."""
    rows = tx.execute(
        f"SELECT {_COLUMNS} FROM ledger WHERE server = ? AND user = ? AND 'wallet' IN (source, target) "
        "ORDER BY id DESC LIMIT ? OFFSET ?",
        (server, user, limit, offset),
    )
    return [Entry(*row) for row in rows]


def all_balances(tx: Tx, server: int, season: int) -> list[tuple[int, str, int, int]]:
    """(user, name, balance, staked), richest first. Members who deleted their data have no score."""
    return tx.execute(
        """SELECT user, name, score,
                  (SELECT coalesce(sum(balance), 0) FROM stakes WHERE server = ?1 AND user = scores.user)
           FROM scores JOIN members USING (server, user)
           WHERE server = ?1 AND period = ?2 AND board = 'chips' ORDER BY score DESC, user""",
        (server, str(season)),
    ).fetchall()
