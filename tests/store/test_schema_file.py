import sqlite3
from contextlib import closing

from bot.store.sqlite.schema import migrations
from tests.store.schema_file import PATH, render

SAVED = PATH.read_text("utf-8")


def columns_and_indexes(script):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(script)
        query = "SELECT part.name, each.* FROM sqlite_schema AS part, pragma_{}_xinfo(part.name) AS each"
        return {row for kind in ("table", "index") for row in db.execute(query.format(kind))}


def test_it_is_up_to_date():
    assert render(migrations(), SAVED) == SAVED, "Run: python -m tests.store.schema_file"


def test_it_makes_the_same_tables_as_the_migrations():
    assert columns_and_indexes(SAVED) == columns_and_indexes("\n".join(migrations()))


def test_a_new_column_appears_and_every_comment_stays():
    changed = render([*migrations(), "ALTER TABLE shoes ADD COLUMN tips TEXT DEFAULT 'a, b';"], SAVED)

    assert " TEXT DEFAULT 'a, b'\n" in changed and changed.count("--") == SAVED.count("--")
