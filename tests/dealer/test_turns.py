"""Playing a hand: whose turn it is, the clock, and what the table shows."""

import json
import random
import re

import pytest

from bot.engine.cards import DECK
from tests.club import buttons, parts, raw_text, refused, said
from tests.languages.limits import Shown

SIXTEEN = "Ts 9d 6h Tc 2d 2c"  # against 19
PAIR = "Ts 5d 9d 6h 6d 8c 2s 2h 2d"  # 16 and 11 against 17


def pings(club):
    return [
        message
        for message in club.channel.history()
        if "<@" in message.content and not message.flags.ephemeral
    ]


async def test_the_table_at_a_glance(club_with):
    async with club_with("As 9d 6h Tc") as club:
        await club.deal()
        text = club.text
        for shown in (
            "[9d][back]",
            "[As][6h]",
            "soft 17",
            "bet 100",
            "308 cards left",
        ):
            assert shown in text
        assert "<t:" not in text and "🔒" not in text
        assert buttons(club.table, enabled=False)[:4] == ["Hit", "Stand", "Double", "Split"]
        assert club.buttons == ["Hit", "Stand", "Hint", "Bet", "Leave"]


async def test_the_dealers_cards_are_shown_in_the_order_dealt(club_with):
    async with club_with("Ts Td Kh 4c Ks") as club:
        await club.deal()
        await club.press(club.ana, "Stand")
        assert "[Td][4c][Ks]" in club.text


