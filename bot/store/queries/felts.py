"""The felts that members have bought."""

from bot.store.tx import CachedRead, Invalidating, Tx

_OWNED = CachedRead("felts", "SELECT felt, in_use FROM felts WHERE server = ? AND user = ? ORDER BY felt")
_ADD = Invalidating("felts", "INSERT INTO felts (server, user, felt, in_use) VALUES (?, ?, ?, 0)")
_USE = Invalidating(
    "felts", "UPDATE felts SET in_use = CASE WHEN felt = ?3 THEN 1 ELSE 0 END WHERE server = ?1 AND user = ?2"
)


def owned(tx: Tx, server: int, user: int) -> dict[str, bool]:
    """Whether each is in use."""
    return {felt: bool(in_use) for felt, in_use in tx.execute(_OWNED, (server, user))}


def in_use(tx: Tx, server: int, user: int) -> str:
    """Empty for the house's own felt."""
    return next((felt for felt, is_used in owned(tx, server, user).items() if is_used), "")


def add(tx: Tx, server: int, user: int, felt: str) -> None:
    tx.execute(_ADD, (server, user, felt))


def use(tx: Tx, server: int, user: int, felt: str) -> None:
    tx.execute(_USE, (server, user, felt))
