"""What the table says when something is done to it. Nobody is staked under terms that they did not see."""

import pytest

from bot.dealer import table_admin
from tests.club import buttons, refused, said
from tests.dealer.helpers import PAIR, WIN, live, play_a_round, solo, tap


@pytest.mark.parametrize("idle_seconds", [0, 600])
@pytest.mark.parametrize(
    ("group", "setting", "shown"),
    [
        ("rules", {"blackjack_pays": "6:5"}, "New rules: 6 decks · pays 6:5"),
        ("table", {"min_bet": 20}, "Bets run from 20 to"),
        ("economy", {"currency": "gold"}, " gold"),
    ],
)
async def test_a_change_redraws_the_table(club_with, idle_seconds, group, setting, shown):
    async with club_with(WIN) as club:
        await play_a_round(club, club.ana)
        await club.wait(idle_seconds)
        await club.admin(group, **setting)
        assert shown in club.text


@pytest.mark.parametrize("label", ["Same bet", "×2", "Bet"])
async def test_a_table_that_was_not_redrawn_takes_no_bet_until_it_is(club_with, monkeypatch, label):
    monkeypatch.setattr(table_admin, "MOST_IDLE_TABLES_REDRAWN", 0)
    async with club_with(WIN) as club:
        await play_a_round(club, club.ana)
        await club.wait(600)
        await club.admin("rules", blackjack_pays="6:5")
        assert "pays 3:2" in club.text

        assert "have changed" in refused(await club.press(club.ana, label))

        assert "pays 6:5" in club.text and await club.balance(club.ana) == 1100


async def test_a_form_or_a_solo_table_from_before_a_change_takes_no_bet(club_with):
    async with club_with(WIN) as club:
        await club.slash(club.ana, "blackjack")
        form, table = await club.press(club.ana, "Bet"), await solo(club, club.ana)
        await club.admin("rules", blackjack_pays="6:5")

        assert "have changed" in refused(await club.ana.submit_modal(form, {"answer": "100"}))
        assert "have changed" in refused(await tap(club, club.ana, table, "Play 50"))

        assert "pays 6:5" in said(live(club, table))
        await tap(club, club.ana, table, "Play 50")
        assert await club.balance(club.ana) == 950


@pytest.mark.parametrize(
    ("group", "setting", "balances"),
    [("rules", {"decks": 2}, [1000, 1000]), ("table", {"max_bet": 200}, [900, 1000])],
)
async def test_waiting_bets_that_a_change_touches_go_back(club_with, group, setting, balances):
    async with club_with(PAIR) as club:
        await club.bet(club.ana)
        await club.bet(club.ben, 300)
        await club.admin(group, **setting)
        assert "went back to" in club.text
        await club.wait(15)
        assert [await club.balance(each) for each in (club.ana, club.ben)] == balances


async def test_the_table_says_why_it_ended(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.bet(club.ben)
        await club.admin("close")
        assert "An admin closed the table. Open hands stood." in club.text
        assert "went back to Ben" in club.text and "timed out" not in club.text

        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        assert "end of the season" in club.text and "balance" not in club.text
        await club.bet(club.ana)
        assert "season" not in club.text


async def bar(club, how, who):
    if how == "ban":
        await club.admin("ban", member=who, reason="test")
    else:
        page = (await club.slash(who, "privacy")).response
        await tap(club, who, page, "A day", "Yes, start my break")


@pytest.mark.parametrize("how", ["ban", "break"])
async def test_a_ban_or_a_break_returns_a_waiting_bet_and_stakes_no_more(club_with, how):
    async with club_with("6s 9d 5h Tc Td") as club:
        await club.deal()
        await club.bet(club.ana)
        await club.bet(club.ben)
        for player in (club.ana, club.ben):
            await bar(club, how, player)

        assert "Next round" not in club.text and "Not enough" not in club.text
        assert "break or a ban" in refused(await club.press_old(club.ana, club.table, "Double"))
        await club.press(club.ana, "Hit")
        assert [await club.balance(each) for each in (club.ana, club.ben)] == [1100, 1000]


async def test_an_unban_in_mid_hand_turns_double_on_again(club_with):
    async with club_with("6s 9d 5h Tc Td") as club:
        await club.deal()
        await club.admin("ban", member=club.ana)
        assert "Double" not in buttons(club.table)

        await club.admin("unban", member=club.ana)

        assert "Double" in buttons(club.table)
        await club.press(club.ana, "Double")
        assert await club.balance(club.ana) == 1200


async def test_a_result_shows_the_balance_after_a_booking_went_back_at_the_ceiling(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        await club.bet(club.ana, 500)
        await club.grant(club.ana, 10_000_000_000 - 600)
        await club.admin("table", max_bet=200)

        await club.press(club.ana, "Stand")

        assert await club.balance(club.ana) == 10_000_000_000
        assert "10,000,000,000" in club.text


async def test_whoever_looked_away_sees_what_the_last_round_paid(club_with):
    async with club_with("Ts Td 9d Kh 6d 8c " + WIN) as club:
        await play_a_round(club, club.ana, club.ben)
        await club.press(club.ana, "Same bet")
        await club.wait(15)
        assert "Last round: Ana\xa0+100 · Ben\xa0-100" in club.text


async def test_players_with_one_name_can_be_told_apart(club_with):
    async with club_with() as club:
        for number, name in enumerate(["Sam", "Sam", "SAM"]):
            await club.bet(club.member(f"sam{number}", global_name=name), number + 1)
        assert all(line in club.text for line in ("Sam bets 1", "Sam (2) bets 2", "SAM (3) bets 3"))
