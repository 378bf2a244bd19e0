"""Erasing a member's ledger entries and plays, which can be millions of rows, a few at a time.

`begin` records the member's last entry and round. From that commit on, queries hide their rows up to
those ids, and the audit counts them as anonymous. Anything that they do afterwards has a higher id.
"""

from bot.store.tx import CachedRead, Invalidating, Tx

# For a query whose ?1 is the server and ?2 the member: `AND id > {LAST_ENTRY}`, `AND round > {LAST_ROUND}`.
LAST_ENTRY = "coalesce((SELECT last_entry FROM erasures WHERE server = ?1 AND user = ?2), 0)"
LAST_ROUND = "coalesce((SELECT last_round FROM erasures WHERE server = ?1 AND user = ?2), 0)"

# A step holds up the writer for a few milliseconds.
ENTRIES_A_STEP = 200
PLAYS_A_STEP = 2000
FILE_PARTS_A_STEP = 4

# These are the member's own last ids. Another server's could be erased, and then be given out again.
_BEGIN = f"""
    INSERT INTO erasures (server, user, last_entry, last_round) VALUES (?1, ?2,
        coalesce((SELECT max(id) FROM (
            SELECT max(id) AS id FROM ledger WHERE server = ?1 AND user = ?2
            UNION ALL SELECT max(id) FROM ledger WHERE server = ?1 AND other = ?2 AND other != 0
        ) AS newest), 0),
        coalesce((SELECT round FROM plays WHERE server = ?1 AND user = ?2 AND round > {LAST_ROUND}
                  ORDER BY season DESC, number DESC LIMIT 1), {LAST_ROUND}))
    ON CONFLICT (server, user)
    DO UPDATE SET last_entry = excluded.last_entry, last_round = excluded.last_round"""
_IS_ERASING = CachedRead("erasures", "SELECT 1 FROM erasures WHERE server = ? AND user = ?")

_UNLINK_OTHERS = f"""
    UPDATE ledger SET other = 0 WHERE id IN (
        SELECT id FROM ledger
        WHERE server = ?1 AND other = ?2 AND other != 0 AND id <= {LAST_ENTRY} LIMIT ?3)"""
_DELETE_PLAYS = f"""
    DELETE FROM plays WHERE (server, user, season, number) IN (
        SELECT server, user, season, number FROM plays
        WHERE server = ?1 AND user = ?2 AND round <= {LAST_ROUND} LIMIT ?3)"""
# The entries are anonymised and not deleted, because other accounts' balances depend on them.
_UNLINK_ENTRIES = f"""
    UPDATE ledger SET user = 0, other = 0, note = '', key = 'erased:' || id WHERE id IN (
        SELECT id FROM ledger WHERE server = ?1 AND user = ?2 AND id <= {LAST_ENTRY} LIMIT ?3)"""
_DELETE_FILE_PARTS = """
    DELETE FROM import_files WHERE (import, part) IN (
        SELECT import, part FROM import_files WHERE import IN (
            SELECT id FROM imports WHERE server = ?1
            AND NOT EXISTS (SELECT 1 FROM import_files WHERE import = imports.id AND part = 0)) LIMIT ?3)"""


def begin(tx: Tx, server: int, user: int) -> None:
    """The member's wallets must be empty, so that the anonymised entries add up to zero."""
    tx.execute(Invalidating("erasures", _BEGIN), (server, user))


def step(tx: Tx, server: int, user: int) -> bool:
    """Erase some more. True while there may be more to erase."""
    for statement, most in (
        (_DELETE_FILE_PARTS, FILE_PARTS_A_STEP),
        (_UNLINK_OTHERS, ENTRIES_A_STEP),
        (_DELETE_PLAYS, PLAYS_A_STEP),
        (_UNLINK_ENTRIES, ENTRIES_A_STEP),
    ):
        if tx.execute(statement, (server, user, most)).rowcount == most:
            return True
    tx.execute(Invalidating("erasures", "DELETE FROM erasures WHERE server = ? AND user = ?"), (server, user))
    return False


def free_a_play_number(tx: Tx, server: int, user: int, season: int) -> int | None:
    """The number for a new play, if the season has plays that are waiting to be erased.

    A member who starts afresh counts from 1, below those, so the lowest of them is erased to make room.
    """
    if not tx.execute(_IS_ERASING, (server, user)).fetchall():
        return None
    own = "server = ?1 AND user = ?2 AND season = ?3"
    freed = tx.execute(
        f"""DELETE FROM plays WHERE {own}
            AND number = (SELECT min(number) FROM plays WHERE {own} AND round <= {LAST_ROUND})
            RETURNING number""",
        (server, user, season),
    ).fetchall()
    if not freed:
        return None
    query = f"SELECT coalesce(max(number), 0) + 1 FROM plays WHERE {own} AND number < ?4"
    return int(tx.execute(query, (server, user, season, freed[0][0])).fetchone()[0])
