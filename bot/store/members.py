"""What is kept about a member: their name, timers and standing; and all of it, to download or delete."""

from typing import Any, NamedTuple

from bot.store.connection import Tx


class Member(NamedTuple):
    user: int
    name: str = ""
    absent: int = 0
    banned: int = 0
    break_until: int = 0
    daily_day: int = 0
    daily_streak: int = 0
    bailout_at: int = 0
    gave_at: int = 0
    gift_day: int = 0
    sent: int = 0
    received: int = 0


_COLUMNS = ", ".join(Member._fields)
_LOAD = f"SELECT {_COLUMNS} FROM members WHERE server = ? AND user = ?"
_SAVE = f"INSERT OR REPLACE INTO members (server, {_COLUMNS}) VALUES (?{',?' * len(Member._fields)})"


def load(tx: Tx, server: int, user: int) -> Member:
    row = tx.execute(_LOAD, (server, user)).fetchone()
    return Member(*row) if row else Member(user)


def save(tx: Tx, server: int, member: Member) -> None:
    tx.execute(_SAVE, (server, *member))


def set_absent(tx: Tx, server: int, user: int, absent: bool) -> None:
    """Take the member off the leaderboards, or put them back."""
    tx.execute("UPDATE members SET absent = ?3 WHERE server = ?1 AND user = ?2", (server, user, absent))
    query = "UPDATE scores SET absent = ?3 WHERE server = ?1 AND user = ?2 AND absent != ?3"
    tx.execute(query, (server, user, absent))


_PERSONAL = {
    "member": "SELECT * FROM members WHERE server = ?1 AND user = ?2",
    "wallets": "SELECT bankroll AS season, balance FROM wallets WHERE server = ?1 AND user = ?2",
    "stakes": "SELECT table_id, balance FROM stakes WHERE server = ?1 AND user = ?2",
    "totals": "SELECT * FROM totals WHERE server = ?1 AND user = ?2",
    "weak_spots": "SELECT spot, weight FROM weak_spots WHERE server = ?1 AND user = ?2",
    "admin_changes": "SELECT * FROM changes WHERE server = ?1 AND ?2 IN (member, admin)",
    "ledger": """SELECT at, bankroll AS season, kind, source, target, amount, table_id, other, note
                 FROM ledger WHERE server = ?1 AND user = ?2 ORDER BY id""",
    "rounds": """SELECT at, season, box + 1 AS seat, net, balance, mistakes, cost, record
                 FROM plays JOIN rounds ON rounds.id = round
                 WHERE plays.server = ?1 AND user = ?2 ORDER BY season, plays.number""",
}


def everything(tx: Tx, server: int, user: int) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for name, query in _PERSONAL.items():
        rows = tx.execute(query, (server, user))
        columns = [column[0] for column in rows.description]
        found[name] = [dict(zip(columns, row, strict=True)) for row in rows]
    return found


_ERASE = (
    # The rows stay, as nobody's, because the other side of each is still on the books.
    "UPDATE ledger SET user = 0, other = 0, note = '', key = 'erased:' || id WHERE server = ?1 AND user = ?2",
    "UPDATE ledger SET other = 0 WHERE server = ?1 AND other = ?2 AND other != 0",
    # Only a ban that is in force keeps its reason.
    """UPDATE changes SET member = 0, reason = '' WHERE server = ?1 AND member = ?2
       AND id IS NOT (SELECT max(id) FROM changes JOIN members USING (server)
                      WHERE server = ?1 AND member = ?2 AND user = ?2 AND banned AND what = 'ban')""",
    # The empty wallet of this season stays, or it would open again with the starting chips.
    """DELETE FROM wallets WHERE server = ?1 AND user = ?2
       AND bankroll < (SELECT season FROM servers WHERE server = ?1)""",
    "DELETE FROM import_rows WHERE import IN (SELECT id FROM imports WHERE server = ?1) AND user = ?2",
    # An upload that a preview keeps may name the member anywhere, so all of it goes.
    "DELETE FROM import_files WHERE import IN (SELECT id FROM imports WHERE server = ?1) AND ?2 > 0",
    "DELETE FROM plays WHERE server = ?1 AND user = ?2",
    "DELETE FROM totals WHERE server = ?1 AND user = ?2",
    "DELETE FROM scores WHERE server = ?1 AND user = ?2",
    "DELETE FROM weak_spots WHERE server = ?1 AND user = ?2",
    "UPDATE members SET name = '', daily_streak = 0 WHERE server = ?1 AND user = ?2",
)


def erase(tx: Tx, server: int, user: int) -> None:
    """Remove all but the timers, the ban and the break. The member's wallets must be empty."""
    for statement in _ERASE:
        tx.execute(statement, (server, user))
