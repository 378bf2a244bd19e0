"""The real process on PostgreSQL: starting, the host's commands, shards, the standby and outages."""

import asyncio
import json
import signal
import sys
from contextlib import asynccontextmanager

import aiohttp
import pytest

from bot.settings import Settings
from bot.store.backend import UnusableDatabase
from tests.databases import backend_of, faults, query, tamper
from tests.loopback.warm import WarmBotProcess
from tests.postgres.cluster import PASSWORD, Cluster, free_port
from tests.postgres.relay import Relay
from tests.process import rigged
from tests.process.house import ELEVEN, WINNER, open_house, told
from tests.process.witness import picture
from tests.soak import failover


@pytest.fixture
async def house(postgres_url):
    async with open_house(env={"BLACKJACK_DATABASE_URL": postgres_url}) as house:
        yield house
        print(house.bot.output)
        assert PASSWORD not in house.bot.output


@asynccontextmanager
async def another(house, files=(), **env):
    """A further process, which has been started."""
    async with WarmBotProcess(house.discord, rigged.ENTRY_POINT, env=house.bot.env | env) as process:
        for name, text in dict(files).items():
            (process.directory / name).write_text(text)
        process.spawn()
        yield process


async def says(house, process, words, times=1):
    await house.until(lambda: process.output.count(words) >= times)


