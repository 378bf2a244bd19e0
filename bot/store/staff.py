"""The roles that a server has made staff, and the bans that end by themselves."""

from bot.store.connection import Tx


def roles(tx: Tx, server: int) -> dict[str, int]:
    """By duty."""
    return dict(tx.execute("SELECT duty, role FROM staff_roles WHERE server = ?", (server,)))


def set_role(tx: Tx, server: int, duty: str, role: int) -> None:
    """0 is no role."""
    tx.execute("DELETE FROM staff_roles WHERE server = ? AND duty = ?", (server, duty))
    if role:
        tx.execute("INSERT INTO staff_roles VALUES (?, ?, ?)", (server, duty, role))


def ban_ends_at(tx: Tx, server: int, user: int) -> int:
    """0 if the member has no ban that ends."""
    row = tx.execute("SELECT until FROM timed_bans WHERE server = ? AND user = ?", (server, user)).fetchone()
    return row[0] if row else 0


def set_ban_end(tx: Tx, server: int, user: int, until: int) -> None:
    tx.execute("DELETE FROM timed_bans WHERE server = ? AND user = ?", (server, user))
    if until:
        tx.execute("INSERT INTO timed_bans VALUES (?, ?, ?)", (server, user, until))
