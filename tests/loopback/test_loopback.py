"""The loopback Discord refuses what Discord refuses, as seen by a real discord.py client."""

import asyncio
import io
import signal
import sys
import time
from types import SimpleNamespace

import aiohttp
import discord
import pytest
from discord import app_commands, ui

from tests.loopback.launch import redirect
from tests.loopback.messages import Upload
from tests.loopback.process import BotProcess
from tests.loopback.ratelimits import RateLimits
from tests.loopback.server import Loopback
from tests.loopback.wire import CREATE_PUBLIC_THREADS, SEND_MESSAGES
from tests.waiting import PATIENCE_SECONDS


class Puppet(discord.AutoShardedClient):
    """Hands each interaction to the test, which answers it."""

    def __init__(self):
        # A wait of over 30 seconds raises RateLimited, so a test can see a 429 without sitting it out.
        super().__init__(
            intents=discord.Intents(guilds=True), max_ratelimit_timeout=30, guild_ready_timeout=0.05
        )
        self.inbox = asyncio.Queue()

    async def setup_hook(self):
        casino = app_commands.Group(name="casino", description="Run the casino.")

        @casino.command(description="Load balances.")
        async def load(interaction, file: discord.Attachment, member: discord.Member, decks: int):
            pass

        @load.autocomplete("decks")
        async def suggest(interaction, typed):
            return [app_commands.Choice(name=f"{typed} decks", value=int(typed))]

        tree = app_commands.CommandTree(self)
        tree.add_command(casino)
        await tree.sync()

    async def on_interaction(self, interaction):
        self.inbox.put_nowait(interaction)

    async def next(self):
        return await asyncio.wait_for(self.inbox.get(), PATIENCE_SECONDS)


def view(*texts, custom_ids=("hit",), version=1):
    row = ui.ActionRow(
        *(ui.Button(label=custom_id[:9].title(), custom_id=custom_id) for custom_id in custom_ids)
    )
    layout = ui.LayoutView().add_item(ui.Container(*map(ui.TextDisplay, texts), row, id=version))
    layout.stop()
    return layout


@pytest.fixture
async def world(monkeypatch):
    async with Loopback(shards=2) as server, Puppet() as bot:
        redirect(server.port, monkeypatch.setattr)
        server.deadline_seconds = PATIENCE_SECONDS
        server.guild()
        guild = server.guild()
        channel, ana = guild.channel(), guild.member("ana", manage_server=True)
        await bot.login(server.token)
        connection = asyncio.create_task(bot.connect())
        bot_channel = await server.until(lambda: bot.get_channel(channel.id))
        posted = await bot_channel.send(view=view("dealt"))
        yield SimpleNamespace(
            server=server, bot=bot, channel=channel, ana=ana, bot_channel=bot_channel, posted=posted
        )
        await bot.close()
        await asyncio.wait_for(connection, PATIENCE_SECONDS)


async def click(world):
    return world.ana.click(world.channel.table, "Hit"), await world.bot.next()


