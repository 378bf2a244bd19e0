"""The daily, the bailout and gifts."""

import re

import pytest

from tests.club import buttons, refused, said

DAY = 24 * 60 * 60
LOSE = "Ts Td 8h Tc " * 3


async def claim(club, who):
    before = await club.balance(who)
    await club.slash(who, "daily")
    return await club.balance(who) - before


async def test_the_daily_is_once_a_utc_day_with_a_capped_streak(club_with):
    async with club_with() as club:
        await club.wait(DAY - 10)
        assert await claim(club, club.ana) == 200
        assert "already" in refused(await club.slash(club.ana, "daily"))
        await club.wait(10)
        claims = []
        for _ in range(7):
            claims.append(await claim(club, club.ana))
            await club.wait(DAY)
        assert claims == [225, 250, 275, 300, 325, 350, 350]

        await club.wait(DAY)

        assert await claim(club, club.ana) == 200


async def test_a_broke_player_takes_a_bailout_from_the_refusal_at_most_hourly(club_with):
    async with club_with(LOSE) as club:
        await club.deal(bet="all")
        assert "on a table" in refused(await club.bet(club.ana, 1))
        await club.press(club.ana, "Stand")
        offers = [(await club.press(club.ana, "Same bet")).response for _ in range(2)]
        await club.restart()

        await club.ana.click(offers[0], label="Take a bailout of 100")

        assert await club.balance(club.ana) == 100
        await club.bet(club.ana, "all")
        await club.press(club.ana, "Stand")
        assert "next bailout" in refused(await club.ana.click(offers[1], label="Take a bailout of 100"))
        await club.wait(3600)
        assert buttons((await club.bet(club.ana, 1)).response) == ["Take a bailout of 100"]


async def test_no_bailout_for_one_who_gave_chips_away_or_can_play_elsewhere(club_with):
    async with club_with() as club:
        await club.slash(club.ana, "give", member=club.ben, amount="all")
        answer = await club.bet(club.ana, 1)
        assert "gave chips away" in refused(answer)
        assert not buttons(answer.response)

        await club.admin("table", min_bet=5000, channel_only=True)
        assert not buttons((await club.bet(club.cho, "min")).response)
        await club.admin("channels", allow=club.channel)
        assert buttons((await club.bet(club.cho, "min")).response)


async def test_gifts_are_capped_both_ways_each_day(club_with):
    async with club_with() as club:
        await club.grant(club.ana, 5000)
        assert "Ana gave 600 chips to Ben" in said(
            await club.slash(club.ana, "give", member=club.ben, amount="600")
        )
        assert "400 more today" in refused(await club.slash(club.ana, "give", member=club.cho, amount="401"))
        assert "Ben can receive" in refused(await club.slash(club.cho, "give", member=club.ben, amount="401"))
        await club.wait(DAY)
        await club.slash(club.ana, "give", member=club.ben, amount="1k")
        assert [await club.balance(player) for player in club.players[:3]] == [3400, 2600, 1000]

        await club.admin("economy", gift_cap=0)
        assert "turned off" in refused(await club.slash(club.cho, "give", member=club.ana, amount="1"))


@pytest.mark.parametrize("typed", ["0", "-5", "1.5", "nan", "1e99", "9" * 400, " "], ids=len)
async def test_a_bad_gift_is_refused_with_the_limits(club_with, typed):
    async with club_with() as club:
        assert "1 to 1,000" in refused(await club.slash(club.ana, "give", member=club.ben, amount=typed))
        assert await club.balance(club.ben) == 1000


async def test_no_gift_of_staked_chips_nor_to_a_bot_or_oneself(club_with):
    async with club_with(LOSE) as club:
        assert "yourself" in refused(await club.slash(club.ana, "give", member=club.ana, amount="5"))
        robot = club.member("robot", bot=True)
        assert "Bots" in refused(await club.slash(club.ana, "give", member=robot, amount="5"))
        await club.deal(bet="all")
        assert "balance is 0" in refused(await club.slash(club.ana, "give", member=club.ben, amount="all"))
        assert "1,000 more on the table" in said(await club.slash(club.ana, "balance"))

        await club.slash(club.ben, "give", member=club.ana, amount="5")
        await club.press(club.ana, "Stand")

        assert await club.balance(club.ana) == 5


async def test_a_round_settles_at_the_ceiling_and_nothing_else_passes_it(club_with):
    async with club_with("As 9d Kh 7c") as club:
        await club.grant(club.ana, "10b")
        await club.deal(bet=10_000)
        assert await club.balance(club.ana) == 10_000_000_000
        assert "-15,000 · over the ceiling" in said(await club.admin("ledger", member=club.ana))
        for answer in (
            await club.slash(club.ana, "daily"),
            await club.slash(club.ben, "give", member=club.ana, amount="1"),
            await club.admin("give", member=club.ana, amount="1", reason="more"),
        ):
            assert "ceiling" in refused(answer)


async def test_the_bailout_is_offered_wherever_a_broke_player_looks(club_with):
    async with club_with() as club:
        await club.admin("table", min_bet=10)
        await club.slash(club.ana, "daily")
        await club.grant(club.ana, 5)
        answers = [await club.bet(club.ana, typed) for typed in ("5", "10", "all", "half", "lots")]
        answers += [await club.slash(club.ana, command) for command in ("balance", "daily", "stats")]
        answers.append(await club.slash(club.ana, "give", member=club.ben, amount="50"))
        for answer in answers:
            assert buttons(answer.response)[0] == "Take a bailout of 100", said(answer)
        assert buttons((await club.slash(club.ben, "stats", member=club.ana)).response) == [
            "Play",
            "All badges",
        ]
        stats = (await club.slash(club.ana, "stats")).response

        assert "and you can" in refused(await club.ben.click(stats, label="Take a bailout of 100"))
        assert "you have 105" in refused(await club.ana.click(stats, label="Take a bailout of 100"))

        assert not buttons((await club.slash(club.ana, "balance")).response)


async def test_a_gift_says_that_it_costs_a_days_bailouts(club_with):
    async with club_with() as club:
        gift = await club.slash(club.ana, "give", member=club.ben, amount="all")
        until = re.search(r"Ana can take no bailout until <t:(\d+)", said(gift))[1]
        assert f"next bailout is ready <t:{until}:" in said(await club.slash(club.ana, "balance"))
        await club.wait(DAY)
        assert buttons((await club.slash(club.ana, "balance")).response) == ["Take a bailout of 100"]

        await club.admin("economy", bailout=0)
        assert "bailout" not in said(await club.slash(club.ben, "give", member=club.cho, amount="5"))


@pytest.mark.parametrize("word", ["max", "ALL"])
async def test_max_and_all_give_as_much_as_every_limit_allows(club_with, word):
    async with club_with() as club:
        dev, eve, fay = club.players[3:6]

        async def give(giver, taker, amount=word):
            return said(await club.slash(giver, "give", member=taker, amount=amount))

        await club.grant(club.ana, 5000)
        await give(club.ana, club.ben, "100")
        assert "gave 900 chips" in await give(club.ana, club.cho)
        assert "You have sent all that you can today" in await give(club.ana, dev)
        assert "gave 100 chips" in await give(dev, club.cho)
        assert "Cho has received all that they can today" in await give(dev, club.cho)
        await club.grant(eve, "9,999,999,992.5")
        assert "gave 7 chips" in await give(dev, eve)
        await club.grant(dev, "12.5")
        assert "gave 12 chips" in await give(dev, fay)
