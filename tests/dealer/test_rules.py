"""Whole rounds through slash commands and buttons."""

import asyncio
import json
import re
from pathlib import Path

import pytest

from bot.engine.round import MOVE_NAMES
from bot.text.localizer import english
from tests.club import refused, said

ROUNDS = json.loads((Path(__file__).parents[1] / "data" / "rounds.json").read_text())


@pytest.mark.parametrize("case", ROUNDS, ids=[case["name"] for case in ROUNDS])
async def test_round(club_with, case):
    async with club_with(case["cards"]) as club:
        if case["rules"]:
            await club.admin("rules", **case["rules"])
        for player, bet in zip(club.players, case["bets"], strict=False):
            await club.bet(player, bet)
        before = len(club.env.http_requests)

        await club.press(club.ana, "Deal")
        for seat, move in case["moves"]:
            await club.press(club.players[seat - 1], english(MOVE_NAMES[move]))

        answers = [each for each in club.requests_since(before) if not each.startswith("PATCH")]
        dealers_draws = next(line for line in club.text.splitlines() if "[" in line).count("[") - 2
        assert len(answers) == 1 + len(case["moves"])
        assert len(club.requests_since(before)) - len(answers) == min(dealers_draws, 3)
        assert club.buttons == ["Bet", "Leave", "Same bet", "×2", "½"]
        assert club.text.count("[") == len(case["cards"].split())
        for player, net in zip(club.players, case["net"], strict=False):
            assert await club.balance(player) == 1000 + net
            in_company = len(case["bets"]) > 1
            shown = f"{player.name}\xa0{1000 + net:,}" if in_company else f"-# {1000 + net:,} chips"
            assert shown in club.text


async def test_rules_are_explained_with_the_house_edge(club_with):
    async with club_with() as club:
        assert "0.499%" in said(await club.slash(club.ana, "rules"))

        changed = said(await club.admin("rules", preset="casino"))

        assert "0.431% (was 0.499%)" in changed
        explained = said(await club.slash(club.ana, "rules"))
        assert "8 decks" in explained
        assert "on any two cards" in explained


async def test_a_change_waits_for_the_round_to_end(club_with):
    async with club_with("Ts 6d 8h Ac  Ts 6d 8h Ac 4s") as club:
        await club.deal()
        await club.admin("rules", hit_soft_17=True)

        await club.press(club.ana, "Stand")
        assert await club.balance(club.ana) == 1100
        await club.press(club.ana, "Same bet", "Stand")
        assert await club.balance(club.ana) == 1000


