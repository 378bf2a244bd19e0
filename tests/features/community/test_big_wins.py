from tests.features.community.helpers import CARDS, DAY, headings, posts, score, with_news
from tests.features.privacy.helpers import choose


async def test_records_and_big_wins_are_posted_but_never_flood(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club, big_win="500")
        await score(club, ana=99)  # A record, but a small one.
        await score(club, ana=100)
        await score(club, ben=900)  # Too soon after the last.
        assert posts(news)[0].splitlines()[1] == "Ana won 100 chips in one round. The record was 99."
        await club.wait(600)
        await score(club, ana=499)
        assert headings(news) == ["A server record"]

        for _ in range(7):
            await score(club, ben=500)
            await club.wait(600)
        assert headings(news) == ["A server record", *["A big win"] * 5]

        await club.wait(DAY)
        await score(club, ben=500)
        assert len(posts(news)) == 7 and not any("<@" in post for post in posts(news))


async def test_a_member_can_keep_their_wins_out_even_by_deleting_their_data(club_with):
    async with club_with(CARDS) as club:
        news = await with_news(club, big_win="100")
        await choose(club, club.ana, "Keep my wins quiet")
        await choose(club, club.ana, "Delete my data", "Yes, delete it")
        await club.grant(club.ana, 1000)
        await score(club, ana=500)
        assert posts(news) == []

        await choose(club, club.ana, "Allow announcements")
        await score(club, ana=200)

        assert headings(news) == ["A big win"]
