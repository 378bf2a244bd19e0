"""Perfect Pairs and 21+3 at the table."""

import json
import re

import pytest

from bot.engine.proof import verify_record
from bot.engine.shoe import fair_shuffle
from tests.club import options, refused, said
from tests.features.privacy.helpers import choose

# Ana's eights are a coloured pair, and with the upcard nothing. She stands, and loses to 19.
PAIR = "8s 9d 8c Td "
# Three sevens of spades, and the dealer ends on 17.
TRIPS = "7s 7s 7s Td "


async def test_a_win_is_shown_with_the_cards_and_paid_whatever_the_hand_does(club_with):
    async with club_with(PAIR) as club:
        ana = club.ana
        await club.slash(ana, "blackjack", bet="100", pairs="10", plus3="5")
        assert "Ana bets 100, and 15 on the side" in club.text
        await club.restart()
        await club.press(ana, "Deal")
        assert "🎉 Coloured pair +120 · 21+3: -5" in club.text
        await club.press(ana, "Stand")
        assert "1,015 chips · +15 so far" in club.text

        history = (await club.slash(ana, "history")).response
        assert "bet 100 · side bets +115" in said(history)
        assert "Coloured pair +120" in said(await ana.select(history, ["1:1"]))
        ledger = said(await club.admin("ledger", member=ana))
        assert "-15 · side bet" in ledger and "net +15" in ledger
        (played,) = json.loads(await club.download(await choose(club, ana, "Download my data")))["rounds"]
        assert played["side_bets"] == {"pairs": 1000, "21+3": 500}


async def test_a_player_who_places_none_sees_nothing_of_them(club_with):
    async with club_with(PAIR) as club:
        await club.deal()
        await club.press(club.ana, "Stand")
        pages = [club.text, await club.stats(club.ana), said(await club.slash(club.ana, "history"))]
        assert not re.search(r"(?i)side|21\+3|perfect|coloured", " ".join(pages))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (
            {"bet": "10", "pairs": "11"},
            "Perfect Pairs: That is too much. A side bet runs from 1 to your bet of 10.",
        ),
        ({"bet": "10", "plus3": "1.5"}, "21+3: A bet is a whole number"),
        ({"bet": "10", "plus3": "lots"}, "21+3: That is not an amount"),
        ({"bet": "500", "pairs": "max", "plus3": "1"}, "comes to 1,001, and your balance is 1,000"),
        ({"pairs": "5"}, "give `bet` too"),
    ],
)
async def test_a_bad_side_bet_refuses_the_whole_bet(club_with, typed, cause):
    async with club_with(PAIR) as club:
        await club.slash(club.ana, "blackjack", bet="20", pairs="2")
        assert cause in refused(await club.slash(club.ana, "blackjack", **typed))
        assert "Ana bets 20, and 2 on the side" in club.text
        assert "978 chips, and 22 more on the table" in said(await club.slash(club.ana, "balance"))


async def test_one_tap_repeats_and_scales_them_and_the_form_drops_them(club_with):
    async with club_with("Ts 9d Kh Jc " * 8) as club:
        ana = club.ana
        table = (await club.slash(ana, "solo", bet="20", pairs="3", plus3="1")).response
        for label, pairs, plus3 in (("Same bet", 3, 1), ("×2", 6, 2), ("½", 3, 1), ("½", 1, 1)):
            await ana.click(table, label="Stand")
            await ana.click(table, label=label)
            assert f"Perfect Pairs: -{pairs} · 21+3: -{plus3}" in said(table)
        await ana.click(table, label="Stand")
        form = await ana.click(table, label="Bet")
        fields = [part["component"] for part in form.modal["components"]]
        assert [(each["value"], each["required"]) for each in fields] == [
            ("10", True),
            ("1", False),
            ("1", False),
        ]
        await ana.submit_modal(form, {"answer": "40", "pairs": "", "plus3": "half"})
        assert "\n-# 21+3: -20\n" in said(table)
        await ana.click(table, label="Stand")

        await club.grant(ana, 59)
        await ana.click(table, label="Same bet")
        assert "bet 39" in said(table) and "\n-# 21+3: -20\n" in said(table)
        await ana.click(table, label="Stand")
        await club.grant(ana, 59)
        await club.admin("table", side_bets=False)
        await ana.click(table, label="Same bet")
        assert "21+3" not in said(table)


