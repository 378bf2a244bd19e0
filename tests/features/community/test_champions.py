"""The end of a week, a month and a season."""

from tests.club import buttons, said
from tests.databases import query
from tests.features.community.helpers import (
    CARDS,
    DAY,
    HOUR,
    at,
    be_down_until,
    headings,
    new_role,
    places,
    posts,
    score,
    wait_until,
    with_news,
)
from tests.features.records.test_standings import board, ranking
from tests.features.tournaments.helpers import Event, tens

MONDAY = at("01-05")


async def test_a_server_that_set_nothing_sees_no_post_and_can_look_up_the_past(club_with, database):
    async with club_with(CARDS) as club:
        await club.grant(club.ana, 9000)
        await score(club, ana=9000, ben=20)
        requests = len(club.env.http_requests)

        await wait_until(club, MONDAY + HOUR)

        assert club.requests_since(requests) == []
        await score(club, ben=500)
        last_week = await board(club, by="profit", period="last_week")
        assert ranking(last_week) == [("1", "Ana", "+9,000"), ("2", "Ben", "+20")]
        assert not query(database, "SELECT 1 FROM totals WHERE period LIKE '%W01'")

        await wait_until(club, at("02-02 01:00"))
        last_month = await board(club, by="profit", period="last_month")
        assert ranking(last_month) == [("1", "Ana", "+9,000"), ("2", "Ben", "+520")]
        assert ranking(await board(club, by="profit", period="last_week")) == []
        assert not query(database, "SELECT 1 FROM scores WHERE period LIKE '%W0%'")
        hall = (await club.slash(club.ben, "champions")).response
        assert [name for _, name, _ in places(said(hall))] == ["Ben", "Ana", "Ben"]
        await club.ben.click(hall, label="Months")
        assert places(said(hall)) == [("🥇", "Ana", "+9,000"), ("🥈", "Ben", "+520")]


async def test_leavers_and_banned_members_give_way_and_nobody_is_pinged(club_with):
    async with club_with(CARDS) as club:
        crown = await new_role(club)
        news = await with_news(club, champion_role=crown, big_win="0")
        await score(club, ana=300, ben=200, cho=100)
        club.guild.remove_member(club.ana)
        await club.admin("ban", member=club.ben)

        await wait_until(club, MONDAY + 5)

        (post,) = news.history()
        assert places(said(post)) == [("🥇", "Cho", "+100")] and "Cho is the champion" in said(post)
        assert "<@" not in said(post) and club.holders(crown) == ["Cho"]


async def test_the_most_skilful_player_is_named_though_they_lost(club_with):
    cycle = ["Ts", "9d", "8h", "Tc"] * 78  # Eighteen against nineteen, where standing is right.
    async with club_with(shuffle=lambda *_: cycle) as club:
        news = await with_news(club)
        table = (await club.slash(club.ben, "solo", bet="1")).response
        for label in ["Stand", "Same bet"] * 49 + ["Stand"]:
            await club.wait(1)
            await club.ben.click(table, label=label)

        await wait_until(club, MONDAY + 5)

        (post,) = posts(news)
        assert "Most skilful: Ben · 100" in post and "Nobody beat the house" in post
        stats = (await club.slash(club.ben, "stats")).response
        earned, _ = said(await club.ben.click(stats, label="All badges")).split("Still to earn")
        assert "Sharp" in earned and "Most Skilful" in earned
        assert "Podium" not in earned


async def test_a_podium_waits_out_discords_outage_and_a_restart(club_with):
    async with club_with(CARDS) as club:
        crown = await new_role(club)
        news = await with_news(club, champion_role=crown)
        await score(club, ana=300)
        club.env.inject_error("POST", f"/channels/{news.id}/messages", status=503, times=2)
        club.env.inject_error("PUT", "*/roles/*", status=503, times=2)

        await wait_until(club, MONDAY + 5)
        assert posts(news) == [] and club.holders(crown) == []
        await club.restart()
        await club.wait(180)

        assert headings(news) == ["The week's podium"] and club.holders(crown) == ["Ana"]