async def refusal(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value


def violations(world):
    return [request.code or request.status for request in world.server.violations]


async def test_a_click_carries_the_message_as_it_is_stored(world):
    before = world.channel.table.snapshot()
    answer, interaction = await click(world)
    await interaction.response.edit_message(view=view("drew", custom_ids=["stand"], version=2))
    await answer

    assert (answer.kind, answer.public, answer.text) == ("update", True, "drew")
    assert answer.message.buttons == ["Stand"]
    assert [version.text for version in answer.message.history] == ["dealt", "drew"]
    assert interaction.guild.shard_id == 1
    assert interaction.permissions.manage_guild

    world.ana.click(before, "Hit", overtaken=True)
    world.ana.click(answer.message, custom_id="hit")
    world.ana.click(before, "Hit")
    assert [(await world.bot.next()).message.components[0].id for _ in range(3)] == [1, 2, 2]


async def test_an_interaction_has_the_id_of_its_time(world):
    table, started = world.channel.table, time.time()
    first = world.ana.click(table, "Hit")
    assert started - 0.001 <= first.at <= time.time() + 0.001
    world.ana.click(table, "Hit", at=first.at + 0.399)
    world.server.seconds_between_actions = 600
    world.ana.click(table, "Hit")

    made = [(await world.bot.next()).created_at.timestamp() for _ in range(3)]
    assert [round(at - first.at, 3) for at in made] == [0, 0.399, 600.399]


async def test_commands_without_the_bot_user_come_from_a_server_with_no_channels(world):
    guild = world.server.guild(bot_user=False)
    channel = guild.channel()
    guild.member().slash(channel, "casino load", file=Upload("a", b""), member=world.ana, decks=1)
    interaction = await world.bot.next()

    assert world.bot.get_guild(guild.id) is None
    assert (interaction.guild.channels[:], interaction.guild.unavailable) == ([], False)
    assert interaction.app_permissions.send_messages
    assert (await refusal(interaction.channel.send("x"))).code == 50001
    assert guild.id not in [each.id async for each in world.bot.fetch_guilds()]
    await interaction.response.send_message("A token still works.")


async def test_a_private_thread_and_voice_chat_look_open_and_are_not(world):
    thread = world.channel.thread(private=True)
    for channel in (thread, world.channel.guild.voice_channel(connect=False)):
        world.ana.slash(channel, "casino load", file=Upload("a", b""), member=world.ana, decks=1)
        interaction = await world.bot.next()
        held = interaction.app_permissions
        assert held.view_channel and held.send_messages and held.send_messages_in_threads
        assert held.connect == (channel is thread)
        sent = await interaction.response.send_message(view=view("dealt"))
        posted = interaction.channel.get_partial_message(sent.message_id)
        assert (await refusal(posted.edit(view=view("won")))).code == 50001
        assert (await refusal(interaction.channel.send("x"))).code == 50001
    assert world.bot.get_channel(thread.id) is None
    assert (await refusal(world.bot.fetch_channel(thread.id))).code == 50001

    thread.add_bot()
    joined = await world.server.until(lambda: world.bot.get_channel(thread.id))
    assert joined.me and await joined.fetch_member(world.bot.user.id)
    await joined.send("x")


async def test_an_archived_thread_takes_no_edit_and_a_locked_one_no_post(world):
    thread = world.channel.thread()
    seen = await world.server.until(lambda: world.bot.get_channel(thread.id))
    posted = await seen.send("x")
    thread.archive()
    assert (await refusal(posted.edit(content="y"))).code == 50083
    await seen.send("This reopens it.")
    await posted.edit(content="y")
    thread.archive(locked=True)
    assert (await refusal(seen.send("x"))).code == 160005


async def test_an_outage_is_not_a_removal(world):
    guild = world.channel.guild
    await world.bot.wait_until_ready()
    for change, event, status in (
        (guild.go_unavailable, "guild_unavailable", 503),
        (guild.come_back, "guild_available", None),
        (guild.remove_bot, "guild_remove", 403),
        (guild.invite_bot, "guild_join", None),
    ):
        told = world.bot.wait_for(event, timeout=PATIENCE_SECONDS)
        change()
        assert (await told).id == guild.id
        if status:
            assert (await refusal(world.posted.edit(view=view(event)))).status == status
        else:
            await world.posted.edit(view=view(event))


async def test_a_gallery_cannot_be_added_by_an_edit(world):
    def picture():
        return [discord.File(io.BytesIO(b"x"), "a.png")]

    gallery = ui.LayoutView().add_item(ui.MediaGallery(discord.MediaGalleryItem("attachment://a.png")))
    answer, interaction = await click(world)
    await interaction.response.defer(thinking=True)

    edit = interaction.edit_original_response
    assert (await refusal(edit(view=gallery, attachments=picture()))).code == 50035
    assert (await refusal(interaction.followup.send(view=gallery, files=picture()))).code == 50035
    await edit(content="Here it comes.")
    await interaction.followup.send(view=gallery, files=picture())
    assert answer.followups[0].files == {"a.png": b"x"}


async def test_one_bad_command_refuses_the_sync(world):
    def option(name="a", kind=3, **fields):
        return {"type": kind, "name": name, "description": "x" * 100, **fields}

    def sync(**fields):
        return world.bot.http.bulk_upsert_global_commands(world.bot.application_id, [option(kind=1) | fields])

    many = [option(f"o{number}") for number in range(26)]
    for reason, fields in {
        "channel_types is [15, 16]": {"options": [option(kind=7, channel_types=[15, 16])]},
        "lower-case": {"name_localizations": {"de": "Karte"}},
        "length 101": {"description": "x" * 101},
        "length 26": {"options": many},
        "'a' is repeated": {"options": [option(), option()]},
        "after an optional": {"options": [option(), option("b", required=True)]},
        "max_value of a is outside": {"options": [option(kind=4, max_value=2**53)]},
        "has no min_value": {"options": [option(min_value=1)]},
        "both": {"options": [option(autocomplete=True, choices=[{"name": "a", "value": "a"}])]},
        "too deeply": {"options": [option(kind=2, options=[option(kind=2)])]},
        "over 8000": {"options": [option(name, 1, options=many[:25]) for name in "abcd"]},
        "integration_types is [1]": {"integration_types": [1]},
    }.items():
        assert reason in (await refusal(sync(**fields))).text
    assert [command["name"] for command in world.server.commands] == ["casino"]

    await sync(options=[option(kind=7, channel_types=[15])])


async def test_an_interactions_endpoint_takes_every_click(world):
    world.server.interactions_endpoint_url = "https://example.invalid/"
    world.ana.click(world.channel.table, "Hit")
    world.server.interactions_endpoint_url = None
    answer, interaction = await click(world)

    assert interaction.id == answer.interaction.id


async def test_files_go_both_ways_and_a_followup_fills_a_private_defer(world):
    answer = world.ana.slash(
        world.channel, "casino load", file=Upload("a.csv", b"1,2"), member=world.ana, decks=8
    )
    interaction = await world.bot.next()
    options = interaction.namespace
    await interaction.response.defer(ephemeral=True)
    await interaction.followup.send("read", file=discord.File(io.BytesIO(await options.file.read()), "b.csv"))
    await answer.settled()

    assert (options.member.id, options.decks) == (world.ana.id, 8)
    assert (answer.kind, answer.private, answer.text) == ("thinking", True, "read")
    assert answer.files == {"b.csv": b"1,2"}
    private = world.bot_channel.get_partial_message((await interaction.original_response()).id)
    assert (await refusal(private.edit(content="x"))).code == 10008


async def test_commands_are_filled_in_as_they_were_synced(world):
    answer = await world.ana.autocomplete(world.channel, "casino load", decks=6)
    assert answer.choices == [{"name": "6 decks", "value": 6}]

    with pytest.raises(ValueError, match="incomplete without 'file'"):
        world.ana.slash(world.channel, "casino load", decks=6)
    with pytest.raises(ValueError, match="would not send 'six'"):
        world.ana.slash(world.channel, "casino load", file=Upload("a", b""), member=world.ana, decks="six")


async def test_a_modal_and_a_menu_return_what_was_entered(world):
    opened, interaction = await click(world)
    modal = ui.Modal(title="Bet").add_item(ui.Label(text="Chips", component=ui.TextInput()))
    await interaction.response.send_modal(modal)
    submitted = world.ana.submit(await opened, "250")
    interaction = await world.bot.next()
    await modal.wait()

    assert modal.children[0].component.value == "250"
    assert interaction.message.id == world.posted.id
    assert (await refusal(interaction.response.send_modal(modal))).code == 50035

    menu = ui.View().add_item(ui.Select(options=[discord.SelectOption(label="two")]))
    await interaction.response.send_message(view=menu, file=discord.File(io.BytesIO(b"x"), "x.png"))
    assert (await submitted).files == {"x.png": b"x"}
    world.ana.select(submitted.message, "two")
    assert (await world.bot.next()).data["values"] == ["two"]


async def test_a_late_callback_is_refused(world):
    world.server.deadline_seconds = 0
    answer, interaction = await click(world)

    assert (await answer).missed
    assert (await refusal(interaction.response.defer())).code == 10062
    assert violations(world) == [10062]


async def test_a_token_acknowledges_once_and_expires(world):
    answer, interaction = await click(world)
    assert (await refusal(interaction.edit_original_response(view=view("early")))).code == 10015

    outcomes = await asyncio.gather(*(interaction.response.defer() for _ in range(2)), return_exceptions=True)
    assert outcomes[1].code == 40060

    await interaction.edit_original_response(view=view("in time"))
    assert (await answer.settled()).text == "in time"
    world.server.token_seconds = 0
    assert (await refusal(interaction.edit_original_response(view=view("late")))).code == 50027
    assert violations(world) == [10015, 40060, 50027]


async def test_message_limits(world):
    crowded = view(*"x" * 37)
    # discord.py counts components itself, so the 41st has to be slipped past it.
    crowded.children[0]._children.append(ui.TextDisplay("x"))
    for reason, edit in {
        "41 components": {"view": crowded},
        "4001 characters": {"view": view("x" * 2000, "x" * 2001)},
        "'hit' is repeated": {"view": view("x", custom_ids=["hit", "hit"])},
        "custom_id has length 101": {"view": view("x", custom_ids=["x" * 101])},
        "empty text": {"view": view("")},
        "cannot be mixed": {"content": "x"},
        "32-bit": {"view": view("x", version=2**31)},
    }.items():
        error = await refusal(world.posted.edit(**edit))
        assert error.code == 50035
        assert reason in error.text
    assert world.channel.table.text == "dealt"

    await world.posted.edit(view=view("x" * 3964, *"x" * 36, custom_ids=["x" * 100]))
    assert violations(world) == [50035] * 7


async def test_a_repeated_nonce_posts_once(world):
    first, second = [await world.bot_channel.send("ping", nonce="n") for _ in range(2)]

    assert first.id == second.id
    assert len(world.channel.messages) == 2


async def test_what_is_gone_or_forbidden_is_refused_without_blame(world):
    guild = world.bot_channel.guild
    assert (await guild.fetch_member(world.ana.id)).name == "ana"
    world.ana.present = False
    assert (await refusal(guild.fetch_member(world.ana.id))).code == 10007

    world.channel.table.delete()
    assert (await refusal(world.posted.edit(view=view("won")))).code == 10008
    world.channel.bot_permissions &= ~SEND_MESSAGES
    assert (await refusal(world.bot_channel.send("x"))).code == 50013
    world.channel.delete()
    assert (await refusal(world.bot_channel.send("x"))).code == 10003
    await world.server.until(lambda: not guild.channels)
    assert violations(world) == []


async def test_a_thread_takes_the_permission_for_its_kind_and_belongs_to_the_bot(world):
    channel, dealer = world.bot_channel, world.bot_channel.guild.me
    public = {"type": discord.ChannelType.public_thread}

    thread = await channel.create_thread(name="table 1", auto_archive_duration=60, **public)

    cached = await world.server.until(lambda: channel.get_thread(thread.id))  # Only the gateway caches it.
    assert (cached.name, cached.owner_id, cached.auto_archive_duration) == ("table 1", dealer.id, 60)
    assert (await thread.fetch_member(dealer.id)).id == dealer.id
    assert (await refusal(channel.create_thread(name="x" * 101, **public))).code == 50035
    assert (await refusal(channel.create_thread(name="x", auto_archive_duration=5, **public))).code == 50035
    assert (await refusal(channel.create_thread(name="private by default"))).code == 50013

    world.channel.deny(CREATE_PUBLIC_THREADS)

    await world.server.until(lambda: not channel.permissions_for(dealer).create_public_threads)
    assert (await refusal(channel.create_thread(name="table 2", **public))).code == 50013
    assert [each.id for each in world.channel.threads] == [thread.id]


async def test_an_emoji_name_is_taken_once(world):
    emoji = {"name": "card_As", "image": b"\x89PNG\r\n\x1a\n"}
    created = await world.bot.create_application_emoji(**emoji)

    assert await world.bot.fetch_application_emojis() == [created]
    assert (await refusal(world.bot.create_application_emoji(**emoji))).code == 50035


async def test_rate_limits_spare_only_the_token_routes(world):
    world.server.rate_limits = RateLimits(overall=(2, 600), edits=(1, 600))
    await world.posted.edit(view=view("first"))
    # Having read the headers, discord.py would hold the next edit back.
    world.bot.http._buckets.clear()
    with pytest.raises(discord.RateLimited):
        await world.posted.edit(view=view("over the channel's limit"))
    with pytest.raises(discord.RateLimited):
        await world.bot_channel.send("over the bot's limit")
    _, interaction = await click(world)
    await interaction.response.edit_message(view=view("exempt"))

    assert [version.text for version in world.channel.history] == ["dealt", "first", "exempt"]
    assert violations(world) == [429, 429]


async def test_faults_strike_before_or_after_the_request_is_applied(world):
    faults = world.server.faults
    faults.fail("PATCH", "/channels/*", 503)
    assert (await refusal(world.posted.edit(view=view("failed")))).status == 503
    for after in (False, True):
        faults.reset("PATCH", "/channels/*", after=after)
        with pytest.raises(aiohttp.ClientError):
            await world.posted.edit(view=view(f"reset {after=}"))
    limit = faults.rate_limit("*", "*", 0.001, times=2)
    await world.posted.edit(view=view("retried"))

    assert limit.hits == 2
    assert [version.text for version in world.channel.history] == ["dealt", "reset after=True", "retried"]


async def test_a_held_callback_is_overtaken(world):
    (_, first), (_, second) = await click(world), await click(world)
    hold = world.server.faults.hold("POST", "*/callback")
    slow = asyncio.create_task(first.response.edit_message(view=view("older")))
    await hold.struck()
    await second.response.edit_message(view=view("newer"))
    hold.remove()
    await slow

    assert [version.text for version in world.channel.history] == ["dealt", "newer", "older"]


async def test_a_dropped_shard_is_replayed_what_it_missed_unless_its_session_is_gone(world):
    gateway = world.server.gateway
    await click(world)
    gateway.drop(1)
    answer, interaction = await click(world)
    assert interaction.id == answer.interaction.id
    assert gateway.counts == {"identify": 2, "resume": 1}

    gateway.drop(1, resumable=False)
    world.ana.click(world.channel.table, "Hit")
    await world.server.until(lambda: gateway.counts["identify"] == 3)
    answer, interaction = await click(world)
    assert interaction.id == answer.interaction.id


async def test_a_wrong_token_cannot_log_in(world):
    async with Puppet() as stranger:
        with pytest.raises(discord.LoginFailure):
            await stranger.login("wrong")


@pytest.mark.parametrize("port", ["80@127.0.0.1", "127.0.0.1:80", "0", "65536"])
def test_the_launcher_takes_nothing_but_a_port(port, monkeypatch):
    with pytest.raises(ValueError, match="Expected a port"):
        redirect(port, monkeypatch.setattr)


@pytest.mark.skipif(sys.platform == "win32", reason="It needs process groups and POSIX signals.")
async def test_a_bot_process_is_killed_and_comes_back_to_its_database():
    async with Loopback(shards=2) as server, BotProcess(server, "tests.bench.usual:main") as bot:
        guild = server.guild()
        channel, ana = guild.channel(), guild.member()
        await bot.start()
        await ana.slash(channel, "blackjack")
        assert (await ana.click(channel.table, "Hit").settled()).text.endswith("1,001")
        assert await bot.kill() == -signal.SIGKILL

        await bot.start()
        assert (await ana.click(channel.table, "Hit").settled()).text.endswith("1,002")
        assert "Shard ID 1 has connected" in bot.output
        assert await bot.interrupt() == 0