@pytest.mark.parametrize(
    ("wallet", "locale", "options", "staked"),
    [
        (2000, "en-US", {"bet": "x2"}, (800, 100, 100)),
        (2000, "de", {"bet": "doppelt"}, (800, 100, 100)),
        (2000, "ja", {"bet": "2倍"}, (800, 100, 100)),
        (2000, "en-US", {"bet": "/2"}, (200, 25, 25)),
        (2000, "en-US", {"bet": "x3", "pairs": "0"}, (1200, 0, 150)),
        (2000, "en-US", {"bet": "+50"}, (450, 50, 50)),
        (2000, "en-US", {"bet": "400x2"}, (800, 0, 0)),
        (500, "en-US", {"bet": "x2"}, (400, 50, 50)),
        (500, "en-US", None, (400, 50, 50)),
        (1, "en-US", None, (1, 0, 0)),
    ],
)
async def test_a_bet_that_goes_by_the_last_one_keeps_its_side_bets(
    club_with, wallet, locale, options, staked
):
    async with club_with("Ts 9d Kh Jc " * 2) as club:
        ana = club.ana
        table = (await club.slash(ana, "solo", bet="400", pairs="50", plus3="50")).response
        await ana.click(table, label="Stand")
        await club.grant(ana, wallet)
        club.locales[ana.id] = locale
        if options:
            (suggested,) = await ana.autocomplete(club.channel, "solo", "bet", options["bet"])
            await club.slash(ana, "solo", **options | {"bet": suggested["value"]})
        else:
            await ana.click(table, label="×2")
        del club.locales[ana.id]

        shown = said(await club.slash(ana, "solo")).replace(",", "")
        found = (re.search(rf"{name}(\d+)", shown) for name in ("bet ", "Pairs: -", r"21\+3: -"))
        assert tuple(int(each[1]) if each else 0 for each in found) == staked


async def test_a_changed_or_withdrawn_bet_takes_its_side_bets_with_it(club_with):
    async with club_with() as club:
        ana = club.ana
        await club.slash(ana, "blackjack", bet="1000")
        await club.slash(ana, "blackjack", bet="400", pairs="300", plus3="300")
        await club.slash(ana, "blackjack", bet="all")
        assert "Ana bets 1,000\n" in club.text
        await club.slash(ana, "blackjack", bet="10", plus3="10")
        await club.press(ana, "Withdraw")
        assert said(await club.slash(ana, "balance")) == "You have 1,000 chips."
        await club.press(ana, "Leave")


async def test_turning_them_off_sends_back_only_the_bets_that_have_one(club_with):
    async with club_with() as club:
        await club.slash(club.ana, "blackjack", bet="10", pairs="5")
        await club.bet(club.ben)
        await club.admin("table", side_bets=False)
        assert "Side bets have been turned off.\nWaiting bets went back to Ana." in club.text
        assert "Ben bets 100" in club.text
        assert "turned off" in refused(await club.slash(club.ana, "blackjack", bet="10", pairs="5"))
        assert len((await club.press(club.ana, "Bet")).modal["components"]) == 1


@pytest.mark.parametrize("way", ["Another table", "Solo hand"])
async def test_they_come_along_from_a_full_table(club_with, way):
    async with club_with(PAIR) as club:
        await club.admin("table", seats=1)
        await club.bet(club.ben)
        offer = (await club.slash(club.ana, "blackjack", bet="10", pairs="5", plus3="2")).response
        assert "Perfect Pairs: 5" in said(offer)
        await club.ana.click(offer, label=way)
        assert "983 chips, and 17 more on the table" in said(await club.slash(club.ana, "balance"))


async def test_a_hundred_to_one_settles_at_the_ceiling(club_with):
    async with club_with(TRIPS) as club:
        await club.admin("table", max_bet=100_000_000)
        await club.grant(club.ana, 10_000_000_000)
        await club.slash(club.ana, "blackjack", bet="100m", pairs="max", plus3="max")
        await club.press(club.ana, "Deal", "Stand")
        assert "Perfect pair +2,500,000,000 · 🎉 Suited trips +10,000,000,000" in club.text
        assert await club.balance(club.ana) == 10_000_000_000


async def test_their_edge_is_a_cost_in_stats_and_no_part_of_skill(club_with):
    async with club_with("Ts 9d Kh Jc") as club:
        pages = []
        for who, sides in ((club.ana, {"pairs": "100"}), (club.ben, {})):
            await who.click((await club.slash(who, "solo", bet="100", **sides)).response, label="Stand")
            pages.append(await club.stats(who))
        worth = [float(re.search(r"average luck (\S+)", page)[1]) for page in pages]
        assert worth[1] - worth[0] == pytest.approx(6.11)
        assert "side bets took 6.11 off it" in pages[0]
        assert all("Accuracy 100.0% (1 of 1)" in page for page in pages)


async def test_a_shoe_with_side_bets_and_a_charlie_verifies(club_with):
    async with club_with(shuffle=fair_shuffle) as club:
        await club.admin("rules", charlie=5)
        await club.slash(club.ana, "blackjack", bet="10", pairs="5", plus3="5")
        await club.press(club.ana, "Deal")
        await club.admin("close")
        page = (await club.slash(club.ana, "fair")).response
        record = await club.download(await club.ana.select(page, options(page)))
        assert verify_record(record).rounds[0].seats[0].net == await club.balance(club.ana) - 1000


async def test_a_charlie_is_marked_while_others_play(club_with):
    async with club_with("2s Ts 9d 2h 7h Tc 2d 3c 3s") as club:
        await club.admin("rules", charlie=5)
        await club.deal(club.ana, club.ben)
        await club.press(club.ana, "Hit", "Hit", "Hit")
        assert "🖐️ Charlie\n" in club.text
        await club.press(club.ben, "Stand")
        assert "Charlie wins +100" in club.text
