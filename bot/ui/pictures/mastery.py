"""The strategy chart, coloured by what a player has mastered."""

from bot.coach.chart import UPCARDS, Cell, card_name, strategy_chart
from bot.coach.drill import useful_spots
from bot.coach.questions import Knowledge
from bot.engine.rules import Rules
from bot.ui.pictures.chart_page import FAINT_INK, INK, PAPER, ChartPage, Colours

MASTERED, MISSED, UNASKED = ("#0072b2", PAPER), ("#e69f00", INK), ("#ececec", FAINT_INK)


def draw_mastery(rules: Rules, known: Knowledge) -> tuple[bytes, int, int]:
    """A PNG of the rows that are practised, with how many of their cells are mastered, and of how many."""
    chart, page, missed = strategy_chart(rules), ChartPage(), {*known.due, *known.resting}
    practised = {spot.partition(" v ")[0] for spot in (*useful_spots(rules), *missed) if " with " not in spot}

    def colours_of(hand: str, upcard: int, cell: Cell) -> Colours:
        spot = f"{hand} v {card_name(upcard)}"
        return MISSED if spot in missed else MASTERED if known.learnt.get(spot) == cell.move else UNASKED

    cells: list[Colours] = []
    for section in (
        [(f"hard {points}", str(points), row) for points, row in chart.hard.items()],
        [(f"soft {points}", f"A,{card_name(points - 11)}", row) for points, row in chart.soft.items()],
        [(f"pair {card_name(c)}", f"{card_name(c)},{card_name(c)}", row) for c, row in chart.pairs.items()],
    ):
        if shown := [(hand, label, row) for hand, label, row in section if hand in practised]:
            colours = {
                label: [colours_of(hand, *pair) for pair in zip(UPCARDS, row, strict=True)]
                for hand, label, row in shown
            }
            page.table("", {label: row for _, label, row in shown}, colours)
            cells += [each for row in colours.values() for each in row]
    return page.png(), cells.count(MASTERED), len(cells)
