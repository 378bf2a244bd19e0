"""Side bets as a player types and reads them. A player who places none sees them only in the Bet form."""

from collections.abc import Sequence

from bot.chips import CHIP
from bot.engine.side_bets import LINE_NAMES, SIDE_BET_NAMES, SideBet, SideResult, SideStakes
from bot.text.messages import Message, layout, msg
from bot.text.refusal import Refusal
from bot.ui.layout import FormField
from bot.ui.reply import Reply

OPTIONS = {SideBet.PAIRS: "pairs", SideBet.PLUS_THREE: "plus3"}
HELP = {
    "pairs": msg("Side bet, up to your bet: your two cards are a pair. See /rules."),
    "plus3": msg("Side bet, up to your bet: your cards and the dealer's make a poker hand. See /rules."),
}


def from_options(reply: Reply, bet: str | None, pairs: str | None, plus3: str | None) -> dict[SideBet, str]:
    typed = {SideBet.PAIRS: pairs, SideBet.PLUS_THREE: plus3}
    if bet is None and any(typed.values()):
        raise Refusal("A side bet goes with a bet, so give `bet` too. Nothing was staked.")
    return {side: reply.amount(text) for side, text in typed.items() if text}


def from_form(reply: Reply) -> dict[SideBet, str]:
    """A line that was left empty means no side bet, whatever the last round had."""
    typed = reply.all_typed
    return {side: reply.amount(typed[name]) for side, name in OPTIONS.items() if name in typed}


def form_lines(last: SideStakes) -> tuple[FormField, ...]:
    stakes = {side: str(stake // CHIP) for side, stake in last.placed.items()}
    return tuple(
        FormField(name, msg("{side} (optional)", side=SIDE_BET_NAMES[side]), HELP[name], stakes.get(side))
        for side, name in OPTIONS.items()
    )


def with_sides(bet: int, sides: SideStakes) -> Message:
    """A waiting bet and its side bets, in figures alone."""
    if not sides.total:
        return layout("{bet:chips}", bet=bet)
    return layout("{bet:chips}\N{NO-BREAK SPACE}+\N{NO-BREAK SPACE}{sides:chips}", bet=bet, sides=sides.total)


def placed(sides: SideStakes) -> list[Message]:
    return [
        layout("{side}: {stake:chips}", side=SIDE_BET_NAMES[side], stake=stake)
        for side, stake in sides.placed.items()
    ]


def results(side_bets: Sequence[SideResult]) -> list[Message]:
    return [
        layout("🎉 {line} **{net:signed}**", line=LINE_NAMES[each.line], net=each.net)
        if each.line
        else layout("{side}: {net:signed}", side=SIDE_BET_NAMES[each.bet], net=each.net)
        for each in side_bets
    ]
