"""A practice tournament against three computers, and the review of a last hand."""

import json
import re

import pytest
from typer.testing import CliRunner

from bot.cli.last_hand import app
from bot.coach.last_hand import Opponent, chances_by_bet
from bot.engine import Rules
from bot.features.tournaments.practice import RIVALS
from bot.features.tournaments.review import LastHand, Review
from tests.club import buttons, parts, refused, said
from tests.databases import empty, query
from tests.features.privacy.helpers import choose, tables_naming
from tests.features.tournaments.helpers import Event, tens

BOOKS = ("ledger", "wallets", "scores", "totals", "plays", "honours", "tournaments", "entrants", "badges")


@pytest.fixture(autouse=True)
def _seats_in_order(monkeypatch):
    """Ana, Moss, Blaze, Vega."""
    monkeypatch.setattr("bot.features.tournaments.practice._draw_seats", lambda player: [player, *RIVALS])


async def practice(club, **options):
    table = (await club.slash(club.ana, "tournament practice", **options)).response
    assert table.ephemeral
    return table


async def bet(club, table, amount):
    await club.ana.submit_modal(await club.ana.click(table, label="Bet"), {"answer": str(amount)})


def stacks(table):
    found = re.findall(r"^[🟡⚪🥇] (?:🤖\xa0)?(\w+) ([\d,.]+)", said(table), re.MULTILINE)
    return {name: float(stack.replace(",", "")) for name, stack in found}


async def test_ten_hands_are_played_at_once_and_touch_no_books(club_with, database):
    async with club_with() as club:
        table = await practice(club)
        assert said(table).count("🤖") == 3 and "Hand 1 of 10" in said(table)
        for _ in range(100):
            labels = [each for each in ("No insurance", "Stand", "Min 10") if each in buttons(table)]
            if not labels:
                break
            await club.ana.click(table, label=labels[0])
            await club.wait(0.2)
            assert "<t:" not in said(table)
        assert "Hand 10 of 10" in said(table) and "wins the tournament" in said(table)
        assert [name for name in BOOKS if query(database, f"SELECT * FROM {name}")] == []
        assert said(await club.ana.click(table, label="Check shoe")).startswith("## Shoe ")


async def test_rivals_play_the_chart_in_the_players_tap_and_the_seat_rotates(club_with):
    # Ana 20, Moss 11, Blaze 8-8 and Vega 20, against 17. Moss doubles to 21, and Blaze makes 18 twice.
    async with club_with("Ts 5s 8s Th 7d  Td 6s 8h Tc Kd  Ks Qs Qh " + "Ts Th Td Tc 7h " * 2) as club:
        table = await practice(club)
        await bet(club, table, 100)
        before = len(club.env.http_requests)
        await club.ana.click(table, label="Stand")
        assert len(club.requests_since(before)) == 1 and said(table).startswith("## 20 beats 17. +100")
        assert stacks(table) == {"Blaze": 1500, "Ana": 1100, "Moss": 1040, "Vega": 1010}
        assert "Ana 1,100 · acts last" in said(table)


async def test_a_rivals_choices_ignore_hidden_cards_and_sealed_bets(club_with, database):
    """The rivals act before Ana on the second hand, which is the last."""

    async def rivals_on_the_last_hand(hole, next_cards, anas_bet):
        async with club_with(
            f"Ts Th Td Tc Ks Kh Kd Kc Qs Qh  9s 6h 5d Js Jd 7s 6d 6c Jh {hole} {next_cards}"
        ) as club:
            table = await practice(club, hands=2)
            await bet(club, table, 10)
            await club.ana.click(table, label="Stand")
            await bet(club, table, anas_bet)
            (state,) = query(database, "SELECT state FROM tables")[0]
        empty(database)
        *_, boxes, decisions, _ = json.loads(state)["round"]
        first_moves = {box: move for box, move, *_ in reversed(decisions)}
        return [box[0] for box in boxes[:3]], first_moves

    seen = await rivals_on_the_last_hand("6s", "5c 9c 9h", 10)
    assert seen[1] == {0: "hit", 1: "hit", 2: "double"}
    assert seen == await rivals_on_the_last_hand("Qd", "Qc Jc 2h", 500)


async def test_it_waits_through_a_restart_a_season_and_new_rules(club_with):
    async with club_with(shuffle=tens) as club:
        table = await practice(club, hands=3)
        await bet(club, table, 100)
        shown = said(table)
        await club.restart()
        await club.admin("rules", decks=1)
        await club.boss.click((await club.admin("end-season")).response, label="Yes, end the season")
        await club.wait(3 * 24 * 3600)
        assert not club.env.bot.casino.dealer.live
        assert said(await practice(club)) == said(await practice(club, hands=3)) == shown
        await club.ana.click(table, label="Hit")
        assert stacks(await practice(club))["Ana"] == 900
        assert "Hand 1 of 5" in said(await practice(club, hands=5))


