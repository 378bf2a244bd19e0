"""The reveal, the payoff and the felt."""

import io
import re

import pytest
from PIL import Image, ImageFont

from bot.ui.pictures.canvas import FONT
from bot.ui.pictures.drawing import draw
from bot.ui.pictures.scenes import Figure, SceneHand, SceneSeat, TableScene, can_draw
from tests.club import buttons, parts, said
from tests.dealer.helpers import WIN, live, solo, tap
from tests.text.tour import texts_in

SLOW_BUST = "Ts 2d 8h 3c  2s 4h 5d Kd"  # 18, against a dealer who draws four cards and busts


async def shown_after(club, who, message, label):
    """Each version of the message that a tap leads to."""
    before = len(club.env.http_requests)
    await who.click(message, label=label)
    return ["\n".join(texts_in(request.json)) for request in club.env.http_requests[before:]]


def alt_texts(message):
    return [item["description"] for part in parts(message) for item in part.get("items", ())]


async def test_the_draws_follow_in_three_edits_and_only_the_last_tells_the_result(club_with):
    async with club_with(SLOW_BUST) as club:
        *frames, result = await shown_after(club, club.ana, await solo(club, club.ana, 100), "Stand")

        assert [re.match(r"## Dealer has (\d+)…", frame)[1] for frame in frames] == ["5", "11", "16"]
        assert result.startswith("## Dealer busts. +100") and "1,100 chips · +100 so far" in result
        for frame in frames:
            assert "Same bet" in frame and not re.search(r"card_Kd|\+100|1,100", frame)
            assert frame.count("\n") == result.count("\n")


@pytest.mark.parametrize(
    ("cards", "move", "reveal"), [(SLOW_BUST, "Stand", False), ("Ts 2d 8h 3c Kd", "Hit", True)]
)
async def test_a_result_comes_at_once_with_the_reveal_off_or_no_hand_left(club_with, cards, move, reveal):
    async with club_with(cards) as club:
        await club.admin("table", reveal=reveal)
        (result,) = await shown_after(club, club.ana, await solo(club, club.ana, 100), move)
        assert "so far" in result


async def test_the_time_to_bet_starts_after_the_reveal(club_with):
    async with club_with(SLOW_BUST) as club:
        await club.deal()
        await club.press(club.ana, "Stand")
        await club.wait(59)
        assert "given up" not in club.text
        await club.wait(2)
        assert "given up" in club.text


async def test_the_quiet_lines_have_the_sitting_a_streak_and_each_piece_of_news_once(club_with):
    async with club_with("As 9d Kh 8c " + WIN) as club:
        table = await solo(club, club.ana, 100)
        assert "Blackjack! +150" in said(table) and "New badge: 🌟 Natural" in said(table)
        await tap(club, club.ana, table, "×2", "Stand")
        text = said(live(club, table))
        assert "1,350 chips · +350 so far · 🔥\xa02 in a row" in text
        assert "Biggest win yet" in text and "badge" not in text


@pytest.mark.parametrize("is_busy", [False, True])
async def test_after_a_restart_a_biggest_win_is_news_and_so_is_a_rank_unless_the_server_is_busy(
    club_with, monkeypatch, is_busy
):
    async with club_with(f"{WIN} {WIN}") as club:
        await club.grant(club.ben, 1200)
        await tap(club, club.ana, await solo(club, club.ana, 100), "Stand")
        await club.restart()
        if is_busy:
            monkeypatch.setattr("bot.features.records.scoring.NEAR_ROWS", 0)

        table = await solo(club, club.ana, 200)
        await tap(club, club.ana, table, "Stand")

        text = said(live(club, table))
        assert "Biggest win yet" in text and ("Up to #1" in text) is not is_busy


