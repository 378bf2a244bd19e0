"""A full table, and the extra ones beside it."""

import pytest

from bot.dealer import table_finder
from tests.club import buttons, options, refused, said
from tests.dealer.helpers import WIN, live, public, tap, type_bet


async def fill(club):
    """A table of one seat, taken by Ana. Ben is offered a way in."""
    await club.admin("table", seats=1)
    await club.deal()
    return (await club.bet(club.ben, 200)).response


def second_table(club):
    (table,) = (each for each in public(club) if "Table 2" in said(each))
    return table


async def test_the_eighth_player_is_one_tap_from_another_table(club_with):
    async with club_with(WIN) as club:
        for player in club.players[:7]:
            await club.bet(player)
        offer = (await club.bet(club.players[7], "25%")).response
        assert buttons(offer) == ["Another table", "Solo hand"]

        await tap(club, club.players[7], offer, "Another table")

        assert "Hal bets 250" in said(second_table(club))
        await club.bet(club.boss)
        assert "Boss bets 100" in said(second_table(club))
        assert len(club.tables()) == 2


async def test_or_one_tap_from_a_solo_hand(club_with):
    async with club_with("As 9d Kh 7c " * 2) as club:
        await club.admin("table", seats=1)
        await club.bet(club.ana)
        offer = live(club, (await type_bet(club, club.ben, "200")).response)

        await tap(club, club.ben, offer, "Solo hand")
        assert "already" in refused(await club.press_old(club.ben, offer, "Solo hand"))

        assert "Blackjack! +300" in said(live(club, offer))
        assert await club.balance(club.ben) == 1300


async def test_a_double_tap_on_another_table_bets_once(club_with):
    async with club_with(WIN) as club:
        offer = await fill(club)
        assert "already" in refused(await tap(club, club.ben, offer, "Another table", "Another table"))
        assert len(club.tables()) == 2


@pytest.mark.parametrize("second", ["Another table", "Solo hand"])
async def test_an_offer_is_spent_by_its_first_use(club_with, second):
    async with club_with(WIN) as club:
        offer = await fill(club)
        await tap(club, club.ben, offer, "Another table")
        assert "already" in refused(await tap(club, club.ben, offer, second))
        await tap(club, club.ben, second_table(club), "Leave")
        await club.restart()

        assert "already" in refused(await tap(club, club.ben, offer, second))
        assert said(await club.slash(club.ben, "balance")) == "You have 1,000 chips."


async def test_an_offer_is_spent_even_if_the_same_bet_was_waiting(club_with):
    async with club_with(WIN) as club:
        first, second = await fill(club), (await club.bet(club.ben, 200)).response
        await tap(club, club.ben, first, "Another table")
        await tap(club, club.ben, second, "Another table")

        assert "already" in refused(await tap(club, club.ben, second, "Solo hand"))
        assert "800 chips, and 200 more" in said(await club.slash(club.ben, "balance"))


async def test_an_offer_made_under_other_rules_stakes_nothing(club_with):
    async with club_with(WIN) as club:
        offer = await fill(club)
        await club.admin("rules", blackjack_pays="6:5")
        for label in ("Another table", "Solo hand"):
            assert "have changed" in refused(await tap(club, club.ben, offer, label))
        assert await club.balance(club.ben) == 1000


async def test_an_extra_table_goes_when_it_is_empty_and_comes_back_when_needed(club_with):
    async with club_with(WIN) as club:
        await tap(club, club.ben, await fill(club), "Another table")
        await tap(club, club.ben, second_table(club), "Leave")
        assert len(public(club)) == 1

        await tap(club, club.cho, (await club.bet(club.cho)).response, "Another table")
        await tap(club, club.cho, second_table(club), "Deal", "Stand")
        await club.restart()
        await club.wait(60)

        assert len(public(club)) == 1
        assert await club.balance(club.cho) == 1100


async def test_the_result_of_the_last_player_to_leave_stays_without_buttons(club_with):
    async with club_with(WIN) as club:
        await tap(club, club.ben, await fill(club), "Another table")
        await tap(club, club.ben, second_table(club), "Deal", "Leave")
        assert ". +200\n" in said(second_table(club)) and not buttons(second_table(club))


async def test_the_commands_go_to_the_members_own_table(club_with):
    async with club_with(WIN) as club:
        await tap(club, club.ben, await fill(club), "Another table")
        seal = said(second_table(club)).split("`")[-2]
        await tap(club, club.ben, second_table(club), "Deal")

        assert "Table 2" in said(await club.slash(club.ben, "blackjack"))
        assert "Table 2" not in said(await club.slash(club.ana, "blackjack"))
        assert seal in said(await club.slash(club.ben, "fair"))
        page = (await club.slash(club.ana, "fair")).response
        assert seal not in said(page)
        assert seal in said(await club.ana.select(page, [options(page)[1]]))

        assert "All 2 tables" in said(await club.admin("close"))
        assert all("An admin closed the table" in said(each) for each in public(club))
        assert [await club.balance(each) for each in (club.ana, club.ben)] == [1100, 1200]


async def test_a_channel_has_a_limit_of_tables(club_with, monkeypatch):
    monkeypatch.setattr(table_finder, "MOST_SHARED_TABLES", 2)
    async with club_with(WIN) as club:
        await tap(club, club.ben, await fill(club), "Another table")
        offer = (await club.bet(club.cho)).response
        assert "All 2 tables" in refused(await tap(club, club.cho, offer, "Another table"))
        await tap(club, club.cho, offer, "Solo hand")
        assert "Hit" in buttons(live(club, offer))


async def test_whoever_waits_out_a_round_is_offered_solo(club_with):
    async with club_with(WIN) as club:
        await club.deal()
        assert "Withdraw" in buttons((await club.bet(club.ben)).response)
        note = (await club.bet(club.cho, 30)).response
        as_offered = live(club, note)

        await tap(club, club.cho, note, "Solo hand for 30 meanwhile")

        assert "Hit" in buttons(live(club, note)) and "Cho bets 30" in club.text
        await tap(club, club.cho, note, "Stand", "Same bet", "Stand")
        assert "already" in refused(await club.press_old(club.cho, as_offered, "Solo hand for 30 meanwhile"))
