"""A member's private table."""

import discord
import pytest

from bot.engine.shoe import fair_shuffle
from tests.club import buttons, options, refused, said
from tests.dealer.helpers import WIN, live, public, solo, tap


async def test_one_command_deals_a_private_hand_and_each_click_is_one_request(club_with):
    async with club_with(WIN) as club:
        before = len(club.env.http_requests)
        hand = await solo(club, club.ana, 100)
        assert "[Ts][Kh]" in said(hand) and "Hit" in buttons(hand)

        await tap(club, club.ana, hand, "Stand", "×2", "Stand", "½", "Stand", "Same bet", "Stand")

        assert len(club.requests_since(before)) == 8
        assert "1,500 chips · +500 so far" in said(live(club, hand))  # 100, 200, 100 and 100
        assert not public(club)
        assert "4 rounds" in said(await club.slash(club.ana, "stats"))
        assert "Ana" in said(await club.slash(club.ben, "leaderboard", by="profit"))


async def test_with_no_bet_it_stakes_nothing_and_offers_one(club_with):
    async with club_with(WIN) as club:
        table = await solo(club, club.ana)
        assert await club.balance(club.ana) == 1000

        await tap(club, club.ana, table, "Play 50")

        assert "bet 50" in said(live(club, table))


async def test_the_offer_is_the_last_bet_from_any_table(club_with):
    async with club_with(WIN) as club:
        await club.deal(bet=70)
        await club.press(club.ana, "Stand")
        assert "Play 70" in buttons(await solo(club, club.ana))


