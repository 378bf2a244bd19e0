"""Setting up: the three questions, the lobby, the time zone, and what an admin is told."""

import discord
import pytest

from tests.club import buttons, refused, said
from tests.features.community.helpers import CARDS, at, moments, new_role, posts, score, wait_until, with_news

LOBBY = ["Table", "Solo hand", "Daily", "Challenge", "Practice tournament", "Leaderboard"]


def answers(result):
    return "\n".join(said(each) for each in (result.response, *result.followups))


async def test_four_answers_open_the_casino_and_each_of_the_lobbys_buttons_leads_somewhere(club_with):
    async with club_with(CARDS) as club:
        lounge, news = (club.guild.create_text_channel(name) for name in ("lounge", "news"))
        page = (await club.admin("setup")).response
        await club.boss.select(page, ["en"])
        await club.boss.select(page, [lounge])
        await club.boss.select(page, ["America/Sao_Paulo"])
        await club.boss.select(page, [news])

        assert "The casino is open" in said(page)
        assert moments(said(page)) == [at("01-05", "America/Sao_Paulo")]
        assert f"<#{lounge.id}>" in refused(await club.bet(club.ana))
        (lobby,) = lounge.history()
        before = said(lobby)
        await club.restart()
        answers = [await club.ana.click(lobby, label=label) for label in LOBBY]
        table, solo, daily, challenge, practice, board = answers
        assert "Hand 1" in said(challenge) and "three computers" in refused(practice)

        assert "The table is open" in said(table) and "Solo" in refused(solo)
        assert "200" in said(daily) and "Ana · 1,200" in refused(board)
        await club.ana.click(solo.response, label="Play 50")
        await club.ana.click(solo.response, label="Stand")
        assert await club.balance(club.ana) == 1250
        assert said(lounge.history()[0]) == before and buttons(lounge.history()[0]) == LOBBY
        assert posts(news) == []


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("são paulo", "`America/Sao_Paulo`"),
        (" europe/BERLIN ", "`Europe/Berlin`"),
        ("UTC+2", "An offset will not do"),
        ("GMT+2", "Africa/Johannesburg"),
        ("東京", "`Asia/Tokyo`"),
        ("../../etc/passwd", "is not a time zone"),
    ],
)
async def test_a_zone_is_read_as_people_type_it(club_with, typed, answer):
    async with club_with() as club:
        assert answer in said(await club.admin("community", time_zone=typed))


async def test_zones_are_suggested_by_city(club_with):
    async with club_with() as club:
        found = await club.boss.autocomplete(club.channel, "casino community", "time_zone", "kolk")

        assert [choice["value"] for choice in found] == ["Asia/Kolkata"]


async def test_the_day_turns_at_the_servers_midnight_and_no_change_of_zone_pays_twice(club_with):
    async def claims():
        before = await club.balance(club.ana)
        await club.slash(club.ana, "daily")
        return await club.balance(club.ana) - before

    async with club_with() as club:
        await club.admin("community", time_zone="Sao Paulo")
        await wait_until(club, at("01-01 20:00", "America/Sao_Paulo"))
        assert await claims() == 200
        await wait_until(club, at("01-01 23:59", "America/Sao_Paulo"))
        assert await claims() == 0
        for zone in ("Tokyo", "Pacific/Kiritimati", "Honolulu", "Sao Paulo"):
            await club.admin("community", time_zone=zone)
            assert await claims() == 0
        await club.wait(61)
        assert await claims() == 225


async def test_a_streak_survives_a_missed_date_if_the_claims_are_under_48_hours_apart(club_with):
    async with club_with() as club:
        for moment in ("01-01 23:00", "01-03 22:00", "01-05 23:00"):
            await wait_until(club, at(moment))
            await club.slash(club.ana, "daily")

        assert await club.balance(club.ana) == 1000 + 200 + 225 + 200


async def test_a_deleted_channel_or_role_is_told_once_and_the_rest_goes_on(club_with):
    async with club_with(CARDS) as club:
        crown = await new_role(club)
        news = await with_news(club, champion_role=crown)
        await score(club, ana=100)
        club.env.backend.delete_channel(news.id)
        await wait_until(club, at("01-05 00:01"))
        assert club.holders(crown) == ["Ana"]
        club.env.backend.delete_role(club.guild.id, crown.id)
        await club.env.settle()

        assert "deleted" not in answers(await club.slash(club.ana, "balance"))
        told = answers(await club.slash(club.boss, "balance"))

        assert "announcements was deleted" in told and "champion's role was deleted" in told
        assert "deleted" not in answers(await club.slash(club.boss, "balance"))


async def test_manage_roles_is_asked_for_only_with_a_role_feature_and_the_crown_waits_for_it(club_with):
    async with club_with(CARDS) as club:
        (dealers,) = club.env.bot.get_guild(club.guild.id).me.roles[1:]
        await club.permit(dealers, manage_roles=False)
        crown, news = await new_role(club), club.guild.create_text_channel("news")
        assert "Manage Roles" not in answers(await club.admin("community", announcements=news))

        asked = answers(await club.admin("community", champion_role=crown))

        assert "Manage Roles" in asked and f"guild_id={club.guild.id}" in asked
        await score(club, ana=100)
        requests = len(club.env.http_requests)
        await wait_until(club, at("01-05 00:01"))
        assert len(posts(news)) == 1 and not any("/roles/" in each for each in club.requests_since(requests))
        assert "Manage Roles" not in answers(await club.slash(club.boss, "balance"))
        await club.permit(dealers, manage_roles=True)
        await club.wait(3600)
        assert club.holders(crown) == ["Ana"]


async def set_up_as_it_is(club, channel):
    page = (await club.boss.slash(channel, "casino setup")).response
    for label in ("Keep it as it is",) * 3 + ("No announcements",):
        await club.boss.click(page, label=label)
    return page


async def test_the_lobby_follows_the_settings_across_a_restart(club_with):
    async with club_with() as club:
        await set_up_as_it_is(club, club.channel)
        await club.restart()

        def lobby():
            (posted,) = (each for each in club.channel.history() if not each.flags.ephemeral)
            return posted

        await club.admin("table", solo=False)
        await club.admin("economy", daily=0, challenge=False)
        assert buttons(lobby()) == ["Table", "Practice tournament", "Leaderboard"]
        await club.admin("language", language="de")
        assert buttons(lobby())[0] == "Tisch"
        await club.admin("channels", allow=club.guild.create_text_channel("lounge"))
        assert len(buttons(lobby())) == 1


async def test_a_set_up_in_a_private_channel_asks_where_the_lobby_goes(club_with):
    async with club_with() as club:
        closed, opened = (discord.PermissionOverwrite(view_channel=each) for each in (False, True))
        office = club.guild.create_text_channel(
            "office", overwrites={club.guild.default_role: closed, club.admins: opened}
        )
        await club.env.settle()

        page = await set_up_as_it_is(club, office)

        assert "Where does the lobby go?" in said(page) and posts(office) == []
        await club.boss.select(page, [club.channel])
        assert "The casino is open" in said(page) and "blackjack lobby" in posts(club.channel)[0]
