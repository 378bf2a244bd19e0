"""The roles that the dealer has given, or has yet to give or take."""

from typing import Literal, NamedTuple

from bot.store.connection import Tx


class Award(NamedTuple):
    user: int
    role: int
    purpose: str
    admin: int = 0
    given: int = 0
    until: int = 0
    step: Literal["give", "take", ""] = ""
    due_at: int = 0


_COLUMNS = ", ".join(Award._fields)
_IN_SERVER = f"SELECT {_COLUMNS} FROM awards WHERE server = ?"
_ONE = "user = ? AND role = ? AND purpose = ?"


def load(tx: Tx, server: int, user: int, role: int, purpose: str) -> Award | None:
    row = tx.execute(f"{_IN_SERVER} AND {_ONE}", (server, user, role, purpose)).fetchone()
    return Award(*row) if row else None


def save(tx: Tx, server: int, award: Award) -> None:
    remove(tx, server, award)
    tx.execute(f"INSERT INTO awards (server, {_COLUMNS}) VALUES (?{', ?' * len(award)})", (server, *award))


def remove(tx: Tx, server: int, award: Award) -> None:
    key = (server, award.user, award.role, award.purpose)
    tx.execute(f"DELETE FROM awards WHERE server = ? AND {_ONE}", key)


def of_member(tx: Tx, server: int, user: int) -> list[Award]:
    return [Award(*row) for row in tx.execute(f"{_IN_SERVER} AND user = ?", (server, user))]


def for_purpose(tx: Tx, server: int, purpose: str) -> list[Award]:
    return [Award(*row) for row in tx.execute(f"{_IN_SERVER} AND purpose = ?", (server, purpose))]


def next_change(tx: Tx, server: int) -> Award | None:
    query = f"{_IN_SERVER} AND step != '' ORDER BY due_at, step DESC LIMIT 1"
    row = tx.execute(query, (server,)).fetchone()
    return Award(*row) if row else None


def is_handed_out(tx: Tx, server: int, role: int) -> bool:
    """Whether the role is on sale, or somebody has it from the dealer."""
    query = """SELECT 1 FROM listings WHERE server = ?1 AND role = ?2
               UNION ALL SELECT 1 FROM awards WHERE server = ?1 AND role = ?2 LIMIT 1"""
    return tx.execute(query, (server, role)).fetchone() is not None
