"""Running a click's action on its table, and answering with the table's message."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.dealer.preparing import prepare
from bot.dealer.step import StaleClick, Step, TableRef
from bot.text.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.layout import Form
from bot.ui.reply import Reply

T = TypeVar("T")


async def find(casino: Casino, reply: Reply, table_id: int) -> TableRef:
    ref = await casino.dealer.find(table_id, reply.place)
    if ref is None or (ref.kind.private and ref.owner != reply.player.id):
        raise Refusal("That table has gone. `/blackjack` or `/solo` finds you another.")
    if not ref.kind.keeps_seats and ref.place.channel != reply.place.channel:
        raise Refusal("That button belongs to the table in {channel:channel}.", channel=ref.place.channel)
    return ref


async def act(casino: Casino, reply: Reply, ref: TableRef, action: Callable[[Step], None]) -> None:
    after_round = None

    def act_and_keep_round(step: Step) -> None:
        nonlocal after_round
        after_round = None if step.table.playing else step.table.number
        action(step)

    view = await redrawing_if_stale(casino, reply, ref, casino.dealer.act(ref, act_and_keep_round))
    await casino.ui.screens.answer_click(reply, view, after_round=after_round)


async def ask(casino: Casino, reply: Reply, ref: TableRef, open_form: Callable[[Step], Form]) -> None:
    await reply.ask(await redrawing_if_stale(casino, reply, ref, casino.dealer.ask(ref, open_form)))


async def redrawing_if_stale(casino: Casino, reply: Reply, ref: TableRef, action: Awaitable[T]) -> T:
    try:
        return await action
    except StaleClick:
        await casino.ui.screens.catch_up(reply, await casino.dealer.act(ref, prepare))
        raise
