"""Leaderboards, stats and history."""

import io
import re

from PIL import Image

from tests.club import buttons, options, parts, refused, said

DAY = 24 * 60 * 60
WIN, LOSE, PUSH, BLACKJACK = "Ts 9d Kh 8c ", "Ts Td 8h Tc ", "Ts 9d 8h 9c ", "As 9d Kh 7c "


def ranking(message):
    return re.findall(r"^(\d+)\. (\S+) · ([^\s]+)", said(message), re.MULTILINE)


async def play(club, who, *bets):
    for bet in bets:
        await club.bet(who, bet)
        for label in ("Deal", "Stand"):
            if label in club.buttons:
                await club.press(who, label)
    await club.press(who, "Leave")


async def board(club, who=None, **choices):
    return (await club.slash(who or club.ana, "leaderboard", **choices)).response


async def test_pages_share_ranks_show_the_caller_and_survive_a_restart(club_with):
    async with club_with() as club:
        for number, balance in enumerate([900] * 2 + [800] * 10 + [700]):
            await club.grant(club.member(f"m{number}"), balance)
        await club.grant(club.ana, 5)
        page = await board(club)
        assert [rank for rank, _, _ in ranking(page)] == ["1", "1", *["3"] * 8]
        assert "Ana, you are #14 of 14, with 5" in said(page)
        await club.restart()

        copy = await club.ben.click(page, label="Next")
        assert "not ranked" in refused(copy)
        assert "page 1 of 2" in said(page)
        await club.ana.click(page, label="Next")

        assert [rank for rank, _, _ in ranking(page)] == ["3", "3", "13", "14"]
        assert buttons(page) == ["Previous"]


async def test_each_board_counts_play_alone(club_with):
    async with club_with(WIN + BLACKJACK + PUSH + WIN + LOSE + WIN) as club:
        await play(club, club.ana, 10, 10, 10, 10, 10)
        await play(club, club.ben, 20)
        await club.slash(club.ana, "give", member=club.ben, amount="500")
        await club.slash(club.ben, "daily")
        page = await board(club)
        found = {"chips": ranking(page)}
        for name in ("profit", "hands_won", "blackjacks", "biggest_win", "streak"):
            menu = next(part["custom_id"] for part in parts(page) if part["type"] == 3)
            await club.ana.select(page, [name], custom_id=menu)
            found[name] = ranking(page)

        assert {name: [f"{who} {score}" for _, who, score in rows] for name, rows in found.items()} == {
            "chips": ["Ben 1,720", "Ana 525"],
            "profit": ["Ana +25", "Ben +20"],
            "hands_won": ["Ana 3", "Ben 1"],
            "blackjacks": ["Ana 1", "Ben 0"],
            "biggest_win": ["Ben 20", "Ana 15"],
            "streak": ["Ana 3", "Ben 1"],
        }


async def test_weeks_and_months_start_afresh(club_with):
    async with club_with(BLACKJACK * 3) as club:
        await play(club, club.ana, 100)
        await club.wait(32 * DAY)  # to Monday 2 February
        await play(club, club.ana, 10)
        await club.wait(7 * DAY)
        await play(club, club.ana, 2)
        page, profits = await board(club, period="week"), []
        for period in ("week", "month", "season"):
            menu = [part["custom_id"] for part in parts(page) if part["type"] == 3][1]
            await club.ana.select(page, [period], custom_id=menu)
            profits.append(ranking(page)[0][2])
        assert profits == ["+3", "+18", "+168"]


async def test_a_leaver_drops_off_after_the_answer_and_is_back_on_returning(club_with):
    async with club_with() as club:
        for player, balance in zip(club.players, (100, 300, 200), strict=False):
            await club.grant(player, balance)
        club.guild.remove_member(club.ben)
        before = len(club.env.http_requests)

        page = await board(club)

        assert club.requests_since(before)[0].endswith("/callback")
        assert ranking(page) == [("1", "Cho", "200"), ("2", "Ana", "100")]
        before = len(club.env.http_requests)
        assert "Ben" not in said(await board(club))
        assert len(club.requests_since(before)) == 1

        club.guild.add_member(club.ben.user)
        await club.wait(300)
        assert ranking(await board(club))[0] == ("1", "Ben", "300")


