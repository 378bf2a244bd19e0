import pytest

from tests.club import said
from tests.features.community.helpers import CARDS, at, new_role, score, wait_until, with_news
from tests.features.community.test_shop import buy, on_sale
from tests.features.privacy.helpers import choose, tables_naming


async def earned(club, who):
    stats = (await club.slash(who, "stats")).response
    page = said(await who.click(stats, label="All badges")).partition("Still to earn")[0]
    return [line.split("\N{NO-BREAK SPACE}")[1] for line in page.splitlines() if "\N{NO-BREAK SPACE}" in line]


@pytest.mark.parametrize(
    ("cards", "moves", "badges"),
    [
        ("As 9d Kh 7c", "", ["Natural"]),
        ("Ts 9d 6h 8c 5s", "Hit", ["Cool Head"]),
        ("Ts 5d 6h Tc 5s 2d", "Hit", []),  # A win, but that was a hand to stand on.
        ("Ts 9d 6h 8c Td", "Hit", []),
        ("As 6d Ah Tc 9s 9h 2d", "Split", ["Two Aces"]),
        ("2s 9d 3h 8c 2d 4s 9c", "Hit Hit Hit Stand", ["Five Cards"]),
        ("8s 6d 8h Tc 3s Td Th Kc", "Split Double Stand", ["Two Eights", "Split and Double"]),
        (
            "8s 6d 8h Tc 8d 8c Ts Th Td Ks Kd",
            "Split Split Split Stand Stand Stand Stand",
            ["Two Eights", "Four-Way Split"],
        ),
    ],
)
async def test_a_badge_goes_to_good_play_that_wins(club_with, cards, moves, badges):
    async with club_with(cards) as club:
        await club.deal()
        for move in moves.split():
            await club.press(club.ana, move)

        assert await earned(club, club.ana) == badges


async def test_a_mistake_ends_a_run_and_a_badge_outlasts_the_season_and_pays_nothing(club_with):
    async with club_with(CARDS) as club:
        for net in (1, 1, -1, *[1] * 9):
            await score(club, ana=net)
        assert "By the Book ▰▰▰▰▱\N{NO-BREAK SPACE}9/10" in said(await club.slash(club.ana, "stats"))

        await score(club, ana=1)
        assert await club.balance(club.ana) == 1011
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")

        assert await earned(club, club.ana) == ["By the Book", "Season's Winner"]


async def test_a_download_has_badges_honours_and_roles_and_deleting_takes_the_name_off_them(
    club_with, database
):
    async with club_with(CARDS) as club:
        await with_news(club, champion_role=await new_role(club, "Champion"), big_win="100")
        role = await on_sale(club, days=30)
        await buy(club, club.ana, role)
        await score(club, ana=200)
        await wait_until(club, at("01-05 00:01"))
        assert await earned(club, club.ana) == ["On the Podium", "Champion"]

        download = (await club.download(await choose(club, club.ana, "Download my data"))).decode()
        assert all(word in download for word in ("champion", "honours", str(role.id)))
        await choose(club, club.ana, "Delete my data", "Yes, delete it")

        assert "🥇 A player · +200" in said(await club.slash(club.ben, "champions"))
        assert not {"badges", "honours", "announcements"} & tables_naming(database, club.ana.id)
        await wait_until(club, at("02-01"))
        assert club.holders(role) == []
