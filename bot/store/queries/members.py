"""Each member's name, timers and ban."""

from typing import NamedTuple

from bot.store.tx import CachedRead, Tx, upsert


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
    daily_at: int = 0
    daily_until: int = 0
    banned_until: int = 0
    quiet: int = 0
    ban_rank: int = 0  # 1 if an admin placed the ban, and 0 if staff did


_COLUMNS = ", ".join(Member._fields)
_LOAD = CachedRead("members", f"SELECT {_COLUMNS} FROM members WHERE server = ? AND user = ?")
_SAVE = upsert("members", ("server", "user"), Member._fields[1:])


def load(tx: Tx, server: int, user: int) -> Member:
    row = tx.execute(_LOAD, (server, user)).fetchone()
    return Member(*row) if row else Member(user)


def save(tx: Tx, server: int, member: Member) -> None:
    tx.execute(_SAVE, (server, *member))
