"""What a new bot has to get done at Discord, when Discord does not oblige."""

import io
import re

import pytest
from PIL import Image

from tests.process.house import WINNER, told


def rig(house, name):
    (house.bot.directory / name).touch()


async def test_commands_without_the_bot_user_prune_nothing_and_offer_the_invite(house):
    guild = house.discord.guild(bot_user=False)
    lobby, lounge, admin = guild.channel("lobby"), guild.channel("lounge"), guild.member(manage_server=True)
    await house.start()
    await told(admin.slash(lounge, "casino table", min_bet=77, channel_only=True))

    for command, options in (
        ("casino channels", {"allow": lounge}),
        ("casino channels", {"everywhere": True}),
        ("casino table", {"seats": 3}),
        ("casino rules", {"decks": 2}),
        ("casino economy", {"daily": 300}),
        ("casino settings", {}),
        ("help", {}),
    ):
        answer = await told(admin.slash(lobby, command, **options))
        assert "oauth2/authorize" in answer.text and "scope=bot" in answer.text, command

    guild.invite_bot()
    in_force = (await told(admin.slash(lounge, "casino settings"))).text
    assert re.search(r"\b77\b", in_force) and "oauth2" not in in_force
    assert not house.violations


async def test_a_failed_sync_is_retried_and_the_log_says_so(house):
    rig(house, "impatient")
    outage = house.faults.fail("PUT", "*/commands", 503, probability=1)

    await house.bot.start()
    await house.until(lambda: outage.hits > 4 and "commands may be missing" in house.bot.output)
    assert "Dealing" not in house.bot.output and not house.discord.commands
    outage.remove()

    await house.until(lambda: "The commands are registered." in house.bot.output)
    assert (await told(house.ana.slash(house.channel, "blackjack"))).public
    assert not house.violations


async def test_a_sync_that_hangs_does_not_keep_the_bot_from_connecting(house):
    rig(house, "impatient")
    hang = house.faults.hold("PUT", "*/commands")

    await house.bot.start()
    await house.until(lambda: "commands may be missing" in house.bot.output)
    assert not house.discord.commands
    hang.remove()

    await house.until(lambda: "The commands are registered." in house.bot.output)


async def test_an_interactions_endpoint_is_not_called_dealing(house):
    house.discord.interactions_endpoint_url = "https://example.invalid/"

    await house.bot.start()

    await house.until(lambda: "Interactions Endpoint URL" in house.bot.output)
    assert "Dealing" not in house.bot.output


async def test_an_upload_resumes_after_a_hang_and_any_number_of_failures(house):
    rig(house, "impatient")
    for name in ("card_As", "card_Ks", "card_back"):
        del house.discord.emojis[name]
    house.faults.hold("POST", "*/emojis", after=True)  # This one is stored, and the bot never hears so.
    house.faults.fail("GET", "*/emojis", 503, times=6)

    await house.start()
    await house.until(lambda: "The card pictures are ready." in house.bot.output)

    assert "TimeoutError" in house.bot.output
    assert len(house.discord.emojis) == 53 and house.discord.counts["create_emoji"] == 3
    assert house.discord.emojis["card_Ks"]["id"] in (await house.deal(WINNER)).text


@pytest.mark.worker_processes
@pytest.mark.parametrize(("command", "public", "kind"), [("strategy", False, "PNG"), ("stats", True, "JPEG")])
async def test_a_picture_arrives_after_a_deferral(house, command, public, kind):
    rig(house, "always-late")
    await house.start()
    await told(house.ana.click(await house.deal(WINNER), "Stand"))

    answer = await told(house.ana.slash(house.channel, command))

    assert answer.kind == "thinking" and answer.public == public
    assert [Image.open(io.BytesIO(data)).format for data in answer.files.values()] == [kind]
    assert answer.interaction.original.deleted and not house.violations


async def test_a_deferred_picture_that_is_refused_is_explained(house):
    rig(house, "always-late")
    await house.start()
    house.faults.fail("POST", "/webhooks/*", 403, 50013)

    answer = await told(house.ana.slash(house.channel, "strategy"))

    assert answer.private and "Attach Files" in answer.text


async def test_a_server_that_invites_the_bot_is_told_where_to_start(house):
    (house.bot.directory / "greeting").touch()
    guild = house.discord.guild(bot_user=False)
    channel = guild.channel()
    await house.start()
    guild.invite_bot()
    await house.until(lambda: any("Set up" in each.buttons for each in channel.messages.values()))
    assert not house.violations
