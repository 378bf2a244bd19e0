"""When Discord refuses, loses or forgets something."""

import discord
import pytest

from bot.app import create_bot
from bot.dealer import playing
from bot.settings import Settings
from tests.club import refused, said
from tests.databases import as_setting
from tests.virtual_time import VirtualTimeEnv

WIN = "Ts 9d 6h 8c 4d " * 2  # 16 against 17, and a hit makes 20
CALLBACK = "/interactions/*/callback"


async def test_a_lost_answer_deals_one_card_and_the_table_catches_up(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        club.env.inject_error("POST", CALLBACK, status=404, code=10062)
        await club.press(club.ana, "Hit")
        assert "[Ts][6h][4d]\u200220" in club.text


async def test_a_lost_first_answer_still_puts_the_table_up(club_with):
    async with club_with(WIN) as club:
        club.env.inject_error("POST", CALLBACK, status=404, code=10062)
        await club.bet(club.ana)
        assert "Ana bets 100" in club.text


async def test_a_win_on_a_lost_message_is_paid_once_and_posted_again(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.press(club.ana, "Hit")
        lost = club.table.id
        club.env.inject_error("POST", CALLBACK, status=404, code=10008)

        await club.press(club.ana, "Stand")

        assert club.table.id != lost
        assert ". +100\n" in club.text
        assert await club.balance(club.ana) == 1100


async def test_deleting_the_table_cancels_nothing(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.table.delete()
        await club.wait(300)
        assert ". -100\n" in club.text
        assert await club.balance(club.ana) == 900


@pytest.mark.parametrize("status", [429, 500, 503])
async def test_a_result_is_shown_when_discord_allows(club_with, status):
    async with club_with(WIN) as club:
        await club.deal()
        await club.press(club.ana, "Hit")
        club.env.inject_error("*", "/*", status=status, times=4)

        await club.press(club.ana, "Stand")
        assert "Wins" not in club.text
        await club.wait(30)

        assert ". +100\n" in club.text
        assert await club.balance(club.ana) == 1100


async def test_a_click_on_a_table_that_is_behind_brings_it_up_to_date(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        club.env.inject_error("*", "/*", status=500, times=3)
        await club.press(club.ana, "Hit")
        assert "[4d]" not in club.text

        assert "did not count" in refused(await club.press(club.ana, "Hit"))

        assert "[Ts][6h][4d]\u200220" in club.text


async def test_timers_use_the_token_while_it_lives_and_then_the_channel(club_with):
    async with club_with(WIN) as club:
        await club.admin("table", solo_seconds=16 * 60)
        await club.bet(club.ana)
        await club.slash(club.ana, "balance")
        before = len(club.env.http_requests)

        await club.wait(15 + 16 * 60)

        dealt, stood = club.requests_since(before)
        assert dealt.startswith("PATCH /webhooks/")
        assert stood.startswith("PATCH /channels/")
        assert ". -100\n" in club.text


async def test_a_table_that_is_an_hour_old_is_posted_again_between_rounds(club_with):
    async with club_with(WIN) as club:
        await club.admin("table", solo_seconds=3600)
        await club.deal()
        first = club.table.id
        for label in ("Hit", "Stand"):
            await club.wait(1801)
            await club.press(club.ana, label)
        assert club.table.id == first

        await club.press(club.ana, "Same bet")

        assert club.table.id != first
        await club.wait(3600)
        assert ". -100\n" in club.text


@pytest.mark.parametrize(
    ("denied", "named"), [("view_channel", "View Channel"), ("send_messages", "Send Messages")]
)
async def test_a_missing_permission_is_named_before_chips_are_taken(club_with, denied, named):
    async with club_with() as club:
        overwrites = {club.env.bot.user: discord.PermissionOverwrite(**{denied: False})}
        closed = club.guild.create_text_channel("closed", overwrites=overwrites)
        assert named in refused(await club.ana.slash(closed, "blackjack", bet="100"))
        assert await club.balance(club.ana) == 1000


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (400, 50083)])
async def test_a_round_settles_though_its_message_cannot_be_edited(club_with, status, code):
    async with club_with("Ts 9d Kh 8c") as club:
        await club.deal()
        club.env.inject_error("PATCH", "/*", status=status, code=code, times=None)
        before = len(club.env.http_requests)
        await club.wait(3600)
        assert len(club.requests_since(before)) <= 4  # Refused requests count toward a ban.
        assert await club.balance(club.ana) == 1100


async def test_a_deleted_channel_plays_out_at_once(club_with):
    async with club_with("Ts 9d Kh 8c") as club:
        await club.deal()
        await club.bet(club.ben)
        club.env.backend.delete_channel(club.channel.id)
        await club.env.settle()
        club.channel = club.guild.create_text_channel("new")
        assert [await club.balance(player) for player in (club.ana, club.ben)] == [1100, 1000]


async def test_a_restart_resumes_the_hand_with_the_same_buttons_and_fresh_time(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        old = club.table
        await club.wait(290)

        await club.restart()
        await club.wait(290)

        await club.press_old(club.ana, old, "Hit")
        assert "[Ts][6h][4d]" in club.text


@pytest.mark.parametrize(("status", "redrawn"), [(503, True), (403, False)])
async def test_a_restart_tries_an_emptied_table_again_after_an_outage_but_not_a_refusal(
    club_with, status, redrawn
):
    async with club_with(WIN) as club:
        await club.deal()
        club.env.inject_error("PATCH", "/*", status=status, times=None)
        await club.wait(3600)
        before = len(club.env.http_requests)

        await club.restart()

        assert any(request.startswith("PATCH") for request in club.requests_since(before)) == redrawn


async def test_a_restart_leaves_the_last_result_of_an_empty_table_alone(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.press(club.ana, "Hit", "Leave")

        await club.restart()

        assert ". +100\n" in club.text and "The table is open" in club.text


async def test_cards_are_uploaded_once_and_commands_synced_once(club_with):
    async with club_with(cards_uploaded=False) as club:
        await club.restart()
        requests = club.requests_since(0)
        assert sum(request.startswith("POST") and request.endswith("/emojis") for request in requests) == 53
        assert sum(request.startswith("PUT") for request in requests) == 1


async def test_cards_are_text_until_their_pictures_are_up(database):
    bot = create_bot(Settings(**as_setting(database)))
    env = VirtualTimeEnv(bot)
    env.inject_error("POST", "/applications/*/emojis", status=500)
    await env.start()
    try:
        channel = env.create_guild().create_text_channel("casino")
        ana = env.guild.add_member(env.create_user("Ana"))
        table = (await ana.slash(channel, "blackjack", bet="1")).response
        assert set(said(await ana.click(table, label="Deal"))) & set("♠♥♦♣")
        await env.advance_time(60)
        assert "[back]" in said(await ana.slash(channel, "practice"))
    finally:
        await bot.close()
        await env.shutdown()


async def test_a_flood_is_refused_past_100_and_others_play_on(club_with):
    async with club_with() as club:
        answers = [said(await club.slash(club.ana, "balance")) for _ in range(101)]
        assert ["too fast" in answer for answer in answers] == [False] * 100 + [True]
        await club.bet(club.ben)
        assert "too fast" in refused(await club.press(club.ana, "Bet"))

        await club.wait(1)

        answers = [said(await club.slash(club.ana, "balance")) for _ in range(11)]
        assert sum("too fast" in answer for answer in answers) == 1


async def test_a_bug_gives_the_player_a_reference_that_is_in_the_log(club_with, logged_errors, monkeypatch):
    async with club_with(WIN) as club:
        await club.deal()
        with monkeypatch.context() as patch:
            patch.setattr(playing, "advance", lambda *_: 1 / 0)
            answer = refused(await club.press(club.ana, "Hit"))

        assert answer.split("`")[1] in logged_errors.pop().getMessage()
        assert "division" not in answer
        await club.press(club.ana, "Hit")
        assert "[Ts][6h][4d]" in club.text


async def test_no_hand_stands_while_the_gateway_is_down(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.env.bot.on_shard_disconnect(0)
        await club.wait(400)
        await club.env.bot.on_shard_resumed(0)
        await club.wait(290)
        assert "Hit" in club.buttons
        await club.wait(20)
        assert ". -100\n" in club.text


@pytest.mark.parametrize(
    ("status", "code", "told"), [(400, 50035, "Reference"), (403, 50013, "Attach Files")]
)
async def test_an_answer_that_discord_refuses_is_explained(club_with, logged_errors, status, code, told):
    async with club_with() as club:
        club.env.inject_error("POST", CALLBACK, status=status, code=code)
        assert told in refused(await club.slash(club.ana, "stats"))
        logged_errors.clear()


async def test_many_tables_are_all_redrawn_after_a_restart(club_with):
    async with club_with(WIN) as club:
        channels = [club.guild.create_text_channel(f"table-{number}") for number in range(25)]
        for channel in channels:
            await club.ana.slash(channel, "blackjack", bet="1")
        await club.wait(5)
        before = [said(channel.last_message) for channel in channels]

        await club.restart()
        await club.wait(1)

        assert all(said(channel.last_message) != old for channel, old in zip(channels, before, strict=True))
