"""A new version of the bot on an old version's database."""

import shutil

import pytest

from bot.store.sqlite.schema import migrations, version_of
from tests.databases import query
from tests.process.house import ELEVEN, told
from tests.process.sample import sample_path
from tests.process.witness import picture

NEWEST = len(migrations())


def everything_in(database):
    names = query(database, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {name: query(database, f"SELECT * FROM {name}") for (name,) in names}


@pytest.mark.parametrize("version", range(1, NEWEST + 1))
async def test_the_round_in_each_versions_sample_plays_on(house, monkeypatch, version):
    assert sample_path(version).exists(), "Make it with: python -m tests.process.sample"
    shutil.copyfile(sample_path(version), house.bot.database)
    assert version_of(house.bot.database) == version
    [ids] = query(
        house.bot.database, "SELECT server, tables.channel, user FROM stakes JOIN tables USING (server)"
    )
    with monkeypatch.context() as patch:
        patch.setattr("tests.loopback.world.snowflake", iter(ids).__next__)
        guild = house.discord.guild()
        house.channel, ana = guild.channel(), guild.member("ana")

    await house.start()

    assert (await house.shows_the_newest()).cards == {"Dealer": ["9c"], "ana": ["8s", "3s", "8h"]}
    for label in ("Double", "Stand"):
        answer = await told(ana.click(house.channel.table, label))
    assert picture(answer.shown).results == {"ana": (300_00, 1400_00)}
    assert version_of(house.bot.database) == NEWEST
    house.audit()


@pytest.fixture
async def table(house):
    """A round under way, and the bot stopped."""
    await house.start()
    table = await house.deal(ELEVEN)
    await house.stop()
    return table


async def test_a_backup_is_taken_before_a_migration(house, table):
    before = everything_in(house.bot.database)
    (house.bot.directory / "migration.sql").write_text("CREATE TABLE tips (amount INTEGER) STRICT;")

    await house.start()

    [copy] = house.bot.directory.glob(f"backups/*-before-schema-{NEWEST + 1}-*.db")
    assert (version_of(copy), everything_in(copy)) == (NEWEST, before)
    assert query(house.bot.database, "PRAGMA user_version") == [(NEWEST + 1,)]
    assert (await told(house.ana.click(table, "Hit"))).public


async def test_a_failed_migration_changes_nothing_and_piles_up_no_backups(house, table):
    before = everything_in(house.bot.database)
    script = house.bot.directory / "migration.sql"
    script.write_text("DELETE FROM stakes;\n-- next\nDROP TABLE wallets; DROP TABLE no_such_table;")

    house.bot.spawn()

    assert await house.bot.wait() == 1
    assert "no_such_table" in house.bot.output.splitlines()[-1] and "Traceback" not in house.bot.output
    assert (version_of(house.bot.database), everything_in(house.bot.database)) == (NEWEST, before)
    assert not list(house.bot.directory.glob("backups/*"))
    script.unlink()
    await house.start()
    assert (await told(house.ana.click(table, "Hit"))).public
