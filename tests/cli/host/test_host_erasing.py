"""What a host does about people's data: `erase`, `download`, and the servers that `doctor` lists."""

import json
import shutil

import pytest

from tests.databases import query
from tests.features.privacy.helpers import tables_naming
from tests.process.house import WINNER, told
from tests.process.sample import sample_path


async def play_a_round(house, player):
    table = await house.deal(WINNER, player)
    await told(player.click(table, "Stand"))


async def servers_line(house, **env):
    _, output = await house.command("doctor", DISCORD_TOKEN=house.discord.token, **env)
    return "\n".join(line for line in output.splitlines() if " Servers: " in line)


async def test_a_member_is_downloaded_and_erased_and_then_a_server(house):
    database, ana, first = house.bot.database, house.ana, house.guild
    await house.start()
    await play_a_round(house, ana)
    house.move_to_a_new_server()
    await play_a_round(house, house.ana)
    file = house.bot.directory / "ana.json"
    download = "download", file, "--server", first.id, "--member", ana.id

    assert (await house.command(*download))[0] == 0
    assert [played["net"] for played in json.loads(file.read_text())["rounds"]] == [10_000]
    assert "File exists" in await house.refusal(*download)
    assert "already" in await house.refusal("erase", "--member", ana.id, "--yes")
    await house.stop()
    assert (await house.command("erase", "--member", ana.id))[0] == 1  # Nobody answers its question.
    assert "plays" in tables_naming(database, ana.id)

    assert (await house.command("erase", "--member", ana.id, "--yes"))[0] == 0
    assert tables_naming(database, ana.id) == {"members", "wallets"}
    house.audit()

    assert (await house.command("erase", "--server", first.id, "--yes"))[0] == 0
    assert tables_naming(database, first.id) == set()
    assert query(database, "SELECT user FROM plays") == [(house.ana.id,)]
    house.audit()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "Say what to erase"),
        (("--server", 5), "Nothing is kept about server 5"),
        (("--member", 5), "Nothing is kept about member 5"),
        (None, "has chips on a table"),
    ],
)
async def test_an_erasure_that_cannot_be_done_changes_nothing(house, options, cause):
    database = shutil.copyfile(sample_path(1), house.bot.database)
    if options is None:
        options = "--member", query(database, "SELECT user FROM stakes")[0][0]

    assert cause in await house.refusal("erase", *options, "--yes")

    assert database.read_bytes() == sample_path(1).read_bytes()


async def test_only_a_removal_that_the_bot_saw_is_erased_unasked_and_doctor_lists_the_rest(house):
    seen, waiting = house.guild, "SELECT server FROM removals"
    await house.start()
    await told(house.ana.slash(house.channel, "daily"))
    house.move_to_a_new_server()
    await told(house.ana.slash(house.channel, "daily"))
    seen.remove_bot()
    await house.until(lambda: query(house.bot.database, waiting))
    await house.stop()
    house.guild.remove_bot()

    found = await servers_line(house)
    assert f"ok    Servers: {seen.id} removed the bot, and is erased on 20" in found
    assert f"warn  Servers: this bot is not in {house.guild.id}" in found
    assert f"erase --server {house.guild.id}`" in found
    assert f"erase --server {seen.id}`" in await servers_line(house, BLACKJACK_ERASE_REMOVED_SERVERS="false")

    seen.invite_bot()
    await house.start()

    await house.until(lambda: f"Server {seen.id} will not be erased" in house.bot.output)
    assert query(house.bot.database, waiting) == []
