"""Looking into a database from outside, and making a member's history long in a moment."""

import sqlite3
from contextlib import closing


def query(database, statement, *values):
    with closing(sqlite3.connect(database)) as db:
        return db.execute(statement, values).fetchall()


def tables_naming(database, snowflake):
    """The tables in which the id stands anywhere, even inside a key or some JSON."""
    return {
        table
        for (table,) in query(database, "SELECT name FROM sqlite_schema WHERE type = 'table'")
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
    with closing(sqlite3.connect(database)) as db, db:
        db.executescript("PRAGMA synchronous=OFF; PRAGMA cache_size=-200000")
        (last_entry,) = db.execute("SELECT max(id) FROM ledger").fetchone()
        (last_round,) = db.execute("SELECT max(id) FROM rounds").fetchone()
        (played,) = db.execute(f"SELECT count(*) FROM plays WHERE {own}").fetchone()

        def copy(table, where, **changed):
            columns = [column[1] for column in db.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changed.get(column, column) for column in columns)
            db.execute(f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {where}")

        for lap in range(1, times):
            ids, at = lap * last_round, f"at + {lap}"
            copy(
                "ledger",
                f"{own} AND id <= {last_entry} ORDER BY id",
                id="NULL",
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