async def test_solo_players_disturb_nobody(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        shown = club.text
        hands = {player: await solo(club, player, 10) for player in club.players}
        await tap(club, club.ben, hands[club.ben], "Stand")

        assert club.text == shown
        assert "Hit" in buttons(live(club, hands[club.cho]))
        await club.wait(299)
        assert "Hit" in club.buttons and "Hit" in buttons(live(club, hands[club.cho]))


@pytest.mark.parametrize("bet", [None, 500])
async def test_the_command_brings_a_hand_back_even_after_a_restart(club_with, bet):
    async with club_with("Ts 9d 2h 8c 8d") as club:
        await tap(club, club.ana, await solo(club, club.ana, 100), "Hit")
        await club.restart()

        hand = await solo(club, club.ana, bet)

        assert "[Ts][2h][8d]" in said(hand)
        assert ("No new bet was taken" in said(hand)) == bool(bet)
        await tap(club, club.ana, hand, "Stand")
        assert await club.balance(club.ana) == 1100


async def test_an_abandoned_hand_stands_and_its_result_waits(club_with):
    async with club_with("Ts 9d 6h 8c " + WIN) as club:
        await solo(club, club.ana, 100)
        await club.wait(3600)

        table = await solo(club, club.ana)

        assert "timed out" in said(table) and ". -100\n" in said(table)
        await tap(club, club.ana, table, "Same bet")
        assert "Last round: -100" in said(live(club, table))


async def test_a_double_tap_deals_once(club_with):
    async with club_with("As 9d Kh 7c " * 3) as club:
        table = await solo(club, club.ana, 100)
        old = live(club, table)
        await tap(club, club.ana, table, "×2")
        refused(await club.press_old(club.ana, old, "×2"))
        assert await club.balance(club.ana) == 1000 + 150 + 300


async def test_share_posts_a_result_once(club_with):
    async with club_with(WIN) as club:
        hand = await solo(club, club.ana, 100)
        await tap(club, club.ana, hand, "Stand", "Share")
        (shared,) = public(club)
        assert all(part in said(shared) for part in ("10♠", "K♥", "9♦", "20 beats 17", "Ana wins 100"))
        assert buttons(shared) == ["Play"]
        assert "already" in refused(await tap(club, club.ana, hand, "Share"))


async def test_a_member_who_cannot_post_cannot_share(club_with):
    async with club_with(WIN) as club:
        hand = await solo(club, club.ana, 100)
        channel = club.env.bot.get_channel(club.channel.id)
        muted = {
            discord.Object(club.ana.id, type=discord.Member): discord.PermissionOverwrite(send_messages=False)
        }
        await channel.edit(overwrites=muted)
        assert "cannot post" in refused(await tap(club, club.ana, hand, "Stand", "Share"))
        assert not public(club)


@pytest.mark.parametrize("cause", ["banned", "is played in", "turned off"])
async def test_a_member_who_may_not_play_here_cannot_share(club_with, cause):
    async with club_with(WIN) as club:
        hand = await solo(club, club.ana, 100)
        await tap(club, club.ana, hand, "Stand")
        if cause == "banned":
            await club.admin("ban", member=club.ana, reason="test")
        elif cause == "turned off":
            await club.admin("table", solo=False)
        else:
            await club.admin("channels", allow=club.guild.create_text_channel("elsewhere"))

        assert cause in refused(await tap(club, club.ana, hand, "Share"))
        assert not public(club)


async def test_the_offered_bet_follows_new_limits(club_with):
    async with club_with(WIN) as club:
        offer = await solo(club, club.ana)
        await club.admin("table", min_bet=100)

        assert "limits have changed" in refused(await tap(club, club.ana, offer, "Play 50"))
        await tap(club, club.ana, offer, "Play 100")

        assert await club.balance(club.ana) == 900


async def test_it_follows_the_channels_rules_and_limits(club_with):
    async with club_with("As 9d Kh 7c") as club:
        await club.admin("rules", blackjack_pays="6:5", channel_only=True)
        await club.admin("table", max_bet=200, channel_only=True)
        assert "1 to 200" in said(await solo(club, club.ana, 300))
        assert "Blackjack! +120" in said(await solo(club, club.ana, 100))

        await club.admin("channels", allow=club.guild.create_text_channel("elsewhere"))
        assert "is played in" in said(await solo(club, club.ben, 100))


async def test_turning_it_off_lets_a_hand_finish_and_deals_no_more(club_with):
    async with club_with(WIN) as club:
        await solo(club, club.ana, 100)
        await club.admin("table", solo=False)

        hand = await solo(club, club.ana)
        assert "turned off" in refused(await tap(club, club.ana, hand, "Stand", "Same bet"))
        assert "turned off" in said(await solo(club, club.ben, 100))
        await club.bet(club.ben)
        assert "Solo" not in club.buttons
        assert await club.balance(club.ana) == 1100


@pytest.mark.parametrize("idle_seconds", [0, 600])
async def test_close_settles_it_and_finishes_its_own_shoe(club_with, idle_seconds):
    async with club_with("Ts 9d 6h 8c") as club:
        seal = said(await solo(club, club.ana)).split("`")[-2]
        hand = await solo(club, club.ana, 100)
        await club.wait(idle_seconds)

        await club.admin("close")

        assert await club.balance(club.ana) == 900
        assert idle_seconds or "An admin closed the table" in said(live(club, hand))
        page = (await club.slash(club.ana, "fair")).response
        assert f"Shoe 1 · `{seal}`" in said(page)
        assert seal not in said(await club.slash(club.ben, "fair"))


async def test_its_shoe_passes_the_check(club_with):
    async with club_with(shuffle=fair_shuffle) as club:
        await solo(club, club.ana, 100)
        await club.admin("close")
        page = (await club.slash(club.ana, "fair")).response
        assert "✅" in said(await club.ana.select(page, [options(page)[-1]], custom_id="shoe"))


async def test_a_seasons_end_settles_it_into_the_old_season(club_with):
    async with club_with(WIN) as club:
        hand = await solo(club, club.ana, 100)
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        assert "end of the season" in said(live(club, hand))
        assert "1,100" in said(await club.slash(club.ana, "leaderboard", season=1))


async def test_deleting_ones_data_leaves_no_solo_table_behind(club_with):
    async with club_with(WIN) as club:
        hand = await solo(club, club.ana, 100)
        await tap(club, club.ana, hand, "Stand")
        page = (await club.slash(club.ana, "privacy")).response
        await tap(club, club.ana, page, "Delete my data", "Yes, delete it")

        assert "has gone" in refused(await tap(club, club.ana, hand, "Same bet"))
        assert "[Ts]" not in said(await solo(club, club.ana))