async def health(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/health") as response:
        return response.status, await response.json()


async def test_a_standby_takes_over_an_open_hand(house):
    await house.start()
    table = await house.deal(WINNER)
    async with another(house, BLACKJACK_HEALTH_PORT=(port := free_port())) as standby:
        await says(house, standby, "Standing by")
        assert await health(port) == (
            200,
            {"gateway_up": False, "database_up": True, "live_tables": 0, "standby": True},
        )
        assert house.discord.gateway.counts["identify"] == 1

        await house.bot.kill()
        await says(house, standby, "Dealing.")
        await told(house.ana.click(table, "Stand"))

        assert await health(port) == (
            200,
            {"gateway_up": True, "database_up": True, "live_tables": 1, "standby": False},
        )
        assert house.entries(house.ana, "payout") == [200]
        house.bot.spawn()
        await says(house, house.bot, "Standing by")
        await house.stop()
    house.audit()


async def test_a_frozen_owner_is_replaced_and_wakes_as_the_standby(house):
    await house.start()
    table = await house.deal(ELEVEN)
    house.bot.signal(signal.SIGSTOP)
    async with another(house, {"silent-seconds": "2"}) as standby:
        await says(house, standby, "Dealing.")
        await told(house.ana.click(table, "Hit"))  # which waits in the frozen one's socket too
        house.bot.signal(signal.SIGCONT)
        await says(house, house.bot, "Standing by")

        assert picture(table).cards["ana"] == ["5s", "6h", "2s"]
        assert "Traceback" not in house.bot.output and not house.discord.violations
    await says(house, house.bot, "Dealing.", times=2)
    await asyncio.sleep(0.4)  # past a double tap
    await told(house.ana.click(table, "Stand"))
    assert picture(table).cards["ana"] == ["5s", "6h", "2s"] and house.entries(house.ana, "settle") == [100]
    house.audit()


async def test_an_owner_that_was_replaced_and_is_alone_again_forgets_its_tables(house):
    await house.start()
    table = await house.deal(ELEVEN)
    house.bot.signal(signal.SIGSTOP)
    async with another(house, {"silent-seconds": "2"}) as standby:
        await says(house, standby, "Dealing.")
    house.bot.signal(signal.SIGCONT)

    await says(house, house.bot, "Dealing.", times=2)
    assert "may have taken over" in house.bot.output
    await told(house.ana.click(table, "Stand"))
    assert house.entries(house.ana, "settle") == [100]


async def test_processes_that_start_together_share_the_shards_and_the_chores(postgres_url):
    env = {"BLACKJACK_DATABASE_URL": postgres_url, "BLACKJACK_SHARDS": 3, "BLACKJACK_SHARD_IDS": "1-2"}
    async with open_house(shards=3, env=env) as house:
        discord, first = house.discord, (house.guild, house.channel, house.ana)
        discord.emojis.popitem()
        house.move_to_a_new_server()
        async with another(house, {"cards": WINNER}, BLACKJACK_SHARD_IDS="0") as leader:
            house.bot.spawn()
            for process in (leader, house.bot):
                await says(house, process, "Dealing.")
                await says(house, process, "The card pictures are ready.")
            assert "Told Discord" in leader.output and "registered" not in house.bot.output
            assert "Uploading" in leader.output and "Uploading" not in house.bot.output
            assert sorted(shard for _, shard in discord.gateway.identified) == [0, 1, 2]

            here = await house.deal(ELEVEN)
            house.guild, house.channel, house.ana = first
            house.admin = house.guild.member("boss", manage_server=True)
            there = await house.deal(WINNER)
            await house.bot.kill()
            for guild in discord.guilds:
                tamper(
                    postgres_url, f"INSERT INTO owed VALUES ({guild}, 'erase history', '{{\"user\":1}}', 1)"
                )
            owed = "SELECT server FROM owed WHERE kind = 'erase history'"
            await told(house.ana.click(there, "Stand"))  # The first round of a week wakes the scheduler.
            await house.until(lambda: (house.guild.id,) not in query(postgres_url, owed))
            assert len(query(postgres_url, owed)) == 1
            revision, before = picture(there).revision, picture(here).revision

            house.bot.spawn()
            await house.until(lambda: picture(here).revision > before and not query(postgres_url, owed))
            assert picture(there).revision == revision

            for shards, named in ((4, "is 4 here, and 3"), (None, "is empty here, and 3")):
                others = {"BLACKJACK_SHARDS": shards, "DISCORD_TOKEN": discord.token}
                assert named in await house.refusal("run", **others)
        await house.stop()

        discord.gateway.shards, house.bot.env = 1, {"BLACKJACK_DATABASE_URL": postgres_url}
        for guild in discord.guilds.values():
            guild.shard = 0
        await house.start()
        await told(house.ana.click(there, "Same bet"))
        assert house.entries(house.ana, "bet") == [100, 100]
        house.audit()


async def test_play_goes_on_through_cut_connections_and_a_restart_of_the_database(cluster):
    with Cluster() as own:
        port = free_port()
        async with open_house(
            env={"BLACKJACK_DATABASE_URL": own.url(), "BLACKJACK_HEALTH_PORT": port}
        ) as house:
            await house.start()
            table = await house.deal(WINNER)
            await told(house.ana.slash(house.channel, "balance"))
            own.cut_connections()
            assert "900" in (await told(house.ana.slash(house.channel, "balance"))).text

            own.stop(crash=True)
            for answer in (house.ana.click(table, "Stand"), house.ana.slash(house.channel, "balance")):
                assert "may not have been saved: the bot cannot open" in (await told(answer)).text
            assert (await health(port))[0] == 503
            own.start()
            await told(house.ana.click(table, "Stand"))

            assert house.entries(house.ana, "payout") == [200] and (await health(port))[0] == 200
            assert house.discord.gateway.counts["identify"] == 1
            assert "Traceback" not in house.bot.output and PASSWORD not in house.bot.output
            house.audit()


async def test_an_owner_that_stays_cut_off_leaves_discord_and_comes_back_later(cluster):
    with Cluster() as own:
        async with open_house(env={"BLACKJACK_DATABASE_URL": own.url()}) as house:
            (house.bot.directory / "impatient").touch()
            await house.start()
            table = await house.deal(WINNER)
            own.stop()
            await house.until(lambda: not house.discord.gateway._connections)
            own.start()

            await says(house, house.bot, "Dealing.", times=2)
            await told(house.ana.click(table, "Stand"))
            assert house.entries(house.ana, "payout") == [200]


async def test_a_process_that_is_displaced_between_two_identifies_starts_again(cluster, postgres_url):
    async with open_house(shards=2, env={"BLACKJACK_DATABASE_URL": postgres_url}) as house:
        (house.bot.directory / "slow-identifies").touch()
        house.bot.spawn()
        await house.until(lambda: house.discord.gateway.identified)
        tamper(postgres_url, "DELETE FROM shard_owners")
        cluster.cut_connections()

        await says(house, house.bot, "Database: ", times=2)
        assert "Traceback" not in house.bot.output


async def test_a_standby_for_more_shards_than_its_owner_has_says_that_some_are_idle(postgres_url):
    env = {"BLACKJACK_DATABASE_URL": postgres_url, "BLACKJACK_SHARDS": 2, "BLACKJACK_SHARD_IDS": 0}
    async with open_house(shards=2, env=env) as house:
        house.bot.spawn()
        await says(house, house.bot, "Dealing.")
        async with another(
            house, BLACKJACK_SHARD_IDS="0-1", BLACKJACK_HEALTH_PORT=(port := free_port())
        ) as spare:
            await says(house, spare, "Nobody runs these shards: 1.")

            assert (await health(port))[0] == 503


@pytest.mark.parametrize(("mode", "works"), [("transaction", False), ("session", True)])
async def test_a_pooler_must_keep_sessions(house, cluster, mode, works):
    with cluster.behind_a_pooler(mode) as url:
        _, output = await house.command("doctor", BLACKJACK_DATABASE_URL=url)

    assert ("ok    Database" in output) == works != ("session mode" in output)


async def test_a_database_that_does_not_answer_blocks_nothing_and_is_given_up(house, cluster, postgres_url):
    async with Relay(cluster.port) as relay:
        port = free_port()
        url = postgres_url.replace(str(cluster.port), str(relay.port))
        house.bot.env = {"BLACKJACK_DATABASE_URL": url, "BLACKJACK_HEALTH_PORT": port}
        (house.bot.directory / "silent-seconds").write_text("3")
        await house.start()
        house.bot.env["BLACKJACK_DATABASE_URL"] = postgres_url  # for the test's own queries
        table = await house.deal(WINNER)

        relay.lose_what_is_open()  # The server still has that session, and its lock.
        click = house.ana.click(table, "Stand")
        assert (await health(port))[1]["live_tables"] == 1
        await told(click)
        if not picture(table).results:  # The loss fell in a commit.
            await told(house.ana.click(table, "Stand"))

        assert house.entries(house.ana, "payout") == [200]
        assert "taken over" not in house.bot.output


async def test_each_way_of_not_getting_in_is_one_line_without_the_password(house, cluster, postgres_url):
    cluster.administer("CREATE DATABASE latin OWNER dealer ENCODING LATIN1 TEMPLATE template0")
    good = cluster.url()
    causes = {
        good.replace(str(cluster.port), str(free_port())): "refused",
        good.replace(PASSWORD, f"{PASSWORD}x"): "password authentication failed",
        good.replace(PASSWORD, f"p@{PASSWORD}"): "%40",
        good.replace(PASSWORD, f"1/{PASSWORD}"): "%2F",
        good.replace(PASSWORD, f"%{PASSWORD}"): "%25",
        good.replace("postgresql", "mysql"): "postgresql://user",
        f"{good}?pgbouncer=true": "pgbouncer",
        cluster.url("nowhere"): "does not exist",
        cluster.url("latin"): "UTF8",
    }
    for url, cause in causes.items():
        line = await house.refusal("run", BLACKJACK_DATABASE_URL=url, DISCORD_TOKEN=house.discord.token)
        assert cause in line and PASSWORD not in line
    line = await house.refusal("transfer", "a.db", good.removeprefix("postgresql://"))
    assert "postgresql://user" in line and PASSWORD not in line
    assert "both set" in await house.refusal("audit", BLACKJACK_DATABASE="a.db")
    line = await house.refusal("audit", BLACKJACK_DATABASE=good, BLACKJACK_DATABASE_URL=None)
    assert "goes in BLACKJACK_DATABASE_URL" in line and PASSWORD not in line

    tamper(postgres_url, "CREATE TABLE members (id int)")
    assert "another program's table members" in await house.refusal("run", DISCORD_TOKEN=house.discord.token)
    assert not house.discord.requests


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "bot.store.postgres.backend", None)

    with pytest.raises(UnusableDatabase, match=r"blackjack-dealer\[postgres\]"):
        _ = Settings(database_url="postgres://localhost/casino").backend


