"""Today's code takes over from the first release, whose files are in tests/data/first-release/."""

import json
import shutil
import sys

import pytest

from tests.databases import is_file
from tests.loopback.process import as_variable
from tests.loopback.server import Loopback
from tests.loopback.warm import WarmBotProcess
from tests.upgrade.figures import differences
from tests.upgrade.visits import come_back, take
from tests.upgrade.world import DATA

ORIGINAL = DATA / "blackjack.db"
SAVED = json.loads((DATA / "discord.json").read_text("utf-8"))

# By visit and line: where a button with no route points, and how its player goes on from there.
RETIRED = {
    ("tables", 4): (
        "blackjack",
        {"who": "Ben", "slash": "blackjack", "where": "emptied", "options": {"bet": "59"}},
    ),
    ("tables", 18): ("blackjack", {"who": "Eve", "play": "Same bet", "where": "result"}),
    ("buttons", 13): ("fair", None),
    ("buttons", 19): ("fair", None),
    ("buttons", 20): ("fair", None),
    ("buttons", 21): ("practice", None),
    ("buttons", 22): ("practice", None),
    ("buttons", 60): ("casino end-season", None),
}
MOVED = {("tables", 5): {"who": "Ben", "play": "Leave", "where": "emptied"}}  # by that `/blackjack`

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="The commands are started with fork."),
    pytest.mark.usefixtures("on_virtual_time"),
]


@pytest.fixture
async def command(database):
    """Runs `blackjack-dealer` on the test's database, and returns its output if it exits as expected."""
    async with Loopback() as discord:

        async def run(*argv, exit_code=0):
            env = as_variable(database) | {"DISCORD_TOKEN": None}
            async with WarmBotProcess(discord, argv=[str(part) for part in argv], env=env) as process:
                process.spawn()
                assert await process.wait() == exit_code
                return process.output

        yield run


async def repeat_visit(name, original, database):
    """Take the steps that the first release once took, and compare each answer with its."""
    start, *steps = map(json.loads, (DATA / f"visit-{name}.jsonl").read_text("utf-8").splitlines())
    async with come_back(SAVED, original, database, start["seconds_later"]) as world:
        for line, step in enumerate(steps, 2):
            old, new = step.pop("answer"), await take(world, SAVED, MOVED.get((name, line), step))
            if (name, line) in RETIRED:
                command, instead = RETIRED[name, line]
                assert f"out of date. `/{command}`" in new["text"]
                if instead is None:
                    continue
                new = await take(world, SAVED, instead)
            missing = differences(step["page"], old, new)
            if "out of date" in new["text"]:
                missing.append("a handler")
            assert not missing, f"visit-{name}.jsonl:{line} {step}\nThen:\n{old['text']}\nNow:\n{new['text']}"


@pytest.mark.parametrize(
    "visit",
    [
        pytest.param("pages", id="balances, history, standings and settings are the same"),
        pytest.param("tables", id="open hands are finished from their old buttons"),
        pytest.param("buttons", id="every other old button and form answers"),
        pytest.param("streak", id="a daily streak carries on"),
        pytest.param("clocks", id="hands that nobody comes back to play themselves out"),
    ],
)
async def test_after_the_upgrade(visit, database, command, tmp_path, logged_errors):
    if not is_file(database):
        await command("transfer", shutil.copyfile(ORIGINAL, tmp_path / "old.db"), database)

    await repeat_visit(visit, ORIGINAL if is_file(database) else None, database)

    assert "The books balance" in await command("audit")


@pytest.mark.sqlite
async def test_audit_and_doctor_read_the_old_file_and_leave_it_as_it_is(database, command):
    shutil.copyfile(ORIGINAL, database)

    assert "The books balance" in await command("audit")
    assert "ok    Database" in await command("doctor", exit_code=1)  # It has no token.

    assert database.read_bytes() == ORIGINAL.read_bytes()


@pytest.mark.sqlite
async def test_a_backup_of_the_old_file_is_restored_and_played_on(database, command, tmp_path, logged_errors):
    shutil.copyfile(ORIGINAL, database)
    await command("backup", tmp_path / "copy.db")
    assert database.read_bytes() == ORIGINAL.read_bytes()

    await command("restore", tmp_path / "copy.db")

    assert "The books balance" in await command("audit")
    await repeat_visit("streak", database, tmp_path / "restored.db")


async def test_old_shoe_records_verify(command):
    records = sorted(DATA.glob("shoe-*.json"))
    assert len(records) == 3

    for record in records:
        assert json.loads(record.read_bytes())["commitment"] in await command("verify", record)
