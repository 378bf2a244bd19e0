"""Hints, grades, the chart and the drill."""

import io
import re

from PIL import Image

from bot.coach import expected_values
from bot.coach.advice import Position
from bot.coach.indices import plays_against
from bot.engine import Rules
from bot.engine.round import Move
from tests.club import buttons, options, parts, refused, said
from tests.databases import empty, tamper

SIXTEEN = "Ts Td 6h 9c 5d "  # against a ten; a hit makes 21


def moves_in(hint):
    return re.findall(r"^- ([\w ]+):", hint, re.MULTILINE)


async def test_a_hint_values_each_affordable_move_in_one_private_request(club_with):
    async with club_with("8s 6d 8h Tc 3s") as club:
        await club.deal(bet=400)
        before = len(club.env.http_requests)
        hint = refused(await club.press(club.ana, "Hint"))
        assert len(club.requests_since(before)) == 1
        assert hint.startswith("## 💡 Split")
        assert moves_in(hint) == ["Split", "Stand", "Hit"]
        assert f"({expected_values(Rules(), [8, 8], 6)['split']:+.1%})" in hint
        assert "waiting for Ana" in refused(await club.press(club.ben, "Hint"))

        await club.press(club.ana, "Split")

        assert moves_in(refused(await club.press(club.ana, "Hint"))) == [
            "Hit",
            "Stand",
        ]  # no chips to double 11


async def test_a_hint_knows_nothing_of_the_hole_card_or_the_order(club_with, database):
    hints = []
    for cards in ("Ts Td 6h 9c 5d", "Ts Td 6h 5d 9c"):
        async with club_with(cards) as club:
            await club.admin("rules", decks=1)
            await club.deal()
            hints.append(refused(await club.press(club.ana, "Hint")))
        empty(database)
    assert hints[0] == hints[1]


async def test_a_hint_says_when_insurance_pays_and_that_is_no_mistake_with_or_without_it(club_with):
    async with club_with("2s 2h 2d 2c 3s 3h 3d Ad 3c 4s 4h 4d 4c 5s 5h Kc") as club:
        await club.admin("rules", decks=1)
        await club.deal(*club.players[:7])

        hint = refused(await club.press(club.ana, "Hint"))

        assert hint.startswith("## 💡 Insure")
        assert "change the answer to Insure. 16 of the 37 unseen cards are tens" in hint
        await club.restart()
        await club.press(club.ana, "Insure")
        await club.press(club.ben, "Insure")
        await club.wait(15)
        assert "mistake" not in said(await club.slash(club.ana, "history"))
        assert "beat the chart by 14.86" in said(await club.slash(club.ben, "history"))


async def test_admins_can_turn_hints_off_in_the_middle_of_a_round(club_with):
    async with club_with(SIXTEEN) as club:
        await club.deal()
        await club.admin("table", hints=False)
        assert "turned off" in refused(await club.press(club.ana, "Hint"))


async def test_a_mistake_is_priced_in_history_and_set_against_luck_in_stats(club_with):
    async with club_with("6s 6d 5h Tc Ks") as club:
        await club.deal()
        await club.press(club.ana, "Stand")
        values = expected_values(Rules(), [6, 5], 6)
        cost = round(100 * (values["double"] - values["stand"]), 2)

        page = (await club.slash(club.ana, "history")).response
        assert f"1 mistake, costing {cost}" in said(page)
        assert f"Double was better, by {cost}" in said(await club.ana.select(page, options(page)))
        stats = await club.stats(club.ana)
        assert "Accuracy 0.0% (0 of 1)" in stats
        assert f"Result +100\nLuck +{100.5 + cost:.2f}\nWith average luck {-cost - 0.5:.2f}" in stats


async def test_the_skill_board_leaves_out_hints_and_timeouts(club_with):
    async with club_with("Ts 9d Kh 8c " * 52) as club:
        await club.admin("rules", decks=8)
        await club.deal(bet=1)
        await club.press(club.ana, "Hint", "Stand", "Same bet")
        await club.wait(300)
        for _ in range(49):
            await club.press(club.ana, "Same bet", "Stand")
            await club.wait(0.2)
        assert "It takes 50 decisions" in said(await club.slash(club.ana, "leaderboard", by="skill"))

        await club.press(club.ana, "Same bet", "Hit")

        assert "1. Ana · 98.0% right" in said(await club.slash(club.ana, "leaderboard", by="skill"))


async def test_the_chart_is_drawn_for_this_tables_rules(club_with):
    async with club_with() as club:
        classic = await club.download(await club.slash(club.ana, "strategy"))
        await club.admin("rules", surrender=True, channel_only=True)
        answer = await club.slash(club.ana, "strategy")
        chart = await club.download(answer)
        assert chart != classic
        assert Image.open(io.BytesIO(chart)).format == "PNG"
        (gallery,) = (part for part in parts(answer.response) if part["type"] == 12)
        assert "surrender" in gallery["items"][0]["description"].lower()


