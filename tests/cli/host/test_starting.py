"""What `run` needs before it deals, and what it tells the host."""

import os
import pty
import re
import socket
import sqlite3
import ssl
import termios
import tomllib
from contextlib import closing, suppress
from types import SimpleNamespace

import aiohttp
import pytest

from bot.cli import run
from tests.databases import tamper
from tests.loopback.process import ROOT, BotProcess
from tests.process.house import ELEVEN, WINNER, anything_of, told
from tests.process.witness import picture


async def test_it_prints_the_database_and_the_invite_and_listens_on_nothing(house):
    await house.start()

    assert f"Database: {house.bot.database.resolve()}\n" in house.bot.output
    assert f"oauth2/authorize?client_id={house.discord.application_id}&" in house.bot.output
    assert house.bot.listening_on == []
    assert house.bot.database.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("platform", "advice"), [("darwin", "Install Certificates.command"), ("linux", "ca-certificates")]
)
def test_missing_certificates_are_not_blamed_on_the_network(monkeypatch, platform, advice):
    refused = ssl.SSLCertVerificationError(1, "unable to get local issuer certificate")
    error = aiohttp.ClientConnectorCertificateError(None, refused)  # This is how aiohttp reports it.
    with monkeypatch.context() as patch:
        patch.setattr(run, "sys", SimpleNamespace(platform=platform))
        explained = run.explain_login(error, "token")

    assert advice in explained and "network" not in explained


async def test_it_states_its_version(house):
    released = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    assert await house.command("--version") == (0, f"blackjack-dealer {released}\n")


async def test_a_shard_that_has_lost_its_session_identifies_again_and_plays_on(house):
    await house.start()
    table = await house.deal(WINNER)

    house.discord.gateway.drop(resumable=False)

    await house.until(lambda: house.discord.gateway.counts["identify"] == 2)
    await told(house.ana.click(table, "Stand"))
    assert house.entries(house.ana, "payout") == [200]


async def test_a_missing_token_is_one_line(house):
    assert "DISCORD_TOKEN is not set" in await house.refusal("run")
    assert not house.discord.requests


async def test_a_rejected_token_is_one_line_that_does_not_quote_it(house):
    line = await house.refusal("run", DISCORD_TOKEN=f"{house.discord.token}x")

    assert "rejected DISCORD_TOKEN" in line and house.discord.token not in line


async def test_an_unreachable_discord_is_one_line(house):
    house.faults.reset("*", "*", probability=1)

    assert "Cannot reach Discord" in await house.refusal("run", DISCORD_TOKEN=house.discord.token)


async def test_a_number_of_shards_that_discord_refuses_is_named(house):
    code, output = await house.command("run", DISCORD_TOKEN=house.discord.token, BLACKJACK_SHARDS=2)

    assert code == 1 and "BLACKJACK_SHARDS" in output.splitlines()[-1] and "Traceback" not in output


async def test_in_a_terminal_it_asks_for_the_token_and_saves_it(house):
    discord, (screen, terminal) = house.discord, pty.openpty()
    os.set_blocking(screen, False)
    shown = bytearray()

    def on_screen(words):
        with suppress(BlockingIOError):
            shown.extend(os.read(screen, 4096))
        return words in shown

    try:
        async with BotProcess(discord, env={"DISCORD_TOKEN": None}) as bot:
            bot.spawn(terminal)
            await house.until(lambda: on_screen(b"Paste the token"))
            await house.until(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO)
            os.write(screen, f"Bot {discord.token}\n".encode())
            await house.until(lambda: on_screen(b"Invite the bot"))

            saved = bot.directory / ".env"
            assert saved.read_text() == f"DISCORD_TOKEN={discord.token}\n"
            assert saved.stat().st_mode & 0o077 == 0
            assert discord.token.encode() not in shown
            assert await bot.interrupt() == 0
    finally:
        os.close(screen)
        os.close(terminal)


async def test_a_second_process_is_refused_even_through_a_link(house, tmp_path):
    await house.start()
    table = await house.deal(WINNER)
    (link := tmp_path / "link.db").symlink_to(house.bot.database)

    for path in (house.bot.database, link):
        line = await house.refusal("run", DISCORD_TOKEN=house.discord.token, BLACKJACK_DATABASE=path)
        assert "already using" in line

    assert house.discord.counts["get_user"] == 1
    assert picture((await told(house.ana.click(table, "Stand"))).shown).results


