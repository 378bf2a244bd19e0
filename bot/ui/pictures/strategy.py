"""The strategy chart as a picture, and in words."""

from functools import lru_cache
from itertools import groupby

from bot.coach.chart import UPCARDS, Cell, Chart, Row, card_name, strategy_chart
from bot.coach.counts import as_cards
from bot.coach.relevance import NOT_IN_PLAY
from bot.engine.cards import total
from bot.engine.round import MOVE_NAMES, Move
from bot.engine.rules import Rules
from bot.text.descriptions import labels
from bot.text.localizer import Localizer, english
from bot.text.messages import Message, joined, layout, msg, msg_in, plural
from bot.ui.pictures.chart_page import COLOURS, FAINT_INK, INK, ChartPage

_MOST_ALT_TEXT = 1024

_SECTIONS = {
    "Hard": msg_in("hands", "Hard"),
    "Soft": msg_in("hands", "Soft"),
    "Pairs": msg_in("hands", "Pairs"),
}
_MEANINGS = {Cell(move): MOVE_NAMES[move] for move in COLOURS} | {
    Cell(Move.DOUBLE, Move.HIT): msg("Double, else hit"),
    Cell(Move.DOUBLE, Move.STAND): msg("Double, else stand"),
    Cell(Move.SURRENDER, Move.HIT): msg("Surrender, else hit"),
    Cell(Move.SURRENDER, Move.STAND): msg("Surrender, else stand"),
    Cell(Move.SURRENDER, Move.SPLIT): msg("Surrender, else split"),
}


_HOW_TO_READ = msg("Your hand is on the left, and the dealer's card along the top.")
_FOOTNOTE = msg(
    "A soft hand has an ace counted as 11. Play a pair that you cannot split by its total. "
    "Hint looks at the very cards and can find a better move, but the chart's is never a mistake."
)


def draw_strategy(rules: Rules, *, with_words: bool = True) -> bytes:
    """Draw the chart as a PNG. Its words are English, since Pillow's font has few other letters."""
    chart, page = strategy_chart(rules), ChartPage()
    if with_words:
        in_play = [label for name, label in labels(rules).items() if name not in NOT_IN_PLAY]
        page.paragraph("Basic strategy", 44, INK)
        page.paragraph(english(joined(" · ", *in_play)), 24, FAINT_INK)
        page.paragraph(english(_HOW_TO_READ), 24, FAINT_INK)
    for title, rows in chart.sections().items():
        page.table(title if with_words else "", rows)
    for cards, hands in chart.by_cards.items():
        page.cards(cards)
        if with_words:
            page.paragraph(f"With {cards} cards, near a Charlie, use these rows instead.", 28, INK)
        for title, rows in hands.sections().items():
            page.table(title if with_words else "", rows)
    if with_words:
        page.legend((cell, english(_MEANINGS[cell])) for cell in chart.legend())
        page.paragraph(english(_FOOTNOTE), 24, FAINT_INK)
    return page.png()


def key_to(chart: Chart) -> list[Message | None]:
    """The legend as text, for under a picture that has no words."""
    cells = [
        layout("`{code:raw}` {meaning}", code=cell.code, meaning=_MEANINGS[cell]) for cell in chart.legend()
    ]
    order = msg("From the top come hard hands, soft hands and pairs.")
    long_hands = (
        msg("The rows under a line of cards are for a hand of that many cards.") if chart.by_cards else None
    )
    return [*cells, layout("-# {notes}", notes=joined(" ", _HOW_TO_READ, order, long_hands, _FOOTNOTE))]


@lru_cache(maxsize=16)
def picture_and_chart(rules: Rules, with_words: bool) -> tuple[bytes, Chart]:
    """The slow part of `/strategy`, for a worker. The alt text is quick to make from the chart."""
    return draw_strategy(rules, with_words=with_words), strategy_chart(rules)


def describe_chart(chart: Chart, localizer: Localizer) -> str:
    """Alt text that gives the chart itself: each total that is not a hit, and each pair unlike its total."""
    sentences: list[Message | None] = [msg("Basic strategy chart, by dealer's card. Hit unless listed.")]
    for title, rows in chart.sections().items():
        sentences.append(_section(title, rows, _by_total(chart) if title == "Pairs" else None))
    sentences.append(msg("Other pairs go by their total."))
    if chart.by_cards:
        sentences.append(msg("For hands near a Charlie, see the text below."))
    text = localizer.label(joined(" ", *sentences))
    return text if len(text) <= _MOST_ALT_TEXT else text[: _MOST_ALT_TEXT - 1] + "…"


def describe_near_charlie(chart: Chart) -> list[Message]:
    """The rows for long hands in words, for which the alt text has no room."""
    return [
        plural(
            "**With {count} card**, hit unless listed. {rows}",
            "**With {count} cards**, hit unless listed. {rows}",
            cards,
            rows=joined(" ", *(_section(title, rows) for title, rows in hands.sections().items())),
        )
        for cards, hands in chart.by_cards.items()
    ]


def _section(title: str, rows: dict[str, Row], usual: list[Row] | None = None) -> Message | None:
    """Describe where the rows differ from `usual`, which defaults to always hitting."""
    usual = usual or [(Cell(Move.HIT),) * len(UPCARDS)] * len(rows)
    listed = [
        layout("{hand:raw} {moves}", hand=hand, moves=joined(", ", *moves))
        for (hand, row), usual_row in zip(rows.items(), usual, strict=True)
        if (moves := _exceptions(row, usual_row))
    ]
    return layout("{title}: {rows}.", title=_SECTIONS[title], rows=joined("; ", *listed)) if listed else None


def _by_total(chart: Chart) -> list[Row]:
    """For each pair, the row of its total."""
    totals = (total(as_cards((card, card))) for card in chart.pairs)
    return [(chart.soft if soft else chart.hard)[points] for points, soft in totals]


def _exceptions(row: Row, usual: Row) -> list[Message]:
    """Phrases such as `split v 2-6 8-9`, one for each kind of cell that differs from `usual`."""
    spans: dict[Cell, list[str]] = {}
    for cell, run in groupby(range(len(row)), key=lambda at: None if row[at] == usual[at] else row[at]):
        first, *more = (card_name(UPCARDS[at]) for at in run)
        if cell:
            spans.setdefault(cell, []).append(f"{first}-{more[-1]}" if more else first)
    return [_against(cell, " ".join(upcards)) for cell, upcards in spans.items()]


def _against(cell: Cell, upcards: str) -> Message:
    """Hitting is the default, so the alt text names only the other fallbacks."""
    match cell.move, cell.otherwise:
        case Move.DOUBLE, Move.STAND:
            return msg("double else stand v {upcards:raw}", upcards=upcards)
        case Move.DOUBLE, _:
            return msg("double v {upcards:raw}", upcards=upcards)
        case Move.SURRENDER, Move.STAND:
            return msg("surrender else stand v {upcards:raw}", upcards=upcards)
        case Move.SURRENDER, Move.SPLIT:
            return msg("surrender else split v {upcards:raw}", upcards=upcards)
        case Move.SURRENDER, _:
            return msg("surrender v {upcards:raw}", upcards=upcards)
        case Move.SPLIT, _:
            return msg("split v {upcards:raw}", upcards=upcards)
        case Move.STAND, _:
            return msg("stand v {upcards:raw}", upcards=upcards)
    return msg("hit v {upcards:raw}", upcards=upcards)
