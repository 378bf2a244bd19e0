"""Each thing that `doctor` can find, and its advice."""

import shutil
import sys
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from bot.cli.doctor import examine
from bot.ui.invite import PERMISSIONS
from tests.bench.stage import with_id
from tests.databases import query, tamper
from tests.loopback.process import BotProcess
from tests.process.sample import sample_path


@pytest.fixture
async def doctor(house):
    """Returns the lines that do not say ok, at an installation that starts out well."""
    shutil.copyfile(sample_path(1), house.bot.database)
    ((server,),) = query(house.bot.database, "SELECT DISTINCT server FROM members")
    with with_id(server):
        house.discord.guild()
    await house.register_commands()

    async def failures(**env):
        code, output = await house.command("doctor", **{"DISCORD_TOKEN": house.discord.token} | env)
        assert all(line.startswith(("ok  ", "warn", "FAIL")) for line in output.splitlines()), output
        assert house.discord.token not in output
        assert code == ("FAIL" in output)
        assert {request.method for request in house.discord.requests} <= {"GET"}
        assert not house.discord.gateway.counts
        return "\n".join(line for line in output.splitlines() if not line.startswith("ok"))

    return failures


async def test_all_is_well(doctor, tmp_path):
    assert await doctor() == ""
    assert await doctor(BLACKJACK_DATABASE=tmp_path / "new" / "blackjack.db") == ""
    assert not list(tmp_path.iterdir())


async def test_settings(doctor):
    assert "Did you mean BLACKJACK_BACKUPS?" in await doctor(BLACKJACK_BACKUP=3)
    assert "must be a port" in await doctor(BLACKJACK_HEALTH_PORT="http")


async def test_the_token(doctor, house):
    assert "DISCORD_TOKEN is not set" in await doctor(DISCORD_TOKEN=None)
    assert "Discord rejected" in await doctor(DISCORD_TOKEN=f"{house.discord.token}x")
    house.faults.reset("*", "*", probability=1)
    assert "Cannot reach Discord" in await doctor()


@pytest.mark.parametrize(("hours", "finding"), [(-35 * 24, "5 weeks ahead of"), (3, "3 hours behind")])
async def test_a_wrong_clock(doctor, monkeypatch, hours, finding):
    date = formatdate(time.time() + hours * 3600, usegmt=True)
    monkeypatch.setattr("aiohttp.web_response.rfc822_formatted_time", lambda: date)

    assert (await doctor()).startswith(f"warn  Clock: this machine's is {finding} Discord's. The bot goes by")


async def test_an_interactions_endpoint(doctor, house):
    house.discord.interactions_endpoint_url = "https://example.invalid/"

    assert "Interactions Endpoint URL" in await doctor()


async def test_missing_emojis(doctor, house):
    del house.discord.emojis["card_As"]

    assert "1 of 53 are missing, and 52 uploaded" in await doctor()


async def test_the_install_settings(doctor, house):
    def link(*scopes, permissions=PERMISSIONS.value):
        return {"scopes": ["applications.commands", *scopes], "permissions": str(permissions)}

    for settings, mark, advice in (
        ({0: link("bot")}, "", ""),
        ({0: link("bot", permissions=8)}, "", ""),
        ({0: link()}, "FAIL", "Add the scope `bot`"),
        ({0: link("bot", permissions=2048)}, "warn", "Attach Files, Read Message History, Send Messages"),
        ({1: link()}, "FAIL", "Turn on Guild Install"),
        ({0: None, 1: link()}, "warn", "User Install"),
    ):
        house.discord.install_settings = settings
        found = await doctor()
        assert found[:4] == mark and advice in found and "\n" not in found, settings

    house.discord.requires_code_grant = True
    assert "FAIL  Installation: no invite link works" in await doctor()


async def test_a_public_bot_is_pointed_out_and_is_no_failure(doctor, house):
    house.discord.public_bot = True

    assert (await doctor()).startswith("warn  Public Bot: anybody can invite")


async def test_the_registered_commands(doctor, house):
    commands = {command["name"]: command for command in house.discord.commands}
    commands["daily"]["name"] = "weekly"
    commands["blackjack"]["options"] = []
    assert "in /blackjack, /daily, /weekly." in await doctor()

    house.discord.commands = []
    assert "FAIL  Commands: none is registered" in await doctor()


async def test_a_check_that_discord_fails_does_not_stop_the_rest(doctor, house):
    house.faults.fail("GET", "*/commands", 503)
    house.discord.emojis.clear()

    commands, cards = (await doctor()).splitlines()

    assert commands.startswith("FAIL  Commands") and "503" in commands
    assert "53 of 53 are missing" in cards


async def test_the_database(doctor, house, tmp_path):
    database = house.bot.database
    assert "is a file, not a folder" in await doctor(BLACKJACK_DATABASE=database / "blackjack.db")
    assert "Cannot use" in await doctor(BLACKJACK_DATABASE=tmp_path / ("x" * 300))
    (tmp_path / "loop").symlink_to("loop")
    assert "Cannot use" in await doctor(BLACKJACK_DATABASE=tmp_path / "loop" / "blackjack.db")
    tamper(database, "UPDATE wallets SET balance = 1")
    assert "`blackjack-dealer audit`" in await doctor()
    tamper(database, "PRAGMA user_version = 99")
    assert "newer version" in await doctor()
    database.write_text("Dear diary" * 99)
    assert "not a blackjack-dealer database" in await doctor()


@pytest.mark.parametrize(
    ("finding", "target", "stand_in"),
    [
        ("is not writable", "os.access", lambda *_: False),  # Permissions would not stop root.
        ("nearly full", "shutil.disk_usage", lambda _: SimpleNamespace(free=1000)),
        ("3.37 or later", "sqlite3.sqlite_version_info", (3, 36, 0)),
    ],
)
async def test_the_machine(monkeypatch, tmp_path, capsys, finding, target, stand_in):
    monkeypatch.chdir(tmp_path)  # away from any .env, so there is no token and nothing is sent
    monkeypatch.setenv("BLACKJACK_DATABASE", str(tmp_path / "blackjack.db"))
    monkeypatch.setattr(target, stand_in)

    await examine()

    assert finding in next(line for line in capsys.readouterr().out.splitlines() if "FAIL  Database" in line)


@pytest.mark.parametrize(
    ("env", "finding"),
    [
        ({"PYTHONIOENCODING": "cp1252"}, "will be made at the first run"),
        pytest.param(
            {"LC_ALL": "C", "PYTHONUTF8": "0"},
            "Set PYTHONUTF8=1",
            marks=pytest.mark.skipif(sys.platform == "darwin", reason="Its paths are always UTF-8."),
        ),
    ],
)
async def test_a_path_in_letters_that_the_system_lacks(house, env, finding):
    unset = {"BLACKJACK_DATABASE": None, "DISCORD_TOKEN": None}
    async with BotProcess(house.discord, argv=["doctor"], env=env | unset) as doctor:
        (doctor.directory / ".env").write_text("BLACKJACK_DATABASE=Иван.db", encoding="utf-8")
        doctor.spawn()
        await doctor.wait()

        assert finding in doctor.output and "Traceback" not in doctor.output
