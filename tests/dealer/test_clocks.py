"""Clocks that are fair on a phone, and that keep going."""

from datetime import timedelta

import discord

from tests.club import refused
from tests.dealer.helpers import PAIR, WIN, play_a_round


async def test_a_late_first_bet_leaves_the_others_their_whole_time(club_with):
    async with club_with(PAIR) as club:
        await play_a_round(club, club.ana, club.ben)
        await club.wait(58)
        await club.press(club.ana, "Same bet")
        await club.wait(14)
        await club.press(club.ben, "Same bet")
        assert "Ben · bet 100" in club.text and "Hit" in club.buttons


async def test_opening_the_form_earns_one_extension(club_with):
    async with club_with(PAIR) as club:
        await play_a_round(club, club.ana, club.ben)
        await club.press(club.ana, "Same bet")
        await club.wait(14)
        before = len(club.env.http_requests)
        await club.press(club.ben, "Bet")
        assert len(club.requests_since(before)) == 1
        await club.wait(10)
        await club.press(club.ben, "Bet")
        assert "Waiting for Ben" in club.text

        await club.wait(1)

        assert "Dealt without Ben" in club.text


async def test_a_form_that_is_sent_in_time_delays_nothing(club_with):
    async with club_with(PAIR) as club:
        await club.bet(club.ana)
        await club.ben.submit_modal(await club.press(club.ben, "Bet"), {"answer": "10"})
        await club.wait(15)
        assert "Hit" in club.buttons


async def test_a_lone_player_has_as_long_for_insurance_as_for_a_move(club_with):
    async with club_with("Ts Ad 6h 7c") as club:
        await club.deal()
        assert "<t:" not in club.text
        await club.wait(299)
        assert "Insure" in club.buttons
        await club.wait(1)
        assert "No insurance: time ran out" in club.text and "<t:" not in club.text


async def test_leave_stands_at_once_or_when_play_arrives(club_with):
    async with club_with("Ts Td Tc 9d Kh Kd 6c 8c") as club:
        await club.deal(club.ana, club.ben, club.cho)
        await club.press(club.cho, "Leave")
        await club.wait(20)
        await club.press(club.ana, "Leave")
        await club.wait(29)
        assert "Your turn, Ben" in club.text and "30 s a move" in club.text

        await club.press(club.ben, "Stand")

        assert "timed out" not in club.text
        assert [await club.balance(each) for each in club.players[:3]] == [1100, 1100, 900]


async def test_nobody_waits_for_a_player_who_timed_out(club_with):
    async with club_with(PAIR) as club:
        await club.admin("table", seats=2)
        await club.deal(club.ana, club.ben)
        await club.press(club.ana, "Stand")
        await club.wait(30)
        assert "Ben · bet 100 · ⏱️ timed out" in club.text

        await club.bet(club.cho)
        assert "full" in refused(await club.press(club.ben, "Same bet"))
        await club.press(club.ana, "Same bet")

        assert "Your turn, Ana" in club.text and "Cho · bet 100" in club.text


async def test_clocks_run_on_when_the_system_clock_is_set_back(club_with, monkeypatch):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        with monkeypatch.context() as patch:
            right = discord.utils.utcnow
            patch.setattr(discord.utils, "utcnow", lambda: right() - timedelta(hours=1))
            await club.wait(31)
            assert "Your turn, Ben" in club.text
            await club.wait(30)
            assert "Same bet" in club.buttons


async def test_clocks_wait_while_the_server_is_unavailable(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        guild = club.env.bot.get_guild(club.guild.id)
        guild.unavailable = True
        await club.wait(400)
        guild.unavailable = False
        await club.wait(290)
        assert "Hit" in club.buttons
        await club.wait(20)
        assert "timed out" in club.text