async def test_another_seat_or_a_bystander_is_told_whose_turn_it_is(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        shown = club.text
        for player in (club.ben, club.cho):
            assert "waiting for Ana" in refused(await club.press(player, "Hit"))
        assert club.text == shown


@pytest.mark.parametrize(
    ("cards", "label"), [("6s 9d 5h Tc", "Double"), ("8s 9d 8h Tc", "Split"), ("Ts Ad 6h 7c", "Insure")]
)
async def test_a_move_that_costs_chips_waits_until_the_player_has_them(club_with, cards, label):
    async with club_with(cards) as club:
        await club.deal(bet=900 if label != "Insure" else "all")
        assert label not in club.buttons
        assert "more to" in refused(await club.press_old(club.ana, club.table, label))

        await club.slash(club.ben, "give", member=club.ana, amount="800")

        assert not (await club.press(club.ana, label)).response.ephemeral


async def test_a_lone_player_has_five_minutes_and_is_never_refunded(club_with):
    async with club_with(SIXTEEN) as club:
        await club.deal()
        club.guild.remove_member(club.ana)
        await club.wait(299)
        assert "Hit" in club.buttons
        assert not pings(club)

        await club.wait(1)

        assert ". -100\n" in club.text
        assert "900 chips · -100 so far" in club.text


async def test_a_booking_shortens_the_lone_players_clock_until_it_is_withdrawn(club_with):
    async with club_with(SIXTEEN) as club:
        await club.deal()
        await club.wait(100)
        await club.bet(club.ben)
        await club.press(club.ben, "Leave")
        await club.wait(100)
        await club.bet(club.ben)
        await club.wait(29)
        assert "Hit" in club.buttons
        await club.wait(1)
        assert ". -100\n" in club.text


async def test_a_slow_player_gets_one_ping_which_is_removed(club_with):
    async with club_with(PAIR) as club:
        await club.deal(club.ana, club.ben)
        await club.wait(15)
        (ping,) = pings(club)
        assert [user.id for user in ping.mentions] == [club.ana.id]

        await club.press(club.ana, "Hit")
        assert not pings(club)
        await club.wait(29)
        assert not pings(club)
        await club.wait(1)
        assert "Your turn, Ben" in club.text

        await club.wait(15)
        await club.restart()
        assert len(pings(club)) == 1
        await club.wait(30)
        assert not pings(club)
        assert "Same bet" in club.buttons


async def test_all_seats_choose_insurance_at_once_within_15_seconds(club_with):
    async with club_with("Ts 9s 8s Ad 9h 9d 8h Kc") as club:
        await club.deal(club.ana, club.ben, club.cho)
        ids = [part.get("custom_id") for part in parts(club.table)]
        await club.wait(10)
        await club.press(club.ben, "Insure")
        assert [part.get("custom_id") for part in parts(club.table)] == ids
        assert "waiting for Ana, Cho" in refused(await club.press(club.ben, "Insure"))

        await club.wait(5)

        assert [await club.balance(player) for player in club.players[:3]] == [900, 1000, 900]


async def test_together_everybody_plays_under_one_clock(club_with):
    async with club_with(PAIR) as club:
        await club.admin("table", pace="together")
        await club.deal(club.ana, club.ben)
        assert "Double" in club.buttons
        assert "cannot double" in refused(await club.press(club.ana, "Double"))
        await club.wait(10)
        first = club.table
        await club.press(club.ben, "Hit")
        assert "before your last" in refused(await club.press_old(club.ben, first, "Hit"))
        await club.press_old(club.ana, first, "Hit")
        await club.wait(1)
        await club.press(club.ben, "Hit")
        assert "[Ts][6h][2h]" in club.text
        assert "[5d][6d][2s][2d]" in club.text

        await club.wait(20)

        assert [await club.balance(player) for player in (club.ana, club.ben)] == [1100, 900]


@pytest.mark.parametrize(("label", "again"), [("Hit", "Hit"), ("Double", "Double"), ("Hit", "Split")])
async def test_a_button_from_an_older_picture_does_nothing(club_with, label, again):
    async with club_with("5s 9d 5h Tc 2d 2c") as club:
        await club.deal()
        old = club.table
        await club.press(club.ana, label)
        shown, balance = club.text, await club.balance(club.ana)

        assert "did not count" in refused(await club.press_old(club.ana, old, again))

        assert (club.text, await club.balance(club.ana)) == (shown, balance)


async def test_same_bet_twice_counts_once_even_if_the_round_ended_on_the_deal(club_with):
    async with club_with("As 9d Kh 7c " * 3) as club:
        await club.deal()
        old = club.table
        await club.press(club.ana, "Same bet")
        refused(await club.press_old(club.ana, old, "Same bet"))
        assert await club.balance(club.ana) == 1300


async def test_seven_seats_of_four_long_hands_fit_in_every_language(club_with, monkeypatch):
    shown = Shown(monkeypatch)
    seat = "2s 2s " + "As As As As 2s 2s 2s 2s 2s " * 4  # two resplits, and hands of ten cards
    async with club_with("2h " * 7 + "9d " + "2d " * 7 + "8c " + seat * 7) as club:
        await club.admin("rules", decks=8)
        await club.admin("table", max_bet=100_000_000)
        await club.admin("economy", currency=(currency := "<a:" + "x" * 32 + ":" + "9" * 20 + ">"))
        players = [
            club.member(f"p{number}", global_name="_*" * 15 + "🂡" + str(number)) for number in range(7)
        ]
        for player in players:
            await club.grant(player, 9_000_000_000)
            await club.slash(player, "blackjack", bet="99999999", pairs="max", plus3="max")
        await club.press(player, "Deal")
        for player in players:
            await club.press(player, "Split", "Split", "Split", *(["Hit"] * 8 + ["Stand"]) * 4)

        text = raw_text(club.table)
        assert len(text) <= 4000
        assert len(re.findall("[♠♥♦♣]", text)) == 2 + 28 * 10
        assert text.count("❌") == 28
        opened = await players[0].select((await club.slash(players[0], "history")).response, ["1:1"])
        assert "Seat 7" in said(opened)
        assert list(shown.past_a_limit(currency, last=12)) == []


@pytest.mark.parametrize("name", ["@everyone", "**x**", "# big", "<@1>", "[a](https://b.c)", "discord.gg/x"])
async def test_names_stay_text_and_ping_nobody(club_with, name):
    async with club_with(SIXTEEN) as club:
        player, before = club.member("odd", global_name=name), len(club.env.http_requests)
        await club.deal(player)
        answers = [club.table, (await club.press(club.ben, "Hit")).response]
        await club.wait(1000)
        for command in ("leaderboard", "stats"):
            answers.append((await club.slash(player, command)).response)
        answers.append((await club.slash(player, "give", member=club.ana, amount="5")).response)

        for answer in answers:
            text = raw_text(answer)
            assert not re.search(rf"(?<!\\){re.escape(name)}", text)
            assert name in text.replace("\\", "").replace("\u200b", "")
        for request in club.env.http_requests[before:]:
            if "components" in json.dumps(request.json):
                assert request.json.get("data", request.json)["allowed_mentions"]["parse"] == []


@pytest.mark.parametrize("seed", range(4))
async def test_the_hole_card_reaches_no_payload_early(club_with, seed):
    rng = random.Random(seed)
    seats, cards = rng.randint(1, 4), rng.sample(DECK, 52)
    hole = cards[2 * seats + 1]
    as_text = hole[0].replace("T", "10") + "♠♥♦♣"["shdc".index(hole[1])]
    async with club_with(" ".join(cards)) as club:
        await club.admin("rules", decks=1, peek=seed % 2 == 0)
        before = seen = len(club.env.http_requests)
        await club.deal(*club.players[:seats])
        while "Same bet" not in club.buttons:
            player = rng.choice(club.players[:seats])
            await club.press(player, "Hint")
            for command in ("fair", "history"):
                await club.slash(player, command)
            seen = len(club.env.http_requests)
            await club.press(player, rng.choice(club.buttons[:-4]))

        def leaks(requests):
            sent = json.dumps([request.json for request in requests], ensure_ascii=False)
            return re.search(rf"(?<![a-zA-Z0-9]){hole}(?![a-zA-Z0-9])|{as_text}", sent)

        assert not leaks(club.env.http_requests[before:seen])
        assert leaks(club.env.http_requests[seen:])


async def test_a_button_goes_off_when_its_chips_are_staked_elsewhere_and_on_when_they_return(club_with):
    async with club_with("6s 9d 5h Tc") as club:
        await club.deal()
        other = (
            await club.ana.slash(club.guild.create_text_channel("other"), "blackjack", bet="all")
        ).response
        assert "Double" not in club.buttons
        await club.ana.click(other, label="Leave")
        assert "Double" in club.buttons


async def test_the_ping_goes_when_nobody_is_waiting_any_more(club_with):
    async with club_with(SIXTEEN) as club:
        await club.deal()
        await club.bet(club.ben)
        await club.wait(16)
        assert pings(club)

        await club.press(club.ben, "Leave")

        assert not pings(club)