async def test_a_channel_has_its_own_rules_on_top_of_the_servers(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        await club.admin("rules", blackjack_pays="6:5", channel_only=True)
        answer = said(await club.admin("rules", decks=8, blackjack_pays="2:1"))

        assert "keeps its own `blackjack_pays`" in answer
        assert "8 decks · pays 6:5" in said(await club.slash(club.ana, "blackjack"))
        assert "8 decks · pays 2:1" in said(await club.ana.slash(other, "blackjack"))

        await club.admin("rules", reset=True, channel_only=True)
        assert "8 decks · pays 2:1" in said(await club.slash(club.ana, "blackjack"))


async def test_surrender_without_peek_is_refused_wherever_they_would_meet(club_with):
    async with club_with() as club:
        other = club.guild.create_text_channel("other")
        assert "surrender needs peek" in refused(await club.admin("rules", surrender=True, peek=False))
        await club.boss.slash(other, "casino rules", surrender=True, channel_only=True)

        answer = refused(await club.admin("rules", peek=False))

        assert "surrender needs peek" in answer
        assert other.mention in answer
        assert "dealer peeks" in said(await club.admin("settings"))


async def test_the_shoe_stays_until_the_cut_and_is_then_replaced_between_rounds(club_with):
    async with club_with("Ts 9d Kh 8c  Td 9s Kd 8h") as club:
        await club.admin("rules", decks=1, penetration=15)
        await club.deal()
        await club.press(club.ana, "Stand")
        assert "48 cards left" in club.text

        await club.press(club.ana, "Same bet")
        assert "[Td][Kd]" in club.text
        assert "44 cards left" in club.text
        await club.press(club.ana, "Stand")
        assert "52 cards left" in club.text
        await club.press(club.ana, "Same bet")
        assert "[Ts][Kh]" in club.text


async def test_a_change_made_in_mid_round_is_on_show_before_the_next_bet(club_with):
    async with club_with("Ts Td 9d Kh Kd 8c  As 9d Kh 7c") as club:
        await club.deal(club.ana, club.ben)
        await club.bet(club.ana)
        await club.admin("rules", blackjack_pays="1:1")
        await club.press(club.ana, "Stand")
        await club.press(club.ben, "Stand")
        assert "pays 1:1" in club.text

        await club.press(club.ben, "Leave")

        assert await club.balance(club.ana) == 1200


@pytest.mark.parametrize("noticed", [True, False])
async def test_a_deleted_channels_settings_bind_nobody(club_with, noticed):
    async with club_with() as club:
        forum = club.guild.create_forum_channel("tables")
        assert forum.mention in said(await club.admin("table", max_bet=10, channel=forum))
        assert forum.mention in refused(await club.admin("table", min_bet=50))
        if not noticed:
            club.env.bot.on_guild_channel_delete = lambda channel: asyncio.sleep(0)
        club.env.backend.delete_channel(forum.id)
        await club.env.settle()

        assert "`min_bet` 50 (was 1)" in said(await club.admin("table", min_bet=50))


@pytest.mark.parametrize("noticed", [True, False])
async def test_a_deleted_channel_leaves_the_allowed_list_without_opening_the_rest(club_with, noticed):
    async with club_with() as club:
        doomed = club.guild.create_text_channel("doomed")
        await club.admin("channels", allow=doomed)
        if not noticed:
            club.env.bot.on_guild_channel_delete = lambda channel: asyncio.sleep(0)
        club.env.backend.delete_channel(doomed.id)
        await club.env.settle()
        assert "`/casino channels`" in refused(await club.bet(club.ana))

        answer = said(await club.admin("channels", allow=club.channel))

        assert answer == f"Play is allowed in {club.channel.mention}, and threads there."


async def test_rules_that_change_during_a_round_are_told_apart_from_the_rounds_own(club_with):
    async with club_with("As 9s 9d Kh 9h 8c") as club:
        await club.deal(club.ana, club.ben)
        await club.admin("rules", blackjack_pays="6:5")
        assert re.search("one under way keeps.*3:2", said(await club.slash(club.ana, "rules")))
        assert "New rules" not in club.text

        await club.press(club.ben, "Stand")

        assert "+150" in club.text and re.search("New rules.*6:5", club.text)
        assert "under way" not in said(await club.slash(club.ana, "rules"))


async def test_a_charlie_is_set_explained_shown_and_counted_as_a_win(club_with):
    async with club_with("2s Td 3h Tc 2d 2c 3c") as club:
        assert "give players the edge" in said(await club.admin("rules", charlie=5))
        assert "A hand of 5 cards that has not bust" in said(await club.slash(club.ana, "rules"))
        assert "With 4 cards, hit unless" in said(await club.slash(club.ana, "strategy"))
        await club.deal()

        await club.press(club.ana, "Hit", "Hit", "Hit")

        assert "Charlie! +100" in club.text
        assert await club.balance(club.ana) == 1100
        assert "Wins 1 · pushes 0 · losses 0" in await club.stats(club.ana)


async def test_aces_that_may_be_resplit_offer_only_stand_and_split(club_with):
    async with club_with("As 9d Ah Tc Ad Ks 9c 8c") as club:
        await club.admin("rules", resplit_aces=True)
        await club.deal()

        await club.press(club.ana, "Split")
        assert {"Stand", "Split"} == {"Hit", "Stand", "Double", "Split"} & set(club.buttons)
        await club.press(club.ana, "Split")

        assert await club.balance(club.ana) == 1200


async def test_pay_tables_give_the_edge_for_the_tables_decks_while_side_bets_are_on(club_with):
    async with club_with() as club:
        six_decks = said(await club.slash(club.ana, "rules"))
        assert "6.109%" in six_decks and "4.621%" in six_decks and "100:1 Suited trips" in six_decks
        assert "too few decks" not in six_decks

        await club.admin("rules", decks=1)
        one_deck = said(await club.slash(club.ana, "rules"))
        assert "47.059%" in one_deck and one_deck.count("too few decks") == 2

        await club.admin("table", side_bets=False)
        turned_off = said(await club.slash(club.ana, "rules"))
        assert "21+3 are turned off" in turned_off and "25:1" not in turned_off