@pytest.mark.parametrize("kind", ["newer", "another program's", "another program's, with a log", "text"])
async def test_a_file_that_is_not_for_this_version_is_left_byte_for_byte(house, kind):
    database = house.bot.database
    if kind == "newer":
        await house.start()
        await house.stop()
        tamper(database, "PRAGMA user_version = 999")
    elif kind == "text":
        database.write_text("Dear diary,\n" * 100)
    else:
        with closing(sqlite3.connect(database)) as db:
            mode = "WAL" if "log" in kind else "DELETE"
            db.executescript(f"PRAGMA journal_mode={mode}; CREATE TABLE notes (note);")
            crashed = {path: path.read_bytes() for path in database.parent.glob(f"{database.name}*")}
        for path, data in crashed.items():
            path.write_bytes(data)
    before = {path: path.read_bytes() for path in (database, *database.parent.glob("*-wal"))}
    house.discord.requests.clear()

    for argv in ("run", "audit", "backup"):
        line = await house.refusal(argv, DISCORD_TOKEN=house.discord.token)
        assert "left untouched" in line and ("newer version" in line) == (kind == "newer")

    assert {path: path.read_bytes() for path in before} == before
    assert not house.discord.requests


async def test_commands_are_synced_only_when_they_differ_from_discords(house):
    async def syncs_at_a_start():
        before = house.discord.counts["put_commands"]
        await house.start()
        await house.stop()
        return house.discord.counts["put_commands"] - before

    def bet_option():
        return next(each for each in house.discord.commands if each["name"] == "blackjack")["options"][0]

    assert await syncs_at_a_start() == 1
    assert await syncs_at_a_start() == 0
    bet_option()["autocomplete"] = False
    assert await syncs_at_a_start() == 1
    bet_option()["description_localizations"]["de"] = "Veraltet"
    assert await syncs_at_a_start() == 1
    house.discord.commands.append(house.discord.commands[0] | {"name": "retired"})
    assert await syncs_at_a_start() == 1


async def test_logs_name_the_table_and_the_reference_and_never_a_token(house):
    house.bot.env["BLACKJACK_LOG_LEVEL"] = "DEBUG"
    (house.bot.directory / "leaky-bug").write_text(house.discord.token)
    await house.start()
    table = await house.deal(WINNER)

    lost = house.ana.click(table, "Stand")
    house.faults.reset("POST", anything_of(lost), probability=1)
    await house.until(lambda: picture(table).results)
    bug = await told(house.ana.slash(house.channel, "history"))

    output, place = house.bot.output, f"server={house.guild.id} channel={house.channel.id}"
    assert f"{place} round=1: The round is settled" in output
    assert f"{place} round=1: Discord did not take an answer" in output
    reference = re.search(r"Reference: `(\w+)`", bug.text)[1]
    assert f"{place}: Unexpected error, reference {reference}" in output and "'[token]'" in output
    assert house.discord.token not in output and lost.interaction.token not in output


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


async def test_a_health_port_that_is_taken_is_one_line(house, taken_port):
    env = {"DISCORD_TOKEN": house.discord.token, "BLACKJACK_HEALTH_PORT": taken_port.getsockname()[1]}

    assert "BLACKJACK_HEALTH_PORT" in await house.refusal("run", **env)


async def test_health_and_metrics(house, taken_port):
    house.bot.env["BLACKJACK_HEALTH_PORT"] = port = taken_port.getsockname()[1]
    taken_port.close()
    held = house.faults.hold("GET", "/gateway/bot")
    house.bot.spawn()
    await held.struck()
    assert house.bot.listening_on == [("127.0.0.1", port)]

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as monitor:

        async def health():
            response = await monitor.get("/health")
            return response.status, await response.json()

        assert await health() == (503, {"gateway_up": False, "database_up": True, "live_tables": 0})
        held.remove()
        await house.until(lambda: "Dealing." in house.bot.output)
        table = await house.deal(ELEVEN)
        assert await health() == (200, {"gateway_up": True, "database_up": True, "live_tables": 1})

        with house.database_locked():
            await told(house.ana.click(table, "Hit"))
            assert await health() == (503, {"gateway_up": True, "database_up": False, "live_tables": 1})
        await told(house.ana.click(table, "Hit"))
        assert (await health())[0] == 200

        metrics = await (await monitor.get("/metrics")).text()
    assert 'blackjack_errors_total{cause="storage"} 1.0' in metrics
    assert "blackjack_live_tables 1.0" in metrics
    assert re.search(r"blackjack_answer_seconds_count [45]\.0", metrics)  # The last may be being counted.
