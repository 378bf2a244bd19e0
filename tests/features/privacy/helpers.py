"""Finding a member in a database, and making a member's history long in a moment."""

from contextlib import closing

from bot.store.sqlite import schema
from tests.databases import connect, is_file, query


def tables_naming(database, snowflake):
    """The tables in which the id stands anywhere, even inside a key or some JSON."""
    return {
        table
        for table in schema.tables()
        if str(snowflake) in repr(query(database, f"SELECT * FROM {table}"))
    }


async def choose(club, who, *labels):
    menu = (await club.slash(who, "privacy")).response
    for label in labels:
        result = await who.click(menu, label=label)
    return result


def repeat_history(database, server, user, times):
    """Have the member play all their rounds of season 1 this many times over. The books still balance."""
    own = f"server = {server} AND user = {user}"
    tables = schema.tables()
    with closing(connect(database)) as db:
        if is_file(database):
            db.executescript("PRAGMA synchronous=OFF; PRAGMA cache_size=-200000")
        db.execute("BEGIN")
        (last_entry,) = db.execute("SELECT max(id) FROM ledger").fetchone()
        (last_round,) = db.execute("SELECT max(id) FROM rounds").fetchone()
        (played,) = db.execute(f"SELECT count(*) FROM plays WHERE {own}").fetchone()

        def copy(table, where, **changed):
            columns = [column for column in tables[table][0] if column != "id" or "id" in changed]
            values = ", ".join(changed.get(column, column) for column in columns)
            db.execute(
                f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM {table} WHERE {where}"
            )

        for lap in range(1, times):
            ids, at = lap * last_round, f"at + {lap}"
            copy(
                "ledger",
                f"{own} AND id <= {last_entry} ORDER BY id",
                key=f"key || ':{last_entry}:{lap}'",
                at=at,
            )
            copy("rounds", f"id <= {last_round}", id=f"id + {ids}", at=at)
            copy(
                "plays",
                f"{own} AND number <= {played}",
                number=f"number + {lap * played}",
                round=f"round + {ids}",
            )
        db.execute(f"UPDATE totals SET rounds = rounds * {times} WHERE {own}")
        for table, which, account in (
            ("wallets", own, "'wallet'"),
            ("accounts", f"server = {server}", "account"),
        ):
            db.execute(
                f"""UPDATE {table} SET balance = balance + (
                        SELECT coalesce(sum(CASE WHEN target = {account} THEN amount ELSE -amount END), 0)
                        FROM ledger WHERE id > {last_entry} AND {account} IN (source, target)
                    ) WHERE {which} AND bankroll = 1"""
            )
        if not is_file(database):
            db.execute("SELECT setval(pg_get_serial_sequence('rounds', 'id'), max(id)) FROM rounds")
        db.execute("COMMIT")