async def test_a_change_of_zone_moves_the_weeks_end_and_loses_no_round(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club)
        await wait_until(club, at("01-04 20:00"))
        await score(club, ana=100)

        await club.admin("community", time_zone="Tokyo")  # where it is Monday already
        await club.wait(5)
        await club.admin("community", time_zone="Los Angeles")  # and where Sunday has half a day to go
        await score(club, ben=50)
        await wait_until(club, at("01-11 23:59", "America/Los_Angeles"))
        assert len(posts(news)) == 1
        await club.wait(65)

        assert list(map(places, posts(news))) == [[("🥇", "Ana", "+100")], [("🥇", "Ben", "+50")]]


async def test_a_season_ended_by_hand_is_announced_and_may_keep_wallets(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club, keep_wallets=True)
        await score(club, ana=-100, ben=200)

        prompt = (await club.admin("end-season")).response
        await club.boss.click(prompt, label="Yes, end the season")

        (post,) = news.history()
        assert places(said(post)) == [("🥇", "Ben", "+200")]
        assert [await club.balance(who) for who in (club.ana, club.ben)] == [900, 1200]
        assert buttons(post) == ["Play", "Final standings"]
        final = (await club.cho.click(post, label="Final standings")).response
        assert final.ephemeral and ranking(final)[0] == ("1", "Ben", "+200")


async def test_a_notice_is_taken_back_when_seasons_stop_ending_by_themselves(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club, seasons="monthly")
        await wait_until(club, at("01-31 01:00"))

        await club.admin("community", seasons="by hand")
        await wait_until(club, at("02-02"))

        assert headings(news) == ["Season 1 ends", "Season 1 goes on"]


async def test_an_outage_over_two_ends_closes_one_season_and_settles_its_open_hand(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club, seasons="monthly")
        await club.deal()

        await be_down_until(club, at("03-10"))
        await club.wait(DAY)

        assert headings(news) == ["The week's podium", "Season 1 is over"]
        assert places(posts(news)[1]) == [("🥇", "Ana", "1,100")]
        assert await club.balance(club.ana) == 1000


async def test_a_seasons_medals_take_a_profit_from_play(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club)
        for who in (club.ana, club.ben):
            await club.grant(who, 9000)
        await score(club, ben=-100, cho=50)

        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")

        assert places(posts(news)[0]) == [("🥇", "Cho", "1,050")]


async def test_a_hand_that_a_seasons_end_settles_at_midnight_counts_for_the_week_before(club_with):
    async with club_with(CARDS) as club:
        await wait_until(club, at("05-20"))
        news = await with_news(club, seasons="monthly")
        await wait_until(club, at("05-31 23:58"))  # a Sunday
        await club.deal()

        await wait_until(club, at("06-01 00:01"))

        week = next(post for post in posts(news) if "week's podium" in post)
        assert places(week) == [("🥇", "Ana", "+100")]
        assert ranking(await board(club, by="profit", period="week")) == []
        assert ranking(await board(club, by="profit", period="last_month")) == [("1", "Ana", "+100")]


async def test_a_prompt_that_is_out_of_date_ends_nothing_and_a_post_tells_what_happened(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club)
        await score(club, ana=100)
        prompt = (await club.admin("end-season")).response
        await club.admin("community", keep_wallets=True)

        await club.boss.click(prompt, label="Yes, end the season")

        assert "everybody keeps their chips" in said(prompt) and posts(news) == []
        club.env.inject_error("POST", f"/channels/{news.id}/messages", status=503, times=1)
        await club.boss.click(prompt, label="Yes, end the season")
        await club.admin("community", keep_wallets=False)
        await club.wait(120)
        assert "everybody keeps their chips" in posts(news)[0] and await club.balance(club.ana) == 1100


async def test_a_notice_is_given_again_when_it_no_longer_holds_for_the_wallets(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club, seasons="monthly", keep_wallets=True)
        await wait_until(club, at("01-31 01:00"))

        await club.admin("community", keep_wallets=False)

        first, second = posts(news)
        assert "Everybody keeps" in first and "Everybody then starts afresh" in second


async def test_a_podium_is_posted_in_a_stage_channel(club_with):
    async with club_with(shuffle=tens) as club:
        club.channel = club.guild.create_stage_channel("stage")
        event = await Event.under_way(club, club.ana, club.ben, hands=1)

        await event.hand(club.ana, club.ben, ben=10)

        assert "The podium of tournament 1" in said(club.channel.history()[-1])
