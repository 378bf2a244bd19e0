"""The table's Hint button. A private table shows the hint itself, and a shared one sends it privately."""

from bot.coach.answers import answer
from bot.dealer import playing
from bot.dealer.step import TableRef
from bot.dealer.view import Hint
from bot.engine.round import MOVE_NAMES
from bot.text.messages import layout, msg
from bot.ui.cards import count
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, Panel, divider, text
from bot.ui.reply import Reply
from bot.ui.wording import dotted, small


async def give_hint(casino: Casino, reply: Reply, ref: TableRef) -> None:
    asked = await casino.dealer.ask(ref, playing.question, reply.player.id)
    position = asked.position
    found = await casino.workers.quick.run_for(reply.requester, answer, asked.rules, position, asked.unseen)
    # If the advised move is not the best one, it is the chart's, which never counts as a mistake anyway.
    await casino.dealer.ask(ref, playing.mark_hinted, reply.player.id, asked.decision, found.best)
    if ref.kind.private:
        worths = [
            layout(
                "{move}\N{NO-BREAK SPACE}{result:signed}",
                move=MOVE_NAMES[move],
                result=round(value * asked.bet),
            )
            for move, value in found.values.items()
        ]
        hint = Hint(found.move, [found.why, small(msg("On average: {results}", results=dotted(*worths)))])
        view = await casino.dealer.act(ref, lambda step: None)
        is_current = any((view.number, seat.moved) == asked.decision for seat in view.seats)
        await casino.ui.screens.show_hint(reply, view, hint if is_current else None)
        return

    hand = msg(
        "{cards:raw} {points} against {upcard:raw}",
        cards=casino.ui.emojis(position.cards),
        points=count(position.cards, split=position.hands > 1),
        upcard=casino.ui.emojis([position.upcard]),
    )
    values = [
        layout(
            "- {move}: **{result:signed}** ({value:+.1%})",
            move=MOVE_NAMES[move],
            result=round(value * asked.bet),
            value=value,
        )
        for move, value in found.values.items()
    ]
    caption = msg("Average result on your bet of {bet:chips}, from the cards not yet seen", bet=asked.bet)
    advice = text(layout("## 💡 {move}", move=MOVE_NAMES[found.move]), hand, found.why)
    await reply.send(Panel(advice, divider(), text(small(caption), *values), colour=GOLD))
    casino.ui.hints.keep(ref.id, reply, asked.decision)
