import io
import json
import re

from PIL import Image

from tests.club import buttons, refused, said
from tests.databases import faults, query, tamper
from tests.features.challenge.helpers import WORST, begin, finish, labels, press, puzzles_in
from tests.features.community.helpers import CARDS, at, places, posts, score, wait_until, with_news
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.records.test_badges import earned
from tests.features.records.test_standings import board, ranking

ALL_GREEN = "🟩" * 5


def score_on(page):
    return int(re.search(r"(\d+) of 100", said(page))[1])


async def test_everybody_gets_the_same_hands_and_is_paid_once_by_score(club_with, database):
    async with club_with() as club:
        first = await begin(club, club.ana)
        assert first.ephemeral and said(first) == said(await begin(club, club.ben))
        other = club.another_server()
        assert said(first) != said(await begin(other, other.ana))
        tamper(database, f"DELETE FROM challenges WHERE server = {other.guild.id}")

        best, worst = await finish(club, database, club.ana), await finish(club, database, club.ben, WORST)
        assert ALL_GREEN in said(best) and "#1 of 1 today" in said(best) and "+400 chips" in said(best)
        assert "🟩" not in said(worst) and "#2 of 2 today" in said(worst)
        assert buttons(await begin(club, club.ana)) == ["Share", "Answers", "Play"]
        assert await club.balance(club.ana) == 1400
        assert await club.balance(club.ben) == 1200 + 2 * score_on(worst)
        assert "+400 · challenge" in said(await club.admin("ledger", member=club.ana))
        assert ranking(await board(club, by="challenge"))[0] == ("1", "Ana", "100")
        assert refused(await club.ben.click(worst, label="Answers")).count("→") == 5

        shared = (await club.ana.click(best, label="Share")).response
        assert not shared.ephemeral and ALL_GREEN in said(shared) and "[" not in said(shared)
        assert "already" in refused(await club.ana.click(best, label="Share"))
        assert "Hand 1" in refused(await club.cho.click(shared, label="Play today's challenge"))

        tamper(database, "UPDATE challenge_attempts SET paid = paid + 1")
        assert "challenge's prize" in faults(database)[0]
        tamper(database, "UPDATE challenge_attempts SET paid = paid - 1")


async def test_an_attempt_outlasts_a_second_tap_a_restart_new_rules_and_a_seasons_end(club_with, database):
    async with club_with() as club:
        page = await begin(club, club.ana)
        seen, puzzles = page.message, puzzles_in(database)
        await press(club.ana, page, labels(puzzles[:1])[:-1])
        for label in buttons(seen):
            await club.press_old(club.ana, seen, label)
        assert "20 of 20 points" in said(page) and "Played best by 1 of 1" in said(page)

        await club.restart()
        await club.admin("rules", preset="single-deck")
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        page = await press(club.ana, await begin(club, club.ana), labels(puzzles[1:3]))
        assert "Other rules:" in said(page) and "Hint" not in buttons(page)
        assert "Not yet seen" in said(await press(club.ana, page, labels(puzzles[3:4])))
        assert score_on(await press(club.ana, page, labels(puzzles[4:]))) == 100
        assert await club.balance(club.ana) == 1400


async def test_a_ban_a_break_or_the_setting_stops_it_and_deleting_gives_no_second_attempt(
    club_with, database
):
    async with club_with() as club:
        page = await begin(club, club.ben)
        await club.admin("ban", member=club.ben)
        assert "banned" in refused(await club.ben.click(page, label="Hit"))
        await choose(club, club.cho, "A day", "Yes, start my break")
        assert "break" in refused(await club.slash(club.cho, "challenge"))

        await finish(club, database, club.ana)
        download = json.loads(await club.download(await choose(club, club.ana, "Download my data")))
        assert download["challenges"][0]["grid"] == ALL_GREEN
        await choose(club, club.ana, "Delete my data", "Yes, delete it")
        assert "today's attempt" in refused(await club.slash(club.ana, "challenge"))
        await wait_until(club, at("01-02 00:01"))
        assert not {"challenge_attempts", "sitting_out"} & tables_naming(database, club.ana.id)
        assert "Hand 1" in said(await begin(club, club.ana))

        assert "Challenge" in buttons((await club.slash(club.ana, "daily")).response)
        await club.admin("economy", challenge=False)
        assert "turned off" in refused(await club.slash(club.ana, "challenge"))


