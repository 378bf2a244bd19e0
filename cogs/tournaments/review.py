"""The review of a tournament's last hand: one sentence and a chart."""

from functools import partial
from math import ceil

from discord import ButtonStyle

from bot.chips import CHIP
from bot.features.tournaments import review
from bot.features.tournaments.review import Review
from bot.text.localizer import Localizer
from bot.text.messages import Message, Value, layout, msg
from bot.ui.casino import Casino
from bot.ui.layout import BLUE, GREEN, Component, Panel, button, illustrated, text
from bot.ui.pictures.scenes import ChanceScene
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import small
from cogs.table.acting import find

BETS_LABELLED = 5
_ASSUMED = msg("Given the others' bets, if everybody plays by the chart and nobody insures.")


@route("tournament:{number}:review")
async def review_tournament(casino: Casino, reply: Reply, number: int) -> None:
    await _show(casino, reply, await review.of_a_tournament(casino.core, reply.requester, number))


@route("contest:{table_id}:review")
async def review_practice(casino: Casino, reply: Reply, table_id: int) -> None:
    ref = await find(casino, reply, table_id)
    await _show(casino, reply, await review.of_a_practice(casino.core, reply.requester, ref))


def review_button(custom_id: str) -> Component:
    return button(msg("Review my last bet"), custom_id, ButtonStyle.primary)


async def _show(casino: Casino, reply: Reply, found: Review) -> None:
    title = msg("Your chance of winning, by bet")
    if found.hand.places > 1:
        title = msg("Your chance of the top {places}, by bet", places=found.hand.places)
    verdict = _verdict(found)

    def build(chart: Component | None) -> Panel:
        heading, colour = text(layout("### {title}", title=title)), GREEN if found.was_best else BLUE
        return Panel(heading, chart, text(verdict, small(_ASSUMED)), colour=colour)

    panel = illustrated(build, partial(_scene, found), verdict)
    await reply.send(*await casino.ui.painter.paint_for(reply, panel))


def _verdict(found: Review) -> Message:
    hand, (lowest, highest, chance) = found.hand, found.best
    if found.was_best:
        return msg(
            "Your bet of {bet:chips} was as good as any, with a chance of {chance:.0%}.",
            bet=hand.bet,
            chance=found.chance,
        )
    bets = layout("{low:chips}", low=lowest)
    if lowest < highest:
        bets = msg("{low:chips} to {high:chips}", low=lowest, high=highest)
        if highest == hand.highest:
            bets = msg("{low:chips} or more", low=lowest)
        elif lowest == hand.lowest:
            bets = msg("{high:chips} or less", high=highest)
    return msg(
        "Betting **{bets}** would have raised your chance from {own:.0%} to **{best:.0%}**.",
        bets=bets,
        own=found.chance,
        best=chance,
    )


def _scene(found: Review, localizer: Localizer) -> ChanceScene:
    hand, span = found.hand, found.hand.highest - found.hand.lowest

    def place(bet: int) -> float:
        return (bet - hand.lowest) / (span + CHIP)

    def words(template: str, **values: Value) -> str:
        return localizer.label(layout(template, **values))

    top = max(ceil(5 * max(each.chance for each in found.ranges)), 1) / 5
    round_to = 10 ** max(len(str(span)) - 1, 2)  # a power of ten of whole chips
    step = round_to * max(ceil(span / round_to / BETS_LABELLED), 1)
    labelled = [hand.lowest, *range((hand.lowest + step // 2) // step * step + step, hand.highest + 1, step)]
    return ChanceScene(
        steps=tuple((place(each.lowest), each.chance) for each in found.ranges),
        best=(place(found.best.lowest), place(found.best.highest)),
        own=(place(hand.bet) + place(hand.lowest + CHIP) / 2, found.chance),
        own_label=words("{bet:chips} · {chance:.0%}", bet=hand.bet, chance=found.chance),
        bets=tuple((place(bet), words("{bet:chips}", bet=bet)) for bet in labelled),
        chances=tuple((chance, words("{chance:.0%}", chance=chance)) for chance in (0, top / 2, top)),
    )
