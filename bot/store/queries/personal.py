"""Every table, with what it holds about a server and about a member.

Downloads and erasures are driven by this list alone. test_every_table.py fails until a new
table, or a new column of members, has its place here. In each query ?1 is the server and ?2 the member.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bot.store.queries.erasures import LAST_ENTRY, LAST_ROUND
from bot.store.tx import Invalidating, Tx

Record = dict[str, Any]

ROWS_A_STEP = 200  # when erasing a server; a step holds up the writer for a few milliseconds
ROWS_A_PAGE = 500  # of a download


class Pages(NamedTuple):
    """How a download that can be long is read.

    Its query begins with the columns of its order. ?3 is the newest id to include, ?4 the length of a
    page, and from ?5 on come those columns in the row before the page.
    """

    newest_id: str
    order_columns: int


class TableData(NamedTuple):
    table: str
    key: str  # the primary key, by which a few rows at a time are picked out
    of_server: str = "server = ?1"
    member_columns: tuple[str, ...] = ()  # those that hold a member's id
    section: str = ""  # its name in a member's download
    download: str = ""
    pages: Pages | None = None
    erase: tuple[str, ...] = ()  # run at once when a member is erased
    in_steps: bool = False  # A member has too many rows for that, so erasures.py erases them.
    stays: str = ""  # what is left of an erased member, and why; docs/privacy.md must say so too


_OWN = "server = ?1 AND user = ?2"
_OF_IMPORTS = "import IN (SELECT id FROM imports WHERE server = ?1)"
# Rounds are found through their shoes, so the two are erased together, a few shoes at a time.
_FIRST_SHOES = "(SELECT id FROM shoes WHERE server = ?1 ORDER BY id LIMIT 20)"


def _own(
    table: str, key: str, section: str, columns: str, erase: tuple[str, ...] | None = None, stays: str = ""
) -> TableData:
    """A table whose rows each belong to the member in `user`. Unless `erase` is given, they are deleted."""
    download = f"SELECT {columns} FROM {table} WHERE {_OWN}"
    erase = (f"DELETE FROM {table} WHERE {_OWN}",) if erase is None else erase
    return TableData(
        table, key, member_columns=("user",), section=section, download=download, erase=erase, stays=stays
    )


# A server is erased in this order, so a table comes before any through which its rows are found.
TABLES = (
    TableData("owed", "server, kind, details", of_server="server = ?1 AND kind != 'erase server'"),
    TableData(
        "tables",
        "id",
        member_columns=("owner",),
        section="solo_tables",
        download="SELECT id AS table_id, channel FROM tables WHERE server = ?1 AND owner = ?2",
        # A table's state names only who is seated, and `TableAdmin` removes the member from it.
        # A practice table is not in memory for that, and has no use without its owner.
        erase=(
            "DELETE FROM tables WHERE server = ?1 AND owner = ?2 AND kind = 'practice'",
            "UPDATE tables SET owner = 0 WHERE server = ?1 AND owner = ?2",
        ),
    ),
    _own(
        "members",
        "server, user",
        "member",
        "*",
        erase=(f"UPDATE members SET name = '', daily_streak = 0 WHERE {_OWN}",),
        stays="The timers, the ban, the break and the wish for quiet, so that deleting resets none of them.",
    ),
    _own(
        "wallets",
        "server, user, bankroll",
        "wallets",
        "bankroll AS season, balance",
        erase=(
            f"""DELETE FROM wallets WHERE {_OWN}
                AND bankroll < coalesce((SELECT season FROM servers WHERE server = ?1), 1)""",
        ),
        stays="This season's empty wallet, or it would open again with the starting chips.",
    ),
    _own(
        "stakes",
        "server, user, bankroll, table_id",
        "stakes",
        "table_id, balance",
        erase=(),
        stays="Nothing: a member with a stake cannot be erased until it is settled.",
    ),
    _own("totals", "server, user, period", "totals", "*"),
    _own(
        "scores",
        "server, user, period, board",
        "scores",
        "period, board, score",
        erase=(
            f"""UPDATE bands SET members = members - 1 WHERE (server, period, board, band) IN (
                    SELECT server, period, board, band FROM scores WHERE {_OWN} AND unranked = 0)""",
            f"DELETE FROM scores WHERE {_OWN}",
        ),
    ),
    _own("unscored", "server, user, period", "periods_to_be_scored", "period"),
    _own(
        "sitting_out",
        "server, user, period, board",
        "sitting_out",
        "period, board",
        erase=(),
        stays="Until they end, the boards on which deleting would have wiped out a loss or a mistake, "
        "a challenge that was begun, and the tournaments that were being played "
        "or that staff removed the member from.",
    ),
    TableData("bands", "server, period, board, band"),
    TableData("periods", "server, period"),
    _own(
        "honours",
        "server, period, board, place",
        "honours",
        "period, board, rank, score",
        erase=(f"UPDATE honours SET user = 0 WHERE {_OWN}",),
    ),
    _own("badges", "server, user, badge", "badges", "badge, progress, earned_at"),
    _own(
        "announcements",
        "server, key",
        "announcements",
        "at, kind, details",
        erase=(f"UPDATE announcements SET user = 0, done = 1 WHERE {_OWN}",),
    ),
    TableData(
        "entrants",
        "server, tournament, ticket",
        member_columns=("user",),
        section="tournaments",
        download=f"""SELECT tournament, stage, table_number, stack, hands, place, prize
                     FROM entrants WHERE {_OWN} AND user != 0""",
        erase=(
            # Or deleting would give a second attempt at a race.
            f"""INSERT INTO sitting_out (server, user, period, board)
                SELECT server, user, 'tournament ' || tournament, 'prize' FROM entrants
                WHERE {_OWN} AND user != 0 AND stage > 0
                AND tournament IN (SELECT number FROM tournaments WHERE server = ?1 AND phase = 'playing')""",
            f"UPDATE entrants SET user = 0, to_call = 0 WHERE {_OWN} AND user != 0",
        ),
    ),
    TableData(
        "tournament_hands",
        "server, user, round",
        member_columns=("user",),
        section="tournament_hands",
        download="""SELECT round, tournament, hands.number, at, box + 1 AS seat, net, stack, record
                    FROM tournament_hands AS hands JOIN rounds ON rounds.id = round
                    WHERE hands.server = ?1 AND user = ?2 AND round <= ?3 AND round > ?5
                    ORDER BY round LIMIT ?4""",
        pages=Pages("SELECT max(id) FROM rounds", order_columns=1),
        erase=(f"DELETE FROM tournament_hands WHERE {_OWN}",),
    ),
    TableData("tournaments", "server, number"),
    TableData(
        "challenge_attempts",
        "server, user, day",
        member_columns=("user",),
        section="challenges",
        download=f"SELECT day, moves, grid, streak, paid, shared FROM challenge_attempts WHERE {_OWN}",
        erase=(
            # Or deleting would give a second attempt, and a second prize.
            f"""INSERT INTO sitting_out (server, user, period, board)
                SELECT server, user, period, 'challenge' FROM challenge_attempts JOIN periods USING (server)
                WHERE {_OWN} AND span = 'day' AND first_day = day AND frozen = 0""",
            f"DELETE FROM challenge_attempts WHERE {_OWN}",
        ),
    ),
    TableData("challenges", "server, day"),
    TableData(
        "felts",
        "server, user, felt",
        member_columns=("user",),
        section="felts",
        download=f"SELECT felt, in_use FROM felts WHERE {_OWN}",
        erase=(f"DELETE FROM felts WHERE {_OWN}",),
    ),
    TableData("lobbies", "server, message"),
    TableData("snags", "server, subject, what"),
    TableData(
        "offered_roles",
        "server, role",
        member_columns=("admin",),
        section="roles_offered",
        download="SELECT role, price, days FROM offered_roles WHERE server = ?1 AND admin = ?2",
        stays="The roles that the member offers as an admin, since each is given on their authority.",
    ),
    _own(
        "granted_roles",
        "server, user, role",
        "roles",
        "role, until",
        erase=(
            # An anonymous row records that somebody still holds the role, so it cannot be given rights.
            f"""INSERT INTO granted_roles (server, user, role, given, until)
                SELECT server, 0, role, 1, 0 FROM granted_roles WHERE {_OWN} AND until = 0
                AND role NOT IN (SELECT role FROM offered_roles WHERE server = ?1 AND price = 0)
                ON CONFLICT DO NOTHING""",
            f"""DELETE FROM granted_roles WHERE {_OWN} AND until = 0
                AND role NOT IN (SELECT role FROM offered_roles WHERE server = ?1 AND price = 0)""",
        ),
        stays="A role that is held for a time, or as champion, until it is taken back.",
    ),
    _own("orders", "server, user, role", "orders", "role, at, price, days, obstacle"),
    _own("weak_spots", "server, user, spot", "weak_spots", "spot, weight, due, learnt"),
    _own("practice", "server, user, topic", "practice", "topic, best, streak, answers, latest_set"),
    TableData(
        "changes",
        "id",
        member_columns=("admin", "member"),
        section="admin_changes",
        download="SELECT * FROM changes WHERE server = ?1 AND ?2 IN (member, admin) ORDER BY id",
        erase=(
            """UPDATE changes SET member = 0, reason = '' WHERE server = ?1 AND member = ?2
               AND id != (SELECT coalesce(max(id), 0) FROM changes JOIN members USING (server)
                          WHERE server = ?1 AND member = ?2 AND user = ?2 AND banned = 1 AND what = 'ban')""",
        ),
        stays="A ban in force with its reason, and what the member did as an admin.",
    ),
    TableData(
        "import_rows",
        "import, user",
        of_server=_OF_IMPORTS,
        member_columns=("user",),
        section="balances_being_imported",
        download=f"SELECT name, balance FROM import_rows WHERE {_OF_IMPORTS} AND user = ?2",
        erase=(f"DELETE FROM import_rows WHERE {_OF_IMPORTS} AND user = ?2",),
    ),
    _own("imported_edits", "server, user, code", "imported_edits", "code, edited_to AS balance"),
    TableData(
        "import_files",
        "import, part",
        of_server=_OF_IMPORTS,
        # An upload that a preview keeps may name the member anywhere, so all of it goes. Without its
        # first part it is never read again, and the others go in steps.
        erase=(f"DELETE FROM import_files WHERE {_OF_IMPORTS} AND part = 0 AND ?2 > 0",),
        in_steps=True,
    ),
    TableData(
        "imports",
        "id",
        member_columns=("admin",),
        section="imports_under_way",
        download="SELECT at, size, state FROM imports WHERE server = ?1 AND admin = ?2",
        stays="An import that the member began as an admin, for a day at most.",
    ),
    TableData(
        "ledger",
        "id",
        member_columns=("user", "other"),
        section="ledger",
        download=f"""SELECT id, at, bankroll AS season, kind, source, target, amount, table_id, other, note
                     FROM ledger WHERE {_OWN} AND id <= ?3
                     AND id > CASE WHEN ?5 > {LAST_ENTRY} THEN ?5 ELSE {LAST_ENTRY} END
                     ORDER BY id LIMIT ?4""",
        pages=Pages("SELECT max(id) FROM ledger", order_columns=1),
        in_steps=True,
    ),
    TableData(
        "plays",
        "server, user, season, number",
        member_columns=("user",),
        section="rounds",
        download=f"""SELECT season, plays.number,
                            at, season, box + 1 AS seat, net, balance, mistakes, cost, timeout_cost, record
                     FROM plays JOIN rounds ON rounds.id = round
                     WHERE plays.server = ?1 AND user = ?2 AND round > {LAST_ROUND} AND round <= ?3
                     AND (season, plays.number) > (?5, ?6) ORDER BY season, plays.number LIMIT ?4""",
        pages=Pages("SELECT max(id) FROM rounds", order_columns=2),
        in_steps=True,
    ),
    TableData("erasures", "server, user", member_columns=("user",), in_steps=True),
    TableData("rounds", "id", of_server=f"shoe IN {_FIRST_SHOES}"),
    TableData("shoes", "id", of_server=f"id IN {_FIRST_SHOES}"),
    TableData("accounts", "server, bankroll, account"),
    TableData("channels", "server, channel"),
    TableData("servers", "server"),
)


def everything(tx: Tx, server: int, user: int) -> list[tuple[TableData, Iterator[Record]]]:
    """What each table holds about the member at this moment. Long lists are read as they are asked for.

    Reading those ends `tx`'s snapshot: the write-ahead log would grow for as long as it was held.
    """
    return [(data, _records(tx, data, server, user)) for data in TABLES if data.download]


def _records(tx: Tx, data: TableData, server: int, user: int) -> Iterator[Record]:
    if data.pages:
        newest_id = tx.execute(data.pages.newest_id).fetchone()[0] or 0
        return _page_by_page(tx, data.download, (server, user, newest_id), data.pages.order_columns)
    rows = tx.execute(data.download, (server, user))
    columns = [column[0] for column in rows.description]
    return (dict(zip(columns, row, strict=True)) for row in rows.fetchall())


def _page_by_page(tx: Tx, query: str, values: tuple[int, ...], order_columns: int) -> Iterator[Record]:
    tx.rollback()
    after = (0,) * order_columns
    while page := (rows := tx.execute(query, (*values, ROWS_A_PAGE, *after))).fetchall():
        columns = [column[0] for column in rows.description[order_columns:]]
        yield from (dict(zip(columns, row[order_columns:], strict=True)) for row in page)
        after = page[-1][:order_columns]


def has_more_entries_than(tx: Tx, server: int, user: int, most: int) -> bool:
    query = f"SELECT 1 FROM ledger WHERE {_OWN} AND id > {LAST_ENTRY} LIMIT 1 OFFSET ?3"
    return bool(tx.execute(query, (server, user, most)).fetchall())


def erase_member(tx: Tx, server: int, user: int) -> None:
    """Erase all but the tables that are erased `in_steps`."""
    for data in TABLES:
        for statement in data.erase:
            tx.execute(Invalidating(data.table, statement), (server, user))


def erase_some_of_server(tx: Tx, server: int) -> bool:
    """False once nothing is left. Each step starts at the top, so a row that was added meanwhile goes too."""
    rows_left = ROWS_A_STEP
    for table, key, of_server, *_ in TABLES:
        picked = f"SELECT {key} FROM {table} WHERE {of_server} LIMIT ?2"
        delete = Invalidating(table, f"DELETE FROM {table} WHERE ({key}) IN ({picked})")
        rows_left -= tx.execute(delete, (server, rows_left)).rowcount
        if not rows_left:
            break
    return rows_left < ROWS_A_STEP


def every_server(tx: Tx) -> set[int]:
    """Servers that have any data. It reads a row for each member, so it can be long."""
    tables = ("servers", "members", "channels", "changes", "tables", "weak_spots", "badges", "imports")
    query = " UNION ".join(f"SELECT server FROM {table}" for table in (*tables, "practice", "removals"))
    return {server for (server,) in tx.execute(query)}


def knows_member(tx: Tx, server: int, user: int) -> bool:
    return any(next(records, None) for _, records in everything(tx, server, user))
