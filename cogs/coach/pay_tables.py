"""The side bets' part of `/rules`: what each pays, and what it costs with the table's decks."""

from bot.coach.side_odds import line_ways, side_bet_edge
from bot.engine.side_bets import LINE_NAMES, PAYS, SIDE_BET_NAMES, Line, SideBet
from bot.text.messages import Message, layout, msg, plural
from bot.ui.wording import bullets

_DECIDED_BY = {
    SideBet.PAIRS: msg("Your first two cards."),
    SideBet.PLUS_THREE: msg("Your first two cards and the dealer's face-up card."),
}
_MEANINGS = {
    Line.PERFECT_PAIR: msg("one rank and one suit"),
    Line.COLOURED_PAIR: msg("one rank and one colour"),
    Line.MIXED_PAIR: msg("one rank"),
    Line.SUITED_TRIPS: msg("one rank and one suit"),
    Line.STRAIGHT_FLUSH: msg("a straight in one suit"),
    Line.THREE_OF_A_KIND: msg("one rank"),
    Line.STRAIGHT: msg("three ranks in a row, ace high or low"),
    Line.FLUSH: msg("one suit"),
}


def pay_tables(decks: int) -> list[Message]:
    lines = [
        msg("### Side bets"),
        msg(
            "Each can be as large as your bet. The deal decides it, whatever your hand does next, "
            "and only its best line pays."
        ),
    ]
    for bet in SideBet:
        lines.append(
            plural(
                "**{bet}.** {cards} With {count} deck, the house edge is **{edge:.3%}**.",
                "**{bet}.** {cards} With {count} decks, the house edge is **{edge:.3%}**.",
                decks,
                bet=SIDE_BET_NAMES[bet],
                cards=_DECIDED_BY[bet],
                edge=side_bet_edge(bet, decks),
            )
        )
        lines += bullets(*(_line(line, pays, decks) for line, pays in PAYS[bet].items()))
    return lines


def _line(line: Line, pays: int, decks: int) -> Message:
    row = layout("**{pays}:1** {name} ({meaning})", pays=pays, name=LINE_NAMES[line], meaning=_MEANINGS[line])
    return row if line_ways(decks)[line] else msg("{line}, which this shoe has too few decks for", line=row)