async def test_a_second_tap_bets_once(club_with):
    async with club_with(shuffle=tens) as club:
        table = await practice(club)
        shown = table.message
        await club.ana.click(table, label="Max 500")
        assert "dealt already" in refused(await club.press_old(club.ana, shown, "Max 500"))
        await club.ana.click(table, label="Hit")
        assert stacks(table)["Ana"] == 500


async def test_a_tie_goes_to_a_play_off_and_then_to_lots(club_with):
    async with club_with(shuffle=tens) as club:
        table = await practice(club, hands=1)
        for _ in range(4):
            await club.ana.click(table, label="Min 10")
            await club.ana.click(table, label="Stand")
        assert "Play-off hand 3 of 3" in said(table) and said(table).count("by lot") == 4
        assert "Review my last bet" in buttons(table)


async def test_going_broke_ends_it_with_no_review(club_with):
    async with club_with(shuffle=tens) as club:
        table = await practice(club)
        for _ in range(2):
            await club.ana.click(table, label="Max 500")
            await club.ana.click(table, label="Hit")
        assert "You are out" in said(table) and buttons(table) == ["Again", "Check shoe"]
        assert "Hand 1 of 10" in said(await club.ana.click(table, label="Again"))


async def test_a_ban_or_a_break_stops_it_and_a_deletion_removes_it(club_with, database):
    async with club_with(shuffle=tens) as club:
        table = await practice(club)
        await club.admin("ban", member=club.ana, reason="test")
        assert "banned" in refused(await club.ana.click(table, label="Min 10"))
        assert "banned" in refused(await club.slash(club.ana, "tournament practice"))
        await club.admin("unban", member=club.ana)
        await club.ana.click(table, label="Min 10")

        await choose(club, club.ana, "Delete my data", "Yes, delete it")
        assert "tables" not in tables_naming(database, club.ana.id)
        assert "has gone" in refused(await club.ana.click(table, label="Stand"))


async def test_the_list_leads_to_it(club_with):
    async with club_with() as club:
        page = (await club.slash(club.ana, "tournament list")).response
        assert "Hand 1 of 10" in refused(await club.ana.click(page, label="Practice tournament"))


def by_the_command(stacks, bets, *more):
    return json.loads(CliRunner().invoke(app, ["--stacks", stacks, "--bets", bets, "--json", *more]).stdout)


async def test_a_real_tournaments_last_hand_is_reviewed_only_afterwards(club_with):
    async with club_with(shuffle=tens) as club:
        ana, ben = club.ana, club.ben
        event = await Event.under_way(club, ana, ben, hands=2)
        await event.hand(ana, ben, ana=200)
        asked = {"custom_id": "tournament:1:review", "component_type": 2}
        early = await ana._dispatch_interaction(3, club.channel, asked, source_message_id=event.message.id)
        assert "once the tournament is over" in refused(early)
        await event.hand(ana, ben)
        await club.restart()

        review = await event.press(ana, "Review my last bet")
        found = re.search(r"Betting (\d+) .*from (\d+)% to (\d+)%", refused(review))
        own, better = (by_the_command("800,1000", f"{bet},10")["first"][0] for bet in (10, found[1]))
        assert int(found[2]) == round(100 * own) and int(found[3]) == pytest.approx(100 * better, abs=1.5)
        assert better > 0.4 and any(part["type"] == 12 for part in parts(review.response))
        assert "Your bet of 10 was as good as any" in refused(await event.press(ben, "Review my last bet"))
        assert "not in tournament 1" in refused(await event.press(club.cho, "Review my last bet"))


async def test_a_tournament_that_ends_before_its_last_hand_offers_no_review(club_with):
    async with club_with(shuffle=tens) as club:
        event = await Event.under_way(club, club.ana, club.ben, hands=5)
        for _ in range(2):
            await event.hand(club.ana, club.ben, ana=500)
        await club.wait(5)
        assert "🥇" in said(event.message) and "Review my last bet" not in buttons(event.message)


async def test_it_is_not_resumed_in_a_channel_that_has_been_closed(club_with):
    async with club_with() as club:
        await practice(club)
        await club.admin("channels", allow=club.guild.create_text_channel("lounge"))
        assert "Hand 1" not in refused(await club.slash(club.ana, "tournament practice"))


def test_a_bet_is_as_good_as_any_only_within_a_point_of_the_best():
    others = [Opponent(100 * stack, (100 * bet,)) for stack, bet in ((330, 300), (510, 380), (1210, 320))]
    ranges = chances_by_bet(Rules(), 38_000, others, 1, 1000, 38_000)
    best = max(each.chance for each in ranges)
    reviews = [
        Review(LastHand(Rules(), 1, 38_000, each.lowest, others, 1000, 38_000), ranges) for each in ranges
    ]
    assert {each.was_best for each in reviews} == {True, False}
    assert all(each.was_best == (best - each.chance < 0.01) for each in reviews)