async def test_the_edge_adds_up_at_the_smallest_bet(club_with):
    async with club_with("Ts 9d Kh 8c " * 11) as club:
        await club.deal(bet=1)
        await club.press(club.ana, "Stand", *["Same bet", "Stand"] * 9)
        assert (await club.stats(club.ana)).endswith("With average luck -0.05")


async def test_what_a_timeout_cost_is_named(club_with):
    async with club_with("6s 6d 5h Tc Ks") as club:
        await club.deal()
        await club.admin("close")
        assert "Mistakes and timeouts took 83.35 off it" in await club.stats(club.ana)


async def test_an_unreadable_round_does_not_stop_the_grading_of_others(
    club_with, database, logged_errors, monkeypatch
):
    monkeypatch.setattr(
        "bot.ui.screens.news._LookUpLimit.BURST", 0
    )  # Rounds wait to be graded, as when busy.
    async with club_with("Ts 9d Kh 8c " * 2) as club:
        await club.deal()
        await club.press(club.ana, "Stand")
        tamper(database, "UPDATE rounds SET record = x'00'")
        await club.press(club.ana, "Same bet", "Stand")

        assert "Accuracy 100.0% (1 of 1)" in said(await club.slash(club.ana, "stats"))
        assert "passed over" in logged_errors.pop().getMessage()


async def test_a_close_call_has_the_charts_one_answer_in_a_hint_and_in_a_drill(club_with, monkeypatch):
    twelve = Position(("Qs", "2d"), "4h", (Move.HIT, Move.STAND))
    monkeypatch.setattr("bot.coach.questions.pose", lambda *_: twelve)
    async with club_with("Ts Td 2h 9c 4d") as club:
        await club.deal()
        hint = refused(await club.press(club.ana, "Hit", "Hint"))
        assert hint.startswith("## 💡 Hit") and "close call" in hint and "remember: Hit." in hint

        for move in ("Stand", "Hit"):
            drill = (await club.slash(club.ana, "practice")).response
            marked = said(await club.ana.click(drill, label=move))
            assert f"Right: {move}" in marked and "close call" in marked and "remember: Stand." in marked


# Two rounds take 16 low cards out of one deck. Then come 15 against a ten, and hard 19 against a ten.
LOW_CARDS_GO = "2s 2h 2d 2c  3s 3h  3d 3c 4s 4h   4d 4c 5s 5h  6s 6h  "


async def test_a_counters_play_is_credited_and_costs_no_skill(club_with):
    async with club_with(LOW_CARDS_GO + "9s Td 6c 9h  Ts Tc 9d 8h Kd") as club:
        await club.admin("rules", decks=1, penetration=85)
        await club.deal()
        await club.press(club.ana, "Hit", "Hit", "Stand", "Same bet", "Stand")
        before = re.search(r"\((\d+) of (\d+)\)", await club.stats(club.ana))
        await club.press(club.ana, "Same bet", "Stand")
        page = (await club.slash(club.ana, "history")).response
        newest = said(page).splitlines()[2]
        assert "beat the chart by" in newest and "mistake" not in newest
        assert "Stand 🧠 beat the chart by" in said(await club.ana.select(page, options(page)[:1]))
        assert f"({int(before[1]) + 1} of {int(before[2]) + 1})" in await club.stats(club.ana)

        await club.press(club.ana, "Same bet", "Hit")
        assert "1 mistake" in said(await club.slash(club.ana, "history")).splitlines()[2]


async def test_check_my_count_goes_by_the_cards_that_were_shown(club_with):
    async def check(table, guess):
        asked = (await club.ana.click(table, label="Check my count")).response
        assert asked.ephemeral and len(buttons(asked)) == 5
        wrong = next(label for label in buttons(asked) if label != guess)
        assert f"It is {guess}" in said(await club.press_old(club.ana, asked.message, wrong))
        return said(await club.ana.click(await again(table), label=guess))

    async def again(table):
        return (await club.ana.click(table, label="Check my count")).response

    async with club_with("2s 5d 6h Kc 4d") as club:
        await club.admin("rules", decks=1)
        table = (await club.slash(club.ana, "solo", bet="10")).response
        assert "Right: +3\n49 cards left · True count +3.2" in await check(table, "+3")  # not the hole card
        await club.ana.click(table, label="Stand")
        assert "Right: +3\n47 cards left" in await check(table, "+3")

        shown = table.message
        await club.admin("table", hints=False)
        assert "turned off" in refused(await club.press_old(club.ana, shown, "Check my count"))
        assert "Check my count" not in buttons((await club.slash(club.ana, "solo")).response)


async def test_strategy_lists_the_indices_and_computes_them_once(club_with, monkeypatch):
    upcards = []
    monkeypatch.setattr(
        "bot.features.training.index_cache.plays_against",
        lambda rules, upcard: upcards.append(upcard) or plays_against(rules, upcard),
    )
    async with club_with() as club:
        chart = (await club.slash(club.ana, "strategy")).response
        for _ in range(2):
            page = refused(await club.ana.click(chart, label="With a count"))
        assert "Insure from +3\n" in page and "16 v 10 Stand from +0.5, else Hit" in page
        assert "no advice to gamble" in page and len(upcards) == 10
