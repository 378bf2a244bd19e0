"""No table is missed by a download or an erasure."""

import re
import sqlite3
from contextlib import closing

import pytest

from bot.store.queries.personal import TABLES
from bot.store.sqlite.schema import migrations

# A column that is named like this is taken to hold a member's id.
A_MEMBER = re.compile(r"(.*_)?(user|member|admin|other|player|winner|champion|owner|creator|by)(_id)?")
OUTLASTS_ITS_SERVER = "removals"


def faults(*further_scripts):
    listed = {holds.table: holds for holds in TABLES}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("\n".join([*migrations(), *further_scripts]))
        names = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        for table in sorted({name for (name,) in names} - {OUTLASTS_ITS_SERVER}):
            if table in listed:
                yield from faults_of(listed[table], db.execute(f"PRAGMA table_info({table})").fetchall())
            else:
                yield f"{table} is not in bot/store/queries/personal.py"


def faults_of(holds, columns):
    key = [name for _, name, *_, place in sorted(columns, key=lambda column: column[-1]) if place]
    if holds.key.split(", ") != key:
        yield f"the key of {holds.table} is {key}"
    for _, name, *_ in columns:
        if A_MEMBER.fullmatch(name) and name not in holds.member_columns:
            yield f"{holds.table}.{name} is not among its member_columns"
    if holds.member_columns and not (holds.erase or holds.in_steps or holds.stays):
        yield f"a member is not erased from {holds.table}, and no reason is given"
    if holds.member_columns and not (holds.download and holds.section) and holds.table != "erasures":
        yield f"{holds.table} is not in the download"


def test_every_table_and_every_column_of_members_is_listed():
    assert list(faults()) == []


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("CREATE TABLE trophies (server INTEGER PRIMARY KEY);", "trophies is not in"),
        ("ALTER TABLE servers ADD COLUMN champion INTEGER;", "servers.champion is not among"),
        ("ALTER TABLE plays ADD COLUMN helped_by INTEGER;", "plays.helped_by is not among"),
    ],
)
def test_a_new_table_or_column_is_noticed(script, fault):
    (found,) = faults(script)
    assert fault in found
