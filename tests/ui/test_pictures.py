import io

import pytest
from PIL import Image

from bot.chips import CEILING
from bot.engine.cards import DECK
from bot.text.localizer import english
from bot.ui.pictures.bankroll import describe_bankroll, draw_bankroll
from bot.ui.pictures.cards import draw_card

GREEN, RED, GOLD, BLUE = (0x3E, 0xD5, 0x8C), (0xFF, 0x73, 0x73), (0xFF, 0xCD, 0x54), (0x7F, 0xB8, 0xFF)


def opened(data):
    return Image.open(io.BytesIO(data), formats=["PNG"])


def colours(image):
    return {colour[:3] for _, colour in image.getcolors(image.width * image.height)}


def test_every_card_is_a_distinct_emoji_in_its_suits_colour():
    pictures = {card: draw_card(card) for card in (*DECK, "back")}

    assert len(set(pictures.values())) == 53
    for card, data in pictures.items():
        image = opened(data)
        assert image.size == (128, 128) and len(data) < 256 * 1024
        assert image.getpixel((0, 0))[3] == 0
        assert any(red > 200 and green < 50 for red, green, _ in colours(image)) == (card[-1] in "hd")


def test_a_card_has_white_paper_for_the_dark_theme_and_an_outline_for_the_light():
    image = opened(draw_card("Ts")).convert("LA")
    row = [grey for grey, alpha in (image.getpixel((x, 90)) for x in range(128)) if alpha == 255]
    assert row[0] < 160 and row[10] == 255 and row[len(row) // 2] < 40


def test_an_unknown_card_is_not_drawn():
    with pytest.raises(ValueError, match="not a card"):
        draw_card("Xs")


@pytest.mark.parametrize(
    ("results", "marks"),
    [
        ([15_000], {GREEN, GOLD}),
        ([50_000, -100_000], {RED, GOLD, BLUE}),
        ([0], set()),
        ([0] * 120, set()),
        ([1], {GREEN, GOLD}),
        ([-1], {RED, BLUE}),
        ([1 - 100 * CEILING, 100 * CEILING - 1] * 60, {GREEN, GOLD, BLUE}),
    ],
)
def test_a_chart_shows_its_trend_peak_and_low_and_stays_inside_the_picture(results, marks):
    points = [(0, 0), *enumerate(results, 999_990)]
    image = opened(draw_bankroll(points, "fr"))

    assert colours(image) & {GREEN, RED, GOLD, BLUE} == marks
    image.paste(image.getpixel((0, 0)), (8, 8, image.width - 8, image.height - 8))
    assert len(colours(image)) == 1


def test_the_alt_text_tells_the_story():
    assert english(describe_bankroll([(0, 0), (4, 50_050), (9, -100_000), (12, -75_000)], 45_000)) == (
        "Line chart of the result from play over 12 rounds: -750. Peak +500.5, low -1,000. "
        "The balance is now 450."
    )
