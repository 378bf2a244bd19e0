"""The greeting on joining a server, and what set-up offers at its end."""

import discord

from cogs.admin.greeting import greet
from tests.club import buttons, refused, said
from tests.features.community.helpers import CARDS, at, moments, new_role, posts, score, wait_until
from tests.features.community.test_setup import set_up_as_it_is


async def join(club):
    await greet(club.env.bot.casino, club.env.bot.get_guild(club.guild.id))


async def test_it_greets_once_and_each_button_leads_on(club_with):
    async with club_with() as club:
        await club.env.settle()
        await join(club)
        await join(club)
        (greeting,) = club.channel.history()
        assert buttons(greeting) == ["Play", "Set up"]

        await club.restart()
        assert "Manage Server" in refused(await club.ana.click(greeting, label="Set up"))
        assert "step 1" in refused(await club.boss.click(greeting, label="Set up"))
        await club.ana.click(greeting, label="Play")
        assert club.tables() and buttons(club.channel.history()[0]) == ["Play", "Set up"]


async def test_it_passes_over_a_read_only_channel_and_a_server_that_has_played(club_with):
    async with club_with() as club:
        club.env.backend.delete_channel(club.channel.id)
        read_only = {club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
        rules, club.channel = (
            club.guild.create_text_channel("rules", overwrites=read_only),
            club.guild.create_text_channel("chat"),
        )
        await club.env.settle()
        await join(club)
        assert posts(rules) == [] and len(posts(club.channel)) == 1

        await club.slash(club.ana, "daily")
        club.env.backend.delete_channel(club.channel.id)
        other = club.guild.create_text_channel("other")
        await club.env.settle()
        await join(club)
        assert posts(other) == []


async def test_set_up_offers_the_champions_role_and_monthly_seasons_until_they_are_taken(club_with):
    async with club_with(CARDS) as club:
        crown = await new_role(club)
        page = await set_up_as_it_is(club, club.channel)
        assert "balances then start afresh" in said(page)
        assert "goes to each week's winner" in refused(await club.boss.select(page, [crown]))
        for _ in range(2):
            assert moments(refused(await club.boss.click(page, label="Monthly seasons"))) == [at("02-01")]
        await score(club, ana=100)
        await wait_until(club, at("01-05 00:01"))
        assert club.holders(crown) == ["Ana"]
        assert buttons(await set_up_as_it_is(club, club.channel)) == ["Choose the tables' look"]
