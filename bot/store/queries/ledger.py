"""The ledger, and the balances that follow from it. Only an entry changes a balance."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from bot.store.queries import scores
from bot.store.queries.erasures import LAST_ENTRY
from bot.store.tx import Tx


class Account(StrEnum):
    WALLET = "wallet"  # a member's, in one bankroll
    STAKE = "stake"  # a member's, at one table
    HOUSE = "house"  # wins and loses against the players
    TREASURY = "treasury"  # hands out starting chips, dailies and grants
    GIFTS = "gifts"  # a gift passes through, so that each row concerns one member
    POOL = "pool"  # the buy-ins and added prizes of tournaments that have not ended


class Entry(NamedTuple):
    server: int
    bankroll: int
    key: str
    kind: str
    at: int
    user: int
    table_id: int
    source: str
    target: str
    amount: int
    other: int
    note: str


class Stake(NamedTuple):
    server: int
    bankroll: int
    table_id: int
    user: int
    balance: int


SHOP_KINDS = ("shop", "shop refund")  # Their `other` is the role.
ENTRIES_A_PAGE = 200

_COLUMNS = ", ".join(Entry._fields)
_POST = f"INSERT INTO ledger ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_STAKES = f"SELECT {', '.join(Stake._fields)} FROM stakes"

_MEMBERS = (Account.WALLET, Account.STAKE)
# A round's totals note its players anyway. A deletion also empties the wallets of finished seasons, whose
# scores must stay.
_NOT_NOTED = ("settle", "payout", "erase")
_OWN = "server = ?1 AND user = ?2 AND bankroll = ?3"
_CHANGE_WALLET = f"UPDATE wallets SET balance = balance + ?4 WHERE {_OWN}"
_ADD_TO_STAKE = """
    INSERT INTO stakes (server, user, bankroll, table_id, balance) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT (server, user, bankroll, table_id)
    DO UPDATE SET balance = stakes.balance + excluded.balance"""
_TAKE_FROM_STAKE = f"UPDATE stakes SET balance = balance - ?5 WHERE {_OWN} AND table_id = ?4"
_DROP_EMPTY_STAKE = f"DELETE FROM stakes WHERE {_OWN} AND table_id = ?4 AND balance = 0"
_CHANGE_ACCOUNT = """
    INSERT INTO accounts (server, bankroll, account, balance) VALUES (?, ?, ?, ?)
    ON CONFLICT (server, bankroll, account) DO UPDATE SET balance = accounts.balance + excluded.balance"""
_HELD = f"""SELECT (SELECT balance FROM wallets WHERE {_OWN}),
                   (SELECT coalesce(sum(balance), 0) FROM stakes WHERE {_OWN})"""


def post(tx: Tx, entry: Entry) -> None:
    """Move the chips. A key that has been used is a bug, and fails the whole action."""
    tx.execute(_POST, entry)
    server, bankroll, user = entry.server, entry.bankroll, entry.user
    for account, change in ((entry.source, -entry.amount), (entry.target, entry.amount)):
        if account == Account.WALLET:
            tx.change_one(_CHANGE_WALLET, (server, user, bankroll, change))
        elif account != Account.STAKE:
            tx.execute(_CHANGE_ACCOUNT, (server, bankroll, account, change))
        elif change > 0:
            tx.execute(_ADD_TO_STAKE, (server, user, bankroll, entry.table_id, change))
        else:
            tx.change_one(_TAKE_FROM_STAKE, (server, user, bankroll, entry.table_id, -change))
            tx.execute(_DROP_EMPTY_STAKE, (server, user, bankroll, entry.table_id))
    # The chips board ranks the wallet and the stakes together.
    changes_total = (entry.source in _MEMBERS) != (entry.target in _MEMBERS)
    if bankroll > 0 and changes_total and entry.kind not in _NOT_NOTED:
        scores.note_change(tx, server, user, str(bankroll))


def is_posted(tx: Tx, server: int, key: str) -> bool:
    return bool(tx.execute("SELECT 1 FROM ledger WHERE server = ? AND key = ?", (server, key)).fetchall())


def open_wallet(tx: Tx, server: int, bankroll: int, user: int) -> None:
    tx.execute("INSERT INTO wallets VALUES (?, ?, ?, 0)", (server, user, bankroll))
    if bankroll > 0:
        scores.note_change(tx, server, user, str(bankroll))


def close_wallets(tx: Tx, server: int, bankroll: int, users: Iterable[int]) -> None:
    """Only those that are empty."""
    statement = "DELETE FROM wallets WHERE server = ? AND user = ? AND bankroll = ? AND balance = 0"
    tx.executemany(statement, [(server, user, bankroll) for user in users])


def held(tx: Tx, server: int, bankroll: int, user: int) -> tuple[int | None, int]:
    """The member's wallet, or None if they have none, and what they have staked."""
    wallet, staked = tx.execute(_HELD, (server, user, bankroll)).fetchone()
    return wallet, staked


