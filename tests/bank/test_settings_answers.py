"""What the answer to a change of settings tells the admin."""

import re

import discord

from bot.bank.terms import SECTIONS
from bot.text.descriptions import described
from bot.text.localizer import Localizer
from tests.club import said


async def test_solo_play_is_on_until_the_server_or_a_channel_turns_it_off(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        assert "`/solo` deals" in said(await club.slash(club.ana, "rules"))

        assert "`solo` false (was true)" in said(await club.admin("table", solo=False))
        await club.admin("table", solo=True, channel=other)

        assert "Solo play is turned off" in said(await club.slash(club.ana, "rules"))
        assert "`/solo` deals" in said(await club.ana.slash(other, "rules"))


async def test_a_reset_names_what_it_dropped_and_what_still_holds_here(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        await club.admin("table", seats=5, turn_seconds=60)
        await club.admin("table", seats=2, channel_only=True)
        await club.admin("table", hints=False, channel=other)

        answer = said(await club.admin("table", reset=True))

        assert "Dropped for the whole server: `seats` 5 and `turn_seconds` 60." in answer
        assert "This channel keeps its own `seats` 2." in answer
        assert f"Other settings still hold in {other.mention}." in answer
        assert "has 2 seats" in said(await club.slash(club.ana, "rules"))

        answer = said(await club.admin("table", reset=True, channel_only=True))

        assert f"Dropped for {club.channel.mention}: `seats` 2." in answer
        assert "`seats` 7 (was 2)" in answer and "keeps its own" not in answer
        assert "Nothing was dropped" in said(await club.admin("table", reset=True, channel_only=True))


async def test_a_reset_in_a_thread_names_what_its_parent_still_sets(club_with):
    async with club_with() as club:
        parent = await club.env.bot.fetch_channel(club.channel.id)
        await parent.create_thread(name="side", type=discord.ChannelType.public_thread)
        (thread,) = club.channel.threads
        await club.admin("table", seats=2, channel_only=True)
        await club.boss.slash(thread, "casino table", hints=False, channel_only=True)

        answer = said(await club.boss.slash(thread, "casino table", reset=True, channel_only=True))

        assert f"Dropped for {thread.mention}: `hints` false." in answer
        assert f"follows {club.channel.mention}, which keeps its own `seats` 2" in answer


async def test_a_reset_of_the_economy_or_the_rules_is_named_too(club_with):
    async with club_with() as club:
        await club.admin("economy", daily=5)
        await club.admin("rules", penetration=50)
        assert "Dropped for the whole server: `daily` 5." in said(await club.admin("economy", reset=True))
        assert "whole server: `penetration` 50." in said(await club.admin("rules", reset=True))


async def test_a_bailout_below_the_lowest_minimum_is_pointed_out_however_it_comes_about(club_with):
    warning = "The bailout of 100 is below the lowest minimum bet, 150"
    async with club_with() as club:
        cheap = club.guild.create_text_channel("cheap")
        assert warning in said(await club.admin("table", min_bet=150))
        assert "is below" not in said(await club.admin("economy", bailout=150))
        assert "is below" not in said(await club.admin("economy", bailout=0))
        assert warning in said(await club.admin("economy", bailout=100))
        assert "is below" not in said(await club.admin("table", min_bet=100, channel=cheap))
        assert warning in said(await club.admin("channels", allow=club.channel))
        assert warning in said(await club.admin("settings"))


async def test_new_starting_chips_are_said_to_miss_those_who_have_a_wallet(club_with):
    async with club_with() as club:
        assert "already have a wallet" not in said(await club.admin("economy", starting_chips=2000))
        await club.slash(club.ana, "daily")

        assert "already have a wallet" in said(await club.admin("economy", starting_chips=5000))

        assert [await club.balance(player) for player in (club.ana, club.ben)] == [2200, 5000]
        assert "already have a wallet" not in said(await club.admin("economy", daily=5))
        assert "below the lowest minimum" in said(await club.admin("economy", starting_chips=0))


async def test_rules_that_give_players_the_edge_are_pointed_out_wherever_they_hold(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        assert "give players the edge" not in said(await club.admin("rules", penetration=50))
        answer = said(await club.admin("rules", blackjack_pays="2:1", channel=other))
        assert "give players the edge: perfect play wins 1.767%" in answer
        assert f"give players the edge in {other.mention}" in said(await club.admin("rules", penetration=60))
        assert "favour you" in said(await club.ana.slash(other, "rules"))


async def test_a_range_of_bets_that_pays_a_counter_is_pointed_out_and_the_advice_ends_it(club_with):
    async with club_with() as club:
        answer = said(await club.admin("table", min_bet=10))
        edge, largest = re.search(r"about \+([\d.]+)% on the best 5%.*`max_bet` to (\d+)", answer).groups()
        assert 1.5 <= float(edge) <= 1.9

        assert "counting" not in said(await club.admin("table", max_bet=int(largest)))
        assert "counting" in said(await club.admin("table", max_bet=int(largest) + 1))
        assert "counting" not in said(await club.admin("rules", penetration=20))


async def test_a_setting_that_can_have_no_effect_is_pointed_out(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        await club.admin("channels", allow=club.channel)
        assert "makes no difference" in said(await club.admin("economy", daily=0, streak_bonus=5))
        assert "makes no difference" in said(await club.admin("table", seats=1, pace="together"))
        assert "Play is not allowed" in said(await club.admin("table", seats=3, channel=other))


async def test_a_change_of_nothing_is_not_logged(club_with):
    async with club_with() as club:
        for section, options in (
            ("rules", {}),
            ("rules", {"preset": "classic"}),
            ("rules", {"reset": True}),
            ("table", {"seats": 7}),
            ("table", {"reset": True, "channel_only": True}),
            ("economy", {"currency": " chips "}),
        ):
            assert "Nothing has changed" in said(await club.admin(section, **options))
        await club.admin("channels", everywhere=True)
        assert "Nothing has been changed" in said(await club.admin("log"))

        for _ in range(2):
            await club.admin("table", seats=3)

        assert re.findall("`seats`.*", said(await club.admin("log"))) == ["`seats` 7 → 3"]


async def test_the_settings_page_is_quiet_about_defaults_and_marks_what_differs(club_with):
    async with club_with() as club:
        page = said(await club.admin("settings"))
        assert not re.search("⚠️|💡|✏️|_", page)
        for section in SECTIONS.values():
            values = section.kind()
            for name, description in described(section.kind).items():
                words = description.words(getattr(values, name))
                assert Localizer().say(words.label or words.sentence).replace("**", "") in page

        await club.admin("table", turn_seconds=60, seats=7)
        await club.admin("rules", decks=6, channel_only=True)
        page = said(await club.admin("settings"))
        assert re.findall("✏️.*\n.*", page) == ["✏️ 60 s to move\n-# `turn_seconds` 60 · default: 30"]
        assert "6 decks 📌" in page and "⚠️" not in page

        await club.admin("rules", blackjack_pays="2:1")
        assert "⚠️ These rules give players the edge" in said(await club.admin("settings"))
