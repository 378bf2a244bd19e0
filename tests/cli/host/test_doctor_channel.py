"""`doctor --channel`: a sample table is posted, edited and removed."""

import re

import pytest

from tests.loopback.limits import flatten
from tests.loopback.wire import BUTTON, SEND_MESSAGES


@pytest.fixture
async def steps(house):
    """Returns the lines about the channel."""
    await house.register_commands()

    async def try_channel(channel):
        code, output = await house.command("doctor", "--channel", channel, DISCORD_TOKEN=house.discord.token)
        assert code == ("FAIL" in output), output
        assert not house.discord.violations and not house.bot.database.exists()
        return re.findall(r"(?m)^(?:ok  |FAIL)  (?:Post|Edit|Remove): .*", output)

    return try_channel


def marks(lines):
    return [" ".join(line.partition(":")[0].split()) for line in lines]


async def test_a_sample_comes_changes_and_goes(steps, house):
    channel = house.channel

    assert marks(await steps(channel.id)) == ["ok Post", "ok Edit", "ok Remove"]

    posted, edited = channel.history
    assert "card_6h" in posted.text and "card_7d" not in posted.text
    assert "card_7d" in edited.text and "This is a sample" in edited.text
    buttons = [part for part in flatten(posted.components) if part["type"] == BUTTON]
    assert buttons and all(button["disabled"] for button in buttons)
    assert not channel.messages


async def test_a_link_will_do_and_so_will_text_cards(steps, house):
    house.discord.emojis.clear()

    lines = await steps(f"https://discord.com/channels/{house.guild.id}/{house.channel.id}")

    assert marks(lines) == ["ok Post", "ok Edit", "ok Remove"]
    assert "7♦" in house.channel.history[-1].text


async def test_a_channel_that_cannot_take_a_table_is_explained(steps, house):
    thread, voice = house.channel.thread(private=True), house.guild.voice_channel(connect=False)
    house.channel.bot_permissions &= ~SEND_MESSAGES

    for channel, advice in (
        (house.channel.id, "Give the bot Send Messages"),
        (thread.id, "In a private thread"),
        (voice.id, "give it Connect"),
        (house.ana.id, "no such channel"),
    ):
        (line,) = await steps(channel)
        assert line.startswith("FAIL  Post") and advice in line


async def test_the_sample_is_removed_after_a_failed_edit(steps, house):
    house.faults.fail("PATCH", "/channels/*", 503)

    assert marks(await steps(house.channel.id)) == ["ok Post", "FAIL Edit", "ok Remove"]
    assert not house.channel.messages


async def test_a_channels_name_is_refused_with_advice(house):
    code, output = await house.command("doctor", "--channel", "#casino")

    assert code == 2 and "Give a channel's id" in output