async def test_the_hosts_commands(house, cluster, postgres_url, tmp_path):
    assert "gets its tables at the first run" in (await house.command("doctor"))[1]
    await house.start()
    table = await house.deal(WINNER)
    whose = "--server", house.guild.id, "--member", house.ana.id

    assert "and 1 open stakes" in (await house.command("audit"))[1]
    code, output = await house.command("doctor", DISCORD_TOKEN=house.discord.token)
    assert code == 0 and "its books balance" in output and PASSWORD not in output
    assert await house.command("backup", backup := tmp_path / "copy.db") == (0, f"Saved {backup}\n")
    assert faults(backup) == [] and backup.stat().st_mode & 0o077 == 0
    await told(house.ana.click(table, "Stand"))
    await house.command("download", tmp_path / "ana.json", *whose)
    assert json.loads((tmp_path / "ana.json").read_text())["rounds"][0]["net"] == 100_00
    assert "Stop it first" in await house.refusal("erase", "--yes", *whose)
    await house.stop()

    assert "has data already" in await house.refusal("restore", backup)
    with cluster.empty_database() as empty:
        assert (await house.command("restore", backup, BLACKJACK_DATABASE_URL=empty))[0] == 0
        assert query(empty, "SELECT DISTINCT spoiled FROM shoes") == [(1,)] and faults(empty) == []
    assert (await house.command("erase", "--yes", *whose))[0] == 0
    assert query(postgres_url, "SELECT * FROM plays") == [] and faults(postgres_url) == []

    tamper(postgres_url, "UPDATE wallets SET balance = balance + 1")
    assert "the wallet of member" in (await house.command("audit"))[1]
    tamper(postgres_url, "DROP INDEX ledger_by_key")
    assert "index ledger_by_key is missing" in (await house.command("audit"))[1]
    tamper(postgres_url, "UPDATE blackjack_schema SET version = 999")
    assert "newer version" in await house.refusal("run", DISCORD_TOKEN=house.discord.token)


