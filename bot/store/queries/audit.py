"""Recomputing every balance from the ledger."""

from bot.chips import chips
from bot.store.tx import Tx

# An entry that is waiting to be erased already counts as anonymous (user 0).
_MOVED = """WITH entries AS NOT MATERIALIZED (
    SELECT server, bankroll, CASE WHEN id <= last_entry THEN 0 ELSE user END AS user,
           table_id, source, target, amount
    FROM ledger LEFT JOIN erasures USING (server, user)),
moved AS (
    SELECT server, bankroll, user, table_id, target AS account, amount FROM entries
    UNION ALL SELECT server, bankroll, user, table_id, source, -amount FROM entries)"""


def _compare(keys: str, kept: str, moved: str) -> str:
    """A query for the keys where the `kept` table and the `moved` part of the ledger disagree."""
    return f"""{_MOVED} SELECT {keys}, sum(kept), sum(due) FROM (
                   SELECT {keys}, balance AS kept, 0 AS due FROM {kept}
                   UNION ALL SELECT {keys}, 0, amount FROM moved WHERE {moved}) AS sides
               GROUP BY {keys} HAVING sum(kept) != sum(due)"""


_ENTRANTS = "FROM entrants WHERE entrants.server = tournaments.server AND tournament = number"
_POOL = f"added + buy_in * (SELECT count(*) {_ENTRANTS})"

_CHECKS = {
    "server {}, bankroll {}: the wallet of member {}": _compare(
        "server, bankroll, user", "wallets", "account = 'wallet'"
    ),
    "server {}, bankroll {}, table {}: the stake of member {}": _compare(
        "server, bankroll, table_id, user", "stakes", "account = 'stake'"
    ),
    "server {}, bankroll {}: the {} account": _compare(
        "server, bankroll, account", "accounts", "account NOT IN ('wallet', 'stake')"
    ),
    "server {}, bankroll {}: the {} account, which a whole gift leaves empty,": """
        SELECT server, bankroll, account, balance, 0 FROM accounts
        WHERE account = 'gifts' AND balance != 0""",
    # What is due comes from the list of entrants, so the ledger is not being compared with itself.
    "server {}, tournament {}: the pool": f"""
        SELECT server, number, sum(kept), sum(due) FROM (
            SELECT server, -table_id AS number, 0 AS due,
                   CASE WHEN target = 'pool' THEN amount ELSE -amount END AS kept
            FROM ledger WHERE 'pool' IN (source, target)
            UNION ALL SELECT server, number, {_POOL}, 0 FROM tournaments WHERE phase IN ('open', 'playing')
        ) AS pools GROUP BY server, number HAVING sum(kept) != sum(due)""",
    "server {}, tournament {}: the list of prizes": f"""
        SELECT server, number, listed, due FROM (
            SELECT server, number, (SELECT coalesce(sum(prize), 0) {_ENTRANTS}) AS listed,
                   CASE WHEN phase = 'over' THEN {_POOL} ELSE 0 END AS due FROM tournaments
        ) AS lists WHERE listed != due""",
    "server {}, tournament {}: the ledger's record of its prizes": """
        SELECT server, number, sum(kept), sum(due) FROM (
            SELECT server, -table_id AS number, amount AS kept, 0 AS due FROM ledger WHERE kind = 'prize'
            UNION ALL SELECT server, tournament, 0, prize FROM entrants
        ) AS prizes GROUP BY server, number HAVING sum(kept) != sum(due)""",
    "server {}, day {}: the ledger's record of the challenge's prize for member {}": """
        SELECT attempts.server, day, attempts.user, coalesce(amount, 0), paid
        FROM challenge_attempts AS attempts LEFT JOIN ledger
        ON ledger.server = attempts.server AND key = 'challenge:' || day || ':' || attempts.user
        WHERE coalesce(amount, 0) != paid""",
    "server {}, season {}, which is not the current one: the stake of member {}": """
        SELECT server, bankroll, user, balance, 0 FROM stakes LEFT JOIN servers USING (server)
        WHERE bankroll > 0 AND bankroll != coalesce(season, 1) AND balance != 0""",
    "server {}, season {}, which has not begun: the wallet of member {}": """
        SELECT server, bankroll, user, balance, 0 FROM wallets LEFT JOIN servers USING (server)
        WHERE bankroll > coalesce(season, 1) AND balance != 0""",
    "server {}, season {}: what came from a tournament's table": """
        SELECT ledger.server, ledger.bankroll, sum(amount), 0 FROM ledger JOIN tables ON tables.id = table_id
        WHERE table_id < 0 AND ledger.bankroll > 0 GROUP BY ledger.server, ledger.bankroll""",
}


def differences(tx: Tx) -> list[str]:
    """Each balance that disagrees with the ledger. Servers that are being erased are skipped."""
    half_erased = {server for (server,) in tx.execute("SELECT server FROM removals WHERE erasing = 1")}
    return [
        f"{place.format(*keys)} holds {chips(kept)}, and should hold {chips(due)}."
        for place, query in _CHECKS.items()
        for *keys, kept, due in tx.execute(query)
        if keys[0] not in half_erased
    ]


def counts(tx: Tx) -> tuple[int, int, int]:
    """Ledger entries, wallets and open stakes."""
    entries, wallets, stakes = (
        tx.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in ("ledger", "wallets", "stakes")
    )
    return entries, wallets, stakes
