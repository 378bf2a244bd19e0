"""Following the chat, and keeping fingers from accidents."""

import re

import pytest

from tests.club import buttons, said
from tests.dealer.helpers import PAIR, WIN, live, play_a_round, public, rows, solo, tap

STAKES_IN_ONE_TAP = {"Same bet", "×2", "½", "Play 50"}


async def test_a_buried_table_comes_down_between_rounds_and_once_a_round(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        first = club.table.id
        for player in (club.ana, club.ben):
            await club.cho.send(club.channel, "hello")
            await club.press(player, "Stand")
        assert club.table.id == first

        await club.press(club.ana, "Same bet")
        moved = club.table.id
        assert public(club)[-1].id == moved != first

        await club.cho.send(club.channel, "hello again")
        await club.press(club.ben, "Same bet")
        await club.press(club.ana, "Stand")
        await club.press(club.ben, "Stand")
        assert club.table.id == moved
        await club.press(club.ben, "Same bet")
        assert public(club)[-1].id == club.table.id != moved
        assert not club.env.bot.intents.messages


async def test_the_dealers_own_answers_and_pings_bury_nothing(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await club.wait(16)
        await club.press(club.ana, "Hint", "Stand")
        await solo(club, club.cho, 10)
        await club.press(club.ben, "Stand")
        table, before = club.table.id, len(club.env.http_requests)

        await club.press(club.ana, "Same bet")

        assert club.table.id == table and len(club.requests_since(before)) == 1


async def test_the_ping_shows_the_hand_and_leads_to_the_table(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await club.wait(15)
        ping = said(public(club)[-1])
        assert "[Ts][Kh] 20 against [9d]" in ping and f"/{club.channel.id}/{club.table.id})" in ping


async def test_a_new_hint_replaces_the_players_old_one(club_with):
    async with club_with("2s 3s 9d 2h 3h 8c 2d") as club:
        await club.admin("table", pace="together")
        await club.deal(club.ana, club.ben)
        first, others = [(await club.press(each, "Hint")).response for each in (club.ana, club.ben)]
        second = (await club.press(club.ana, "Hit", "Hint")).response
        assert not live(club, first) and live(club, second) and live(club, others)


@pytest.mark.parametrize("booked", [False, True])
@pytest.mark.parametrize("settings", [{}, {"hints": False, "solo": False}])
@pytest.mark.parametrize("surrender", [False, True])
async def test_no_button_that_stakes_takes_the_row_of_the_moves(club_with, surrender, settings, booked):
    def require_safe(playing, over):
        assert "Hit" in playing[0] and set(over[-1]) <= STAKES_IN_ONE_TAP
        assert not STAKES_IN_ONE_TAP & {label for row in over[:-1] for label in row}
        assert len(playing) > 1 and len(over) > 1  # So it holds from the top and from the bottom.
        assert max(map(len, playing + over)) <= 4

    async with club_with(WIN) as club:
        await club.admin("rules", surrender=surrender)
        await club.admin("table", hints=settings.get("hints", True))
        hand = await solo(club, club.cho, 10)
        playing = rows(hand)
        await tap(club, club.cho, hand, "Stand")
        require_safe(playing, rows(live(club, hand)))

        await club.admin("table", solo=settings.get("solo", True))
        await club.deal()
        if booked:
            await club.bet(club.ben)
        playing = rows(club.table)
        await club.press(club.ana, "Stand")
        require_safe(playing, rows(club.table))


async def test_a_button_that_is_off_for_want_of_chips_says_so(club_with):
    async with club_with("5s 9d 5h Tc") as club:
        await club.deal(bet=600)
        assert "Not enough chips for Double or Split" in club.text
        await club.grant(club.ana, 600)
        assert "Not enough" not in club.text and "Double" in buttons(club.table)


@pytest.mark.parametrize("others", [0, 3])
async def test_split_doubled_and_timed_out_hands_are_marked(club_with, others):
    cards = f"8s {'Ts ' * others} 9d 8h {'Kh ' * others} 8c  3d Td 2c"
    async with club_with(cards) as club:
        await club.deal(*club.players[: 1 + others])
        await club.press(club.ana, "Split", "Double")
        await club.wait(30 if others else 300)

        first, second = club.text.split("Hand 1 ")[1].split("Hand 2 ")
        assert (
            "[8s][3d][Td]" in first and re.search("(doubled to|bet) 200", first) and "timed out" not in first
        )
        assert "[8h][2c]" in second and "timed out" in second


async def test_a_crowded_table_gives_each_seat_one_line(club_with):
    async with club_with("Ts " * 7 + "9d " + "Kh " * 6 + "6h 8c") as club:
        await play_a_round(club, *club.players[:7])
        lines = club.text.splitlines()
        assert "Ana [Ts][Kh]\u200220 ✅\xa0+100" in lines and "Gus [Ts][6h]\u200216 ❌\xa0-100" in lines
        assert "Ana\xa01,100" in club.text and "Gus\xa0900" in club.text
