"""Each server's season and settings, and the record of what its admins changed."""

from typing import NamedTuple

from bot.store.tx import CachedRead, Invalidating, Tx, upsert


class Server(NamedTuple):
    season: int = 1
    importing: int | None = None
    settings: str = "{}"
    season_ends_at: int = 0
    record_win: int = 0


class LoggedChange(NamedTuple):
    at: int
    admin: int
    what: str
    member: int
    reason: str
    details: str | None


_COLUMNS = ", ".join(Server._fields)
_LOAD = CachedRead("servers", f"SELECT {_COLUMNS} FROM servers WHERE server = ?")
_SAVE = upsert("servers", ("server",), Server._fields)
_CHANNEL_SETTINGS = CachedRead(
    "channels",
    "SELECT settings FROM channels WHERE server = ?1 AND channel IN (?2, ?3) ORDER BY channel = ?2",
)
_DELETE_CHANNEL = Invalidating("channels", "DELETE FROM channels WHERE server = ? AND channel = ?")


def load(tx: Tx, server: int) -> Server:
    row = tx.execute(_LOAD, (server,)).fetchone()
    return Server(*row) if row else Server()


def save(tx: Tx, server: int, row: Server) -> None:
    tx.execute(_SAVE, (server, *row))


def channel_settings(tx: Tx, server: int, channel: int, parent: int) -> tuple[str, ...]:
    """The parent's settings and then the channel's own, as far as they have any."""
    return tuple(settings for (settings,) in tx.execute(_CHANNEL_SETTINGS, (server, channel, parent)))


def channels_with_settings(tx: Tx, server: int) -> dict[int, tuple[int, str]]:
    """Each such channel's parent and settings."""
    rows = tx.execute("SELECT channel, parent, settings FROM channels WHERE server = ?", (server,))
    return {channel: (parent, settings) for channel, parent, settings in rows}


def save_channel(tx: Tx, server: int, channel: int, parent: int, settings: str) -> None:
    tx.execute(_DELETE_CHANNEL, (server, channel))
    if settings != "{}":
        tx.execute("INSERT INTO channels VALUES (?, ?, ?, ?)", (server, channel, parent, settings))


def record_change(tx: Tx, server: int, change: LoggedChange) -> None:
    tx.execute(
        "INSERT INTO changes (server, at, admin, what, member, reason, details) VALUES (?, ?, ?, ?, ?, ?, ?)",
        (server, *change),
    )


def changes(tx: Tx, server: int, offset: int, limit: int) -> list[LoggedChange]:
    rows = tx.execute(
        """SELECT at, admin, what, member, reason, details FROM changes WHERE server = ?
           ORDER BY id DESC LIMIT ? OFFSET ?""",
        (server, limit, offset),
    )
    return [LoggedChange(*row) for row in rows]
