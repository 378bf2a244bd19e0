"""Rewrite bot/store/schema.sql from the migrations: `python -m tests.store.schema_file`."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.store.sqlite.schema import migrations

PATH = Path(__file__).parents[2] / "bot" / "store" / "schema.sql"
HEADER = """\
-- Today's schema, as the migrations leave it. It is for reading: the bot never runs this file.
-- `python -m tests.store.schema_file` rewrites it, and keeps the comments, which you may edit.
-- Chips are in hundredths, and times in seconds since 1970. PostgreSQL has the same columns and indexes.
"""


def render(scripts, previous):
    """The comments come from the `previous` text, since those in an old migration cannot be corrected."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("\n".join(scripts))
        query = "SELECT type, name, sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'"
        parts = db.execute(f"{query} ORDER BY tbl_name, type != 'table', name").fetchall()
    text = HEADER
    for kind, name, sql in parts:
        sql = " ".join(re.sub(r"--.*", "", sql).split())
        text += _table(name, sql, previous) if kind == "table" else _wrapped(sql)
    return text


def _table(name, sql, previous):
    old = re.search(rf"((?:^--.*\n)*)CREATE TABLE {name} \(\n((?:    .*\n)*)", previous, re.M)
    above, old_body = old.groups() if old else ("", "")
    comments = dict(re.findall(r"^    (\w+) .*?(  -- .*)", old_body, re.M))
    body, options = re.fullmatch(r"[^(]*\((.*)\)(.*)", sql).groups()
    items = [each.strip() for each in re.findall(r"(?:'[^']*'|\((?:[^()]|\([^()]*\))*\)|[^,])+", body)]
    width = max(len(item.split()[0]) for item in items if item[0].islower())
    lines = []
    for number, item in enumerate(items, 1):
        first, rest = item.split(" ", 1)
        padded = first.ljust(width) if first.islower() else first
        lines.append(f"    {padded} {rest}{',' * (number < len(items))}{comments.get(first, '')}\n")
    return f"\n{above}CREATE TABLE {name} (\n{''.join(lines)}){options};\n"


def _wrapped(index):
    return (index if len(index) < 110 else index.replace(" WHERE ", "\n    WHERE ")) + ";\n"


def write():
    PATH.write_text(render(migrations(), PATH.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    write()