async def test_shoes_that_were_restored_from_a_dump_are_retired(house, cluster, postgres_url):
    await house.start()
    await house.deal(WINNER)
    await house.stop()
    await house.start()
    await house.stop()
    assert query(postgres_url, "SELECT DISTINCT spoiled FROM shoes") == [(0,)]

    cluster.restore(cluster.dump(postgres_url), "--clean")
    await house.start()

    assert query(postgres_url, "SELECT DISTINCT spoiled FROM shoes") == [(1,)]
    house.audit()


async def test_a_restore_under_a_running_bot_is_waited_for_and_then_played_from(house, cluster, postgres_url):
    await house.start()
    table = await house.deal(WINNER)
    dump = cluster.dump(postgres_url)
    await told(house.ana.click(table, "Stand"))
    async with another(house) as standby:
        await says(house, standby, "Standing by")

        tamper(postgres_url, f"DROP SCHEMA {postgres_url.rpartition('%3D')[2]} CASCADE")
        cluster.restore(dump, "--section=pre-data", "--section=data")
        for process in (house.bot, standby):
            await says(house, process, "during a restore")
        assert query(postgres_url, "SELECT DISTINCT spoiled FROM shoes") == [(0,)]
        cluster.restore(dump, "--section=post-data")

        await house.until(lambda: not picture(table).results)
        assert query(postgres_url, "SELECT DISTINCT spoiled FROM shoes") == [(1,)]
        await told(house.ana.click(table, "Stand"))
        assert house.entries(house.ana, "payout") == [200]
        assert "Traceback" not in house.bot.output + standby.output
    house.audit()


