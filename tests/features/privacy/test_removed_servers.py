"""A server that removed the bot is erased after 30 days, and in any doubt it is kept."""

import logging
from unittest.mock import AsyncMock

import pytest
from simcord.backend import serializers

from bot.app import create_bot
from bot.features.privacy.removed_servers import RemovedServers
from bot.settings import Settings
from bot.store.queries import personal
from tests.club import refused
from tests.databases import as_setting, query, tamper
from tests.databases import faults as books_faults
from tests.features.community.helpers import wait_long
from tests.features.privacy.helpers import tables_naming

DAY = 24 * 60 * 60
WIN = "Ts 9d Kh 8c " * 2


async def live_in(club):
    await club.slash(club.ana, "daily")
    await club.admin("table", min_bet=5, channel_only=True)
    await club.admin("ban", member=club.ben)
    await club.deal(club.ana)
    await club.press(club.ana, "Stand", "Same bet")


async def tell_the_bot(club, event, **data):
    club.env.backend.emit(event, {"id": str(club.guild.id), **data})
    await club.env.settle()


async def remove(club):
    await tell_the_bot(club, "GUILD_DELETE")


async def invite_back(club):
    backend = club.env.backend
    backend.emit(
        "GUILD_CREATE", dict(serializers.guild_create_payload(backend, backend.get_guild(club.guild.id)))
    )
    await club.env.settle()


def is_kept(club, database):
    return {"members", "ledger", "plays", "rounds", "channels"} <= tables_naming(database, club.guild.id)


@pytest.fixture
def quiet_club(club_with, monkeypatch):
    """With no hourly look for scheduled jobs, a month passes quickly."""
    monkeypatch.setattr("bot.bank.scheduler.LONGEST_WAIT_SECONDS", 99 * DAY)
    monkeypatch.setattr("bot.features.privacy.removed_servers.LOOK_AGAIN_SECONDS", DAY)
    return lambda **settings: club_with(WIN, **settings)


async def test_all_of_it_goes_after_30_days_and_nothing_of_another_server(quiet_club, database, caplog):
    async with quiet_club() as club:
        other = club.another_server()
        await live_in(other)
        await live_in(club)
        await remove(club)
        assert f"server {club.guild.id}. Its data is erased in 30 days" in caplog.text
        await wait_long(club, 30 * DAY - 60)
        assert is_kept(club, database)
        tables = [holds.table for holds in personal.TABLES if holds.of_server == "server = ?1"] + ["rounds"]
        select = "SELECT * FROM {} WHERE server = ?"
        theirs = [set(query(database, select.format(table), other.guild.id)) for table in tables]

        await club.wait(120)

        assert tables_naming(database, club.guild.id) == set()
        assert [set(query(database, f"SELECT * FROM {table}")) for table in tables] == theirs


@pytest.mark.parametrize("while_down", [False, True])
async def test_inviting_the_bot_back_calls_it_off(quiet_club, database, caplog, while_down):
    caplog.set_level(logging.INFO, "bot.features.privacy.removed_servers")
    async with quiet_club() as club:
        await live_in(club)
        await remove(club)
        await wait_long(club, 29 * DAY)

        await (club.restart() if while_down else invite_back(club))

        await wait_long(club, 40 * DAY if while_down else 0)
        assert "will not be erased: the bot is back in it" in caplog.text
        await wait_long(club, 40 * DAY)
        assert is_kept(club, database)


async def test_a_second_removal_starts_the_30_days_again(quiet_club, database):
    async with quiet_club() as club:
        await live_in(club)
        await remove(club)
        await wait_long(club, 20 * DAY)
        await invite_back(club)
        await remove(club)

        await wait_long(club, 29 * DAY)
        assert is_kept(club, database)
        await club.wait(DAY + 60)
        assert not is_kept(club, database)


async def test_a_return_that_was_never_saved_is_noticed_when_the_time_is_up(quiet_club, database):
    async with quiet_club() as club:
        await live_in(club)
        await remove(club)
        club.env.bot.casino.core.service(RemovedServers).on_join = AsyncMock()
        await invite_back(club)
        assert query(database, "SELECT * FROM removals")

        await wait_long(club, 31 * DAY)

        assert is_kept(club, database)
        assert query(database, "SELECT * FROM removals") == []


async def test_a_server_that_goes_on_with_the_commands_alone_is_kept(quiet_club, database):
    async with quiet_club() as club:
        await live_in(club)
        await remove(club)
        await wait_long(club, 2 * DAY)
        await club.slash(club.ana, "daily")

        await wait_long(club, 40 * DAY)

        assert is_kept(club, database)


@pytest.mark.parametrize("removed_meanwhile", [False, True])
async def test_an_outage_starts_nothing(quiet_club, database, removed_meanwhile):
    async with quiet_club() as club:
        await live_in(club)
        await tell_the_bot(club, "GUILD_DELETE", unavailable=True)
        if removed_meanwhile:
            await remove(club)
        assert query(database, "SELECT * FROM removals") == []


async def test_a_start_without_the_server_starts_nothing(quiet_club, database):
    """It is the same to the bot whether it has another token, was upgraded, or was removed while down."""
    async with quiet_club() as club:
        await live_in(club)
        await club.press(club.ana, "Stand", "Leave")
        del club.env.backend.guilds[club.guild.id]

        await club.restart()

        await wait_long(club, 40 * DAY)
        assert is_kept(club, database)


async def test_another_token_does_not_finish_what_the_first_began(quiet_club, database):
    async with quiet_club() as club:
        await live_in(club)
        await remove(club)
        tamper(database, "UPDATE removals SET bot = bot + 1")
        await wait_long(club, 33 * DAY)
        assert is_kept(club, database)


@pytest.mark.parametrize("at_first", [False, True])
async def test_the_host_can_turn_it_off(quiet_club, database, at_first):
    async with quiet_club(erase_removed_servers=at_first) as club:
        await live_in(club)
        await remove(club)
        del club.env.backend.guilds[club.guild.id]
        await club.env.restart_bot(
            create_bot(Settings(**as_setting(database), erase_removed_servers=False, backups=0))
        )

        await wait_long(club, 31 * DAY)

        assert is_kept(club, database)
        await club.env.bot.close()


async def test_a_server_that_comes_back_too_late_waits_and_starts_afresh(quiet_club, database, monkeypatch):
    async def one_step(bank, server, step):
        await bank.write_long(server, step)
        return int(bank.clock()) + DAY

    monkeypatch.setattr(personal, "ROWS_A_STEP", 5)
    async with quiet_club() as club:
        await live_in(club)
        await remove(club)
        with monkeypatch.context() as slowly:
            slowly.setattr("bot.features.privacy.removed_servers.run_in_steps", one_step)
            await wait_long(club, 30 * DAY)
        await invite_back(club)

        assert "being erased" in refused(await club.bet(club.ana))
        assert "being erased" in refused(await club.admin("table", min_bet=7))
        assert books_faults(database) == []

        await club.restart()
        await club.wait(DAY + 60)
        assert await club.balance(club.ana) == 1000
        assert query(database, "SELECT * FROM plays") == []