def has_wallets(tx: Tx, server: int, bankroll: int) -> bool:
    query = "SELECT 1 FROM wallets WHERE server = ? AND bankroll = ? LIMIT 1"
    return tx.execute(query, (server, bankroll)).fetchone() is not None


def wallets_of(tx: Tx, server: int, user: int) -> dict[int, int]:
    """The member's balance in each bankroll."""
    query = "SELECT bankroll, balance FROM wallets WHERE server = ? AND user = ?"
    return dict(tx.execute(query, (server, user)))


def has_stakes(tx: Tx, server: int, user: int) -> bool:
    """In any bankroll."""
    return bool(tx.execute("SELECT 1 FROM stakes WHERE server = ? AND user = ?", (server, user)).fetchall())


def stakes(tx: Tx, server: int, bankroll: int) -> list[Stake]:
    rows = tx.execute(f"{_STAKES} WHERE server = ? AND bankroll = ?", (server, bankroll))
    return [Stake(*row) for row in rows]


def every_stake(tx: Tx) -> list[Stake]:
    return [Stake(*row) for row in tx.execute(_STAKES)]


def accounts(tx: Tx, server: int, bankroll: int) -> dict[str, int]:
    query = "SELECT account, balance FROM accounts WHERE server = ? AND bankroll = ?"
    return dict(tx.execute(query, (server, bankroll)))


def spent_in_the_shop(tx: Tx, server: int, bankroll: int) -> int:
    """Less refunds. The tests of `other` pick an index that leaves out every bet."""
    query = """SELECT coalesce(sum(CASE WHEN source = 'wallet' THEN amount ELSE -amount END), 0) FROM ledger
               WHERE server = ? AND other > 0 AND other != 0 AND bankroll = ? AND kind IN (?, ?, 'felt')"""
    return int(tx.execute(query, (server, bankroll, *SHOP_KINDS)).fetchone()[0])


def newest_entries(tx: Tx, server: int, user: int) -> Iterator[tuple[Entry, int]]:
    """The member's entries of every season, newest first, with their channels. They are read as needed."""
    query = f"""SELECT id, {_COLUMNS}, coalesce((SELECT channel FROM tables WHERE tables.id = table_id), 0)
                FROM ledger WHERE server = ?1 AND user = ?2 AND id > {LAST_ENTRY} AND id < ?3 AND bankroll > 0
                ORDER BY id DESC LIMIT {ENTRIES_A_PAGE}"""
    before = 2**63 - 1
    while page := tx.execute(query, (server, user, before)).fetchall():
        yield from ((Entry(*entry), channel) for _, *entry, channel in page)
        before = page[-1][0]


def count_balances(tx: Tx, server: int, season: int) -> int:
    """How many rows `all_balances` has."""
    query = "SELECT count(*) FROM scores WHERE server = ? AND period = ? AND board = 'chips'"
    return int(tx.execute(query, (server, str(season))).fetchone()[0])


def all_balances(tx: Tx, server: int, season: int) -> Iterator[tuple[int, str, int, int]]:
    """(user, name, balance, staked), richest first. Members who deleted their data have no score."""
    rows = tx.execute(
        """SELECT user, name, balance,
                  (SELECT coalesce(sum(balance), 0) FROM stakes
                   WHERE server = ?1 AND user = scores.user AND bankroll = ?3)
           FROM scores JOIN members USING (server, user) JOIN wallets USING (server, user)
           WHERE server = ?1 AND period = ?2 AND board = 'chips' AND bankroll = ?3
           ORDER BY score DESC, user""",
        (server, str(season), season),
    )
    return iter(rows)