async def test_stats_has_the_record_and_a_described_chart(club_with):
    async with club_with(WIN + BLACKJACK + PUSH + LOSE + LOSE) as club:
        assert "No rounds" in said(await club.slash(club.ana, "stats"))
        await play(club, club.ana, 10, 10, 10, 10, 40)

        answer = await club.slash(club.ben, "stats", member=club.ana)
        opened = await club.ben.click(answer.response, label="Details")
        details = refused(opened)

        for fact in ("5 rounds · net -25", "Wagered 80", "Wins 2 · pushes 1 · losses 2", "Blackjacks 1"):
            assert fact in details
        assert "Streak: 2 lost · best 2 · worst 2" in details
        assert Image.open(io.BytesIO(await club.download(answer))).format == "JPEG"
        assert Image.open(io.BytesIO(await club.download(opened))).format == "PNG"
        (card,) = (part for part in parts(answer.response) if part["type"] == 12)
        assert "975" in card["items"][0]["description"]


async def test_history_pages_and_opens_a_round_in_full(club_with):
    async with club_with("8s 5c Ad 8h 6c 6h  3s Td 9h  Ks " + BLACKJACK * 8) as club:
        await club.deal(club.ana, club.ben)
        await club.press(club.ana, "Insure")
        await club.press(club.ben, "No insurance")
        await club.press(club.ana, "Split", "Double", "Stand")
        await club.press(club.ben, "Hit", "Leave")
        await play(club, club.ana, *[2] * 8)
        page = (await club.slash(club.ana, "history")).response
        assert page.ephemeral
        assert len(options(page)) == 8
        await club.restart()
        await club.ana.click(page, label="Older")

        await club.ana.select(page, options(page))

        for fact in (
            "Dealer [Ad][6h] soft 17",
            "[8s][3s][Td] 21 · bet 200 · ✅ Wins +200",
            "[8h][9h] 17 · bet 100 · 🤝 Push",
            "Insurance of 50 · -50",
            "[5c][6c][Ks] 21",
            "no insurance, hit",
            "[8s][8h] Split ✅",
            "[8s][8h] Insure ⚠️",
            "Balance afterwards: 1,150",
        ):
            assert fact in said(page)
        await club.ana.click(page, label="Back")
        assert "2 mistakes" in said(page)


async def test_a_round_that_settles_after_its_player_has_left_does_not_bring_them_back(club_with):
    async with club_with(WIN) as club:
        await club.deal(club.ben)
        club.guild.remove_member(club.ben)
        await club.wait(290)
        await board(club)
        await club.wait(10)
        assert ". +100\n" in club.text
        assert "Nobody" in said(await board(club, by="profit"))


async def test_a_leaver_stays_off_the_board_when_an_admin_changes_their_chips(club_with):
    async with club_with() as club:
        await club.grant(club.ben, 9000)
        club.guild.remove_member(club.ben)
        await club.slash(club.ana, "leaderboard")

        await club.admin("take", member=club.ben.user, amount="1", reason="test")

        assert "Ben" not in said(await club.slash(club.ana, "leaderboard"))


async def test_a_member_who_returns_is_found_behind_a_page_of_leavers(club_with):
    async with club_with() as club:
        leavers = [club.member(f"M{number}") for number in range(11)]
        for number, member in enumerate(leavers):
            await club.grant(member, 9000 - 100 * number)
            club.guild.remove_member(member)
        await club.slash(club.ana, "leaderboard")
        club.guild.add_member(leavers[-1].user)

        for _ in range(2):
            await club.wait(301)
            board = (await club.slash(club.ana, "leaderboard")).response

        assert ranking(board) == [("1", "M10", "8,000")]


async def test_the_ledger_and_the_history_say_what_is_from_an_earlier_season(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.press(club.ana, "Stand")
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        await club.slash(club.ana, "daily")

        assert "Round 1 of season 1" in said(await club.slash(club.ana, "history"))
        this_season, earlier = said(await club.admin("ledger", member=club.ana)).split("### Season 1")
        assert "daily" in this_season and "payout" in earlier