async def test_a_new_timeline_retires_the_shoes_once_and_loses_no_open_hand(cluster):
    spoiled = "SELECT DISTINCT spoiled FROM shoes WHERE retired_at = 0"
    with Cluster() as own:
        async with open_house(env={"BLACKJACK_DATABASE_URL": own.url()}) as house:
            await house.start()
            table = await house.deal(WINNER)
            revision = picture(table).revision

            own.promote()

            await house.until(lambda: picture(table).revision > revision)
            assert query(own.url(), spoiled) == [(1,)]
            await told(house.ana.click(table, "Stand"))
            assert house.entries(house.ana, "payout") == [200]
            await house.stop()
            await house.start()
            assert query(own.url(), spoiled) == [(0,)]
            house.audit()


async def test_a_shard_opens_no_socket_before_its_turn_to_identify(house, postgres_url):
    gateway = house.discord.gateway
    await house.start()
    tamper(postgres_url, "UPDATE last_identify SET at = now() + interval '1 hour'")

    gateway.drop()
    await house.until(lambda: gateway.counts["resume"])  # which needs no turn
    booked = "SELECT at::text FROM last_identify"
    before = query(postgres_url, booked)
    gateway.drop(resumable=False)  # It tries to resume, on a third socket.
    await house.until(lambda: query(postgres_url, booked) != before)
    await house.stop()
    before = query(postgres_url, booked)
    house.bot.spawn()
    await house.until(lambda: query(postgres_url, booked) != before)

    assert (gateway.sockets_opened, gateway.counts["identify"]) == (3, 1)


async def test_doctor_and_run_refuse_a_user_who_could_not_play(house, cluster):
    cluster.administer(f"CREATE USER guest PASSWORD '{PASSWORD}'")
    cluster.administer("CREATE DATABASE shared OWNER dealer")
    guest, owner = cluster.url("shared", "guest"), cluster.url("shared")

    async def finding(url):
        return (await house.command("doctor", BLACKJACK_DATABASE_URL=url))[1].partition("FAIL  Database: ")[2]

    assert (await finding(guest)).startswith("The user guest may not create tables")
    assert "GRANT CREATE" in await house.refusal("run", BLACKJACK_DATABASE_URL=guest, DISCORD_TOKEN="token")
    assert "is read-only" in await finding(f"{owner}?options=-cdefault_transaction_read_only%3Don")
    with backend_of(owner).filling(0) as tx:
        tx.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO guest")
    assert "may not change the table accounts" in await finding(guest)


async def test_a_transfer_there_and_back_carries_an_open_hand_on(house, postgres_url, tmp_path):
    first, last = tmp_path / "first.db", tmp_path / "last.db"
    house.bot.env = {"BLACKJACK_DATABASE": first}
    await house.start()
    table = await house.deal(ELEVEN)
    assert "already using" in await house.refusal("transfer", first, postgres_url)
    await house.stop()
    before = first.read_bytes()

    code, output = await house.command("transfer", first, postgres_url)
    assert code == 0 and "The books balance" in output and PASSWORD not in output
    assert first.read_bytes() == before
    assert "has data already" in await house.refusal("transfer", first, postgres_url)
    house.bot.env = {"BLACKJACK_DATABASE_URL": postgres_url}
    await house.start()
    await told(house.ana.click(table, "Hit"))
    assert "already using" in await house.refusal("transfer", postgres_url, last)
    await house.stop()

    assert "has data already" in await house.refusal("transfer", postgres_url, first)
    assert (await house.command("transfer", postgres_url, last))[0] == 0
    house.bot.env = {"BLACKJACK_DATABASE": last}
    await house.start()
    await asyncio.sleep(0.4)  # past a double tap
    await told(house.ana.click(table, "Hit"))
    assert picture(table).cards["ana"] == ["5s", "6h", "2s", "3s"]
    house.audit()


async def test_a_few_failovers(cluster):
    figures = await failover.soak(kills=2, seed=1, tables=4, real_times=False)

    assert figures["hands taken over"] and figures["writes, each under its shard's lock"]


async def test_the_failover_run_catches_a_writer_without_its_lock(cluster):
    with pytest.raises(AssertionError, match="without its shard's lock"):
        await failover.soak(kills=0, seed=1, tables=2, real_times=False, bugs=["unlocked"])