async def test_the_morning_has_the_results_and_the_week_names_the_sharpest(club_with, database):
    async with club_with() as club:
        news = await with_news(club)
        await finish(club, database, club.ana)
        late, its_moves = await begin(club, club.ben), labels(puzzles_in(database))
        assert posts(news) == []
        await wait_until(club, at("01-02 00:01"))
        (post,) = news.history()
        assert f"{ALL_GREEN} 100 Ana 👑" in said(post) and "→" in said(post) and "<@" not in said(post)
        assert refused(await club.cho.click(post, label="Answers")).count("→") == 5

        assert "That day is over" in said(await press(club.ben, late, its_moves))
        assert await club.balance(club.ben) == 1400
        assert "2 days in a row" in said(await finish(club, database, club.ana))
        assert ranking(await board(club, period="today")) == [("1", "Ana", "100")]
        assert ranking(await board(club, by="challenge", period="week")) == [("1", "Ana", "200")]

        for moment in ("01-03 00:01", "01-04 00:01", "01-05 00:01"):
            await wait_until(club, at(moment))
        _, second, week = posts(news)  # Nobody played on the last two days.
        assert "played 2 days in a row" in second and "Sharpest: Ana · 200 points" in week
        assert "Sharpest: Ana" in said(await club.slash(club.ben, "champions"))
        assert await earned(club, club.ana) == ["Full Marks", "Sharpest"]
        await wait_until(club, at("01-10 00:01"))
        assert not query(database, "SELECT 1 FROM challenges UNION SELECT 1 FROM challenge_attempts")


async def test_a_finished_challenge_keeps_the_dailys_streak_for_a_week(club_with, database):
    async def dailies():
        answers = [said(await club.slash(who, "daily")) for who in (club.ana, club.ben)]
        return [int(re.search(r"\d+", each)[0]) for each in answers]

    async with club_with() as club:
        await dailies()
        await finish(club, database, club.ana)
        await begin(club, club.ben)
        await wait_until(club, at("01-08 12:00"))
        assert await dailies() == [225, 200]
        await wait_until(club, at("01-11 12:00"))
        assert await dailies() == [200, 200]


async def test_a_change_of_zone_never_brings_a_day_back(club_with, database):
    async with club_with() as club:
        await finish(club, database, club.ana)
        await club.admin("community", time_zone="Los Angeles")  # where it is still yesterday
        assert "Share" in buttons(await begin(club, club.ana))


async def test_a_seasons_podium_leaves_out_gifts_even_from_a_deleted_account(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club)
        await score(club, ana=10, ben=50)
        await club.slash(club.cho, "give", member=club.ana, amount="900")
        await club.slash(club.ana, "give", member=club.cho, amount="100")
        await choose(club, club.cho, "Delete my data", "Yes, delete it")
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        assert places(posts(news)[0]) == [("🥇", "Ben", "1,050"), ("🥈", "Ana", "1,010")]


async def test_a_felt_is_paid_for_once_and_outlasts_the_season(club_with):
    async def look_at(who):
        page = (await club.slash(who, "shop")).response
        await who.select(page, ["ocean"])
        return page

    async def is_blue(who):
        """The picture that they share, and their table's if it has one."""
        dealt = await club.slash(who, "solo", bet="1")
        pictures = [await club.download(dealt)] if dealt.response.attachments else []
        await who.click(dealt.response, label="Stand")
        pictures.append(await club.download(await who.click(dealt.response, label="Share")))
        colours = [Image.open(io.BytesIO(each)).resize((1, 1)).getpixel((0, 0)) for each in pictures]
        return len(pictures) == 2 and all(blue > green for _, green, blue in colours)

    async with club_with(CARDS) as club:
        assert buttons(await look_at(club.ana)) == ["Back to the shop"]
        await club.admin("economy", daily=30)
        page = await look_at(club.ana)
        seen = page.message
        await club.ana.click(page, label="Buy for 300")
        await club.press_old(club.ana, seen, "Buy for 300")
        assert await club.balance(club.ana) == 700
        assert "-300 · shop: Ocean felt" in said(await club.admin("ledger", member=club.ana))

        stale = await look_at(club.ben)
        await club.admin("economy", daily=40)
        assert "terms have changed" in refused(await club.ben.click(stale, label="Buy for 300"))
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        page = await look_at(club.ana)
        assert "In use" in said(page)
        assert await is_blue(club.ana) and not await is_blue(club.ben)
        await club.ana.click(page, label="Put it away")
        assert not (await club.slash(club.ana, "solo")).response.attachments
        assert buttons(page)[0] == "Use it"
