"""Same bet, ×2 and ½, the form, and taking a bet back."""

import pytest

from tests.club import buttons, refused, said
from tests.dealer.helpers import PAIR, WIN, play_a_round, type_bet


@pytest.mark.parametrize(
    ("limits", "wallet", "label", "bet"),
    [
        ({}, 1000, "Same bet", 75),
        ({}, 1000, "×2", 150),
        ({}, 1000, "½", 37),
        ({"max_bet": 100}, 1000, "×2", 100),
        ({"min_bet": 50}, 1000, "½", 50),
        ({}, 120.5, "×2", 120),
        ({}, 20, "Same bet", 20),
    ],
)
async def test_one_tap_keeps_within_the_limits_and_the_wallet(club_with, limits, wallet, label, bet):
    async with club_with(WIN) as club:
        if limits:
            await club.admin("table", **limits)
        await play_a_round(club, club.ana, bet=75)
        await club.grant(club.ana, wallet)
        await club.press(club.ana, label)
        assert f"Ana · bet {bet}\n" in club.text


async def test_a_broke_player_is_offered_the_bailout(club_with):
    async with club_with("Ts 9d 6h 8c") as club:
        await play_a_round(club, club.ana, bet=1000)
        offer = ["Take a bailout of 100"]
        assert buttons((await club.press(club.ana, "½")).response) == offer
        for command in ("blackjack", "solo"):
            assert buttons((await club.slash(club.ana, command)).followups[0]) == offer
        assert "hands you 100" in refused(await club.press(club.ana, "Bailout"))


async def test_a_server_without_bailouts_shows_no_button_for_one(club_with):
    async with club_with("Ts 9d 6h 8c") as club:
        await club.admin("economy", bailout=0)
        await play_a_round(club, club.ana, bet=1000)
        assert "Same bet" in club.buttons and "Bailout" not in club.buttons


async def test_a_double_tap_on_twice_does_not_make_four_times(club_with):
    async with club_with(PAIR) as club:
        await play_a_round(club, club.ana, club.ben)
        assert "in already" in refused(await club.press(club.ana, "×2", "×2"))
        assert "Ana bets 200" in club.text


async def test_the_last_bet_outlasts_a_missed_round_an_emptied_table_and_a_restart(club_with):
    async with club_with("Ts Td 9d Kh Kd 8c " + WIN) as club:
        await play_a_round(club, club.ana, club.ben, bet=70)
        await club.press(club.ana, "½")
        await club.wait(15)
        await club.press(club.ana, "Stand")
        await club.press(club.ben, "Same bet")
        assert "Ben bets 70" in club.text

        await club.press(club.ben, "Leave")
        await club.wait(600)
        await club.restart()
        await club.press(club.ana, "Same bet")
        assert "Ana bets 35" in club.text


async def test_a_tap_that_just_misses_the_deal_books_the_next_round(club_with):
    async with club_with("Ts Td 9d Kh Kd 8c " + WIN) as club:
        await play_a_round(club, club.ana, club.ben)
        await club.press(club.ana, "Same bet")
        seen = club.table
        await club.wait(15)
        await club.press_old(club.ben, seen, "Same bet")
        assert "Next round: Ben bets 100" in club.text


@pytest.mark.parametrize(
    ("group", "setting", "label"),
    [("table", {"min_bet": 200}, "Play 200"), ("economy", {"starting_chips": 300}, "Play 15")],
)
async def test_a_first_bet_suits_the_server(club_with, group, setting, label):
    async with club_with() as club:
        await club.admin(group, **setting)
        await club.slash(club.ana, "blackjack")
        await club.press(club.ana, label)
        assert f"Ana bets {label.split()[1]}" in club.text


async def test_the_form_opens_with_the_last_bet_and_reads_sums(club_with):
    async with club_with(PAIR) as club:
        await play_a_round(club, club.ana, club.ben)
        assert (await club.press(club.ana, "Bet")).modal["components"][0]["component"]["value"] == "100"
        sums = {
            "x2": 200,
            "×2": 200,
            "2x": 200,
            "X 1.5": 150,
            "+50": 150,
            "+ .5k": None,
            "/2": 50,
            "100+25": 125,
        }
        sums |= {"100-25": 75, "100x3": 300, "-5": None, "/0": None, "x0": None, "x999": None}
        sums |= {"+50 chips": 150, "+0.5": None, "5-10": None, "x1,5": None}
        for typed, bet in sums.items():
            answer = await type_bet(club, club.ana, typed)
            if bet is None:
                assert refused(answer) and "Ana bets" not in club.text, typed
            else:
                assert f"Ana bets {bet}\n" in club.text, typed
                await club.press(club.ana, "Withdraw")
            await club.wait(2)


async def test_a_sum_needs_a_bet_to_go_by(club_with):
    async with club_with(WIN) as club:
        assert "no earlier bet" in refused(await club.bet(club.ana, "x2"))
        await play_a_round(club, club.ana)
        assert [each["value"] for each in await club.ana.autocomplete(club.channel, "solo", "bet", "x2")] == [
            "200"
        ]
        assert "bet 200" in said(await club.bet(club.ana, "x2"))


@pytest.mark.parametrize(("typed", "bet"), [("x2", "600"), ("all", "1100")])
async def test_a_suggestion_counts_the_waiting_bet_as_the_command_does(club_with, typed, bet):
    async with club_with(WIN) as club:
        await play_a_round(club, club.ana)
        await club.wait(61)
        await club.bet(club.ana, 300)

        (suggested,) = await club.ana.autocomplete(club.channel, "blackjack", "bet", typed)
        await club.bet(club.ana, typed)

        assert suggested["name"].split()[0] == f"{int(bet):,}"
        assert f"Ana bets {int(bet):,}" in club.text


async def test_a_bet_is_withdrawn_and_the_seat_kept(club_with):
    async with club_with(PAIR) as club:
        await club.admin("table", seats=2)
        await play_a_round(club, club.ana, club.ben)
        await club.wait(55)
        await club.press(club.ana, "Same bet")
        await club.wait(10)

        await club.press(club.ana, "Withdraw")

        assert await club.balance(club.ana) == 1100
        assert "full" in refused(await club.bet(club.cho))
        await club.press(club.ben, "Same bet")
        assert "Waiting for Ana" in club.text
        assert "no bet waiting" in refused(await club.press(club.ana, "Withdraw"))
