"""No buy-in crosses a season's reset, and the final standings count every one."""

import re

from tests.club import said
from tests.features.community.helpers import at, be_down_until, wait_until
from tests.features.tournaments.helpers import Event, balances, pings, tens


async def end_season(club):
    prompt = (await club.admin("end-season")).response
    promise = said(prompt)
    await club.boss.click(prompt, label="Yes, end the season")
    return promise


async def final_chips(club):
    page = said(await club.slash(club.boss, "leaderboard", season=1))
    return {name: int(chips.replace(",", "")) for name, chips in re.findall(r"\d\. (\w+) · ([\d,]+)", page)}


async def test_a_reset_refunds_a_sign_up_into_the_old_season_and_opens_it_again(club_with):
    async with club_with(shuffle=tens) as club:
        await club.grant(club.ana, 50_000)
        event = await Event.create(club, club.ana, buy_in=50_000, prize=30, starts_in="1d")

        assert "with a buy-in is called off and refunded" in await end_season(club)

        assert await final_chips(club) == {"Ana": 50_000} and await club.balance(club.ana) == 1000
        assert pings(club) == [[club.ana.id]] and "Join" not in event.text
        assert "50,000" in Event(club, 2).text
        assert "not in tournament 2" in said(await Event(club, 2).press(club.ana, "Withdraw"))


async def test_a_reset_refunds_a_tournament_in_play_and_lets_a_free_one_go_on(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho, dev = club.players[:4]
        paid = await Event.under_way(club, ana, ben, hands=1)
        free = await Event.under_way(club, cho, dev, hands=1, buy_in=0, prize=5)
        await paid.tap(ana, "Max 500")

        await end_season(club)
        await free.hand(cho, dev, dev=10)

        assert await final_chips(club) == dict.fromkeys(["Ana", "Ben", "Cho", "Dev"], 1000)
        assert await balances(club, ana, ben, cho, dev) == [1000, 1000, 1005, 1000]


async def test_with_wallets_kept_tournaments_go_on_and_their_buy_ins_are_ranked(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben, cho = club.players[:3]
        await club.admin("community", keep_wallets=True)
        event = await Event.under_way(club, ana, ben, hands=1, prize=5)
        waiting = await Event.create(club, cho, buy_in=1000, starts_in="1d")

        assert "Open tournaments go on" in await end_season(club)

        assert await final_chips(club) == dict.fromkeys(["Ana", "Ben", "Cho"], 1000)
        assert await balances(club, ana, ben, cho) == [900, 900, 0]
        await end_season(club)
        await event.hand(ana, ben, ben=10)
        await waiting.press(cho, "Withdraw")
        assert await balances(club, ana, ben, cho) == [1105, 900, 1000]


async def test_a_race_that_closed_during_an_outage_pays_into_its_own_season(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben = club.players[:2]
        await club.admin("community", seasons="monthly")
        await wait_until(club, at("01-31 20:00"))
        race = await Event.under_way(club, ana, ben, format="race", hands=1, window="2h")
        await race.race(ana, 0)
        await race.race(ben, 10)

        await be_down_until(club, at("02-01 03:00"))

        assert await final_chips(club) == {"Ana": 1100, "Ben": 900}
        assert await balances(club, ana, ben) == [1000, 1000]
