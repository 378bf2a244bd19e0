"""The strategy chart, its picture and its alt text."""

import io

from msgspec.structs import replace
from PIL import Image, ImageColor

from bot.coach.chart import strategy_chart
from bot.engine import PRESETS, Rules
from bot.engine.round import Move
from bot.text.localizer import Localizer
from bot.ui.pictures.strategy import COLOURS, describe_chart, draw_strategy

BUSIEST = Rules(decks=1, hit_soft_17=True, double="any", surrender=True, max_hands=2)


def describe_strategy(rules):
    return describe_chart(strategy_chart(rules), Localizer())


def codes(row):
    return " ".join(cell.code for cell in row)


def test_the_casino_chart_is_the_well_known_one():
    chart = strategy_chart(PRESETS["casino"])
    assert codes(chart.hard[9]) == "H Dh Dh Dh Dh H H H H H"
    assert codes(chart.hard[12]) == "H H S S S H H H H H"
    assert codes(chart.hard[16]) == "S S S S S H H H H H"
    assert codes(chart.soft[18]) == "S Ds Ds Ds Ds S S H H H"
    assert codes(chart.pairs[9]) == "P P P P P S P P S S"


def test_the_chart_follows_the_rules():
    assert codes(strategy_chart(Rules()).soft[18]) == "S S S S S S S H H H"
    assert codes(strategy_chart(PRESETS["european"]).pairs[8]) == "P P P P P P P P H H"
    assert codes(strategy_chart(BUSIEST).hard[17]).endswith("S Rs")


def test_tens_are_not_split_even_where_it_comes_closest():
    # The house edge leaves the pairing rule out on the strength of this.
    for rules in (BUSIEST, replace(BUSIEST, charlie=5)):
        assert Move.SPLIT not in {cell.move for cell in strategy_chart(rules).pairs[10]}


def test_the_picture_has_a_colour_for_each_move_that_the_table_uses():
    for rules in (Rules(), BUSIEST):
        picture = Image.open(io.BytesIO(draw_strategy(rules)))
        areas = {colour: area for area, colour in picture.getcolors(1 << 20)}
        filled = {move for move, (fill, _) in COLOURS.items() if areas.get(ImageColor.getrgb(fill), 0) > 4000}
        assert filled == {cell.move for cell in strategy_chart(rules).legend()}
        assert (Move.SURRENDER in filled) == rules.surrender
        assert picture.crop((0, picture.height - 10, *picture.size)).getcolors()[0][1] == (255, 255, 255)


def test_the_alt_text_gives_the_whole_chart():
    assert "12 stand v 4-6" in describe_strategy(Rules())
    assert "9,9 split v 2-6 8-9" in describe_strategy(Rules())
    assert len(describe_strategy(BUSIEST)) <= 1024
    assert describe_strategy(BUSIEST).endswith("by their total.")