async def test_a_first_win_and_a_tie_are_no_biggest_win_however_stale_the_scores(club_with, monkeypatch):
    monkeypatch.setattr("bot.features.records.scoring.NEAR_ROWS", 0)
    async with club_with(" ".join([WIN] * 3)) as club:
        told = []
        for bet in (100, 200, 200):
            await club.restart()
            table = await solo(club, club.ana, bet)
            await tap(club, club.ana, table, "Stand")
            told.append("Biggest win yet" in said(live(club, table)))

        assert told == [False, True, False]


async def test_a_quiet_server_with_a_backlog_of_scores_gets_its_news_of_ranks_back(club_with, monkeypatch):
    monkeypatch.setattr("bot.features.records.scoring.NEAR_ROWS", 3)
    async with club_with(" ".join([WIN] * 3)) as club:
        for name in ("Cy", "Di", "Ed", "Flo"):
            await club.grant(club.member(name), 1250)
        table = await solo(club, club.ana, 100)

        await tap(club, club.ana, table, "Stand", "Same bet", "Stand", "Same bet", "Stand")

        assert "Up to #1" in said(live(club, table))


async def test_a_solo_hint_is_in_the_table_until_the_move(club_with):
    async with club_with(WIN) as club:
        table = await solo(club, club.ana, 100)
        await tap(club, club.ana, table, "Hint")
        assert said(live(club, table)).startswith("## 💡 Stand")
        await tap(club, club.ana, table, "Stand")
        assert "💡" not in said(live(club, table))


async def test_the_felt_takes_one_request_hides_the_hole_card_and_needs_attach_files(club_with):
    async with club_with("2s 9d 3h 8c 4d 2c") as club:
        await club.admin("table", look="felt")
        table = await solo(club, club.ana, 100)
        assert len(await shown_after(club, club.ana, table, "Hit")) == 1
        (alt_text,) = alt_texts(live(club, table))
        assert "9♦" in alt_text and "4♦" in alt_text and "8♣" not in alt_text + said(live(club, table))

        for role in club.env.bot.get_guild(club.guild.id).me.roles:
            await club.permit(role, attach_files=False, administrator=False)
        await tap(club, club.ana, table, "Hit")
        assert not alt_texts(live(club, table)) and "[2s][3h][4d][2c]" in said(live(club, table))


async def test_a_name_that_the_font_lacks_is_a_number_on_the_felt(club_with):
    async with club_with("Ts Td 9d Kh Kd 8c") as club:
        await club.admin("table", look="felt")
        await club.deal(club.ana, club.member("さくら"))
        assert "#2\xa0さくら" in club.text


async def test_a_shared_result_has_a_picture_and_its_play_button_opens_a_table(club_with):
    async with club_with(WIN) as club:
        shared = (await tap(club, club.ana, await solo(club, club.ana, 100), "Stand", "Share")).response
        assert "Ana wins 100" in said(shared) and alt_texts(shared)
        assert "Play 50" in buttons((await club.ben.click(shared, label="Play")).response)


def test_the_font_has_every_character_that_is_drawn():
    font = ImageFont.truetype(FONT, 12, layout_engine=ImageFont.Layout.BASIC)
    box = bytes(font.getmask("\u3042"))
    letters = [*filter(can_draw, map(chr, range(0x3100))), *"♠★✔▲♞♛♚"]
    assert [letter for letter in letters if bytes(font.getmask(letter)) == box] == []


def test_the_fullest_table_is_within_60_kb():
    hand = SceneHand(("8s", "3d", "2h", "Kc"), Figure("23"))
    jpeg = draw(TableScene(hand, (SceneSeat("Maximilian", (hand,) * 4, "10,000"),) * 7))
    assert len(jpeg) <= 60_000 and Image.open(io.BytesIO(jpeg)).width == 720


async def test_a_push_on_a_shared_felt_is_not_read_as_part_of_the_total(club_with):
    async with club_with("Ts Th Td Tc  7d  7s 8h 9d 7c  Kh") as club:
        await club.admin("table", look="felt")
        await club.deal(*club.players[:4])
        for player in club.players[:4]:
            await club.press(player, "Stand")
        assert "Ana: 17 ±0" in club.text and "Ben: 18 +100" in club.text
