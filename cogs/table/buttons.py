"""The buttons that play a round. Each id names the table; most name the round and the turn on show too."""

from bot.dealer import dealing, leaving, playing
from bot.dealer.playing import Seen
from bot.engine.round import Move
from bot.ui.casino import Casino
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.screens.screen import revision_seen
from cogs.coach.counting import ask_for_the_count
from cogs.coach.hint import give_hint
from cogs.table.acting import act, find, redrawing_if_stale


@route("table:{table_id}:{chosen}:{round_number}:{turn}")
async def move(
    casino: Casino, reply: Reply, table_id: int, chosen: Move, round_number: int, turn: str
) -> None:
    seen = Seen(round_number, turn, revision_seen(reply), reply.interaction.id)
    ref = await find(casino, reply, table_id)
    await act(casino, reply, ref, lambda step: playing.move(step, reply.player.id, chosen, seen))


@route("table:{table_id}:deal:{round_number}:{turn}")
async def deal(casino: Casino, reply: Reply, table_id: int, round_number: int, turn: str) -> None:
    ref = await find(casino, reply, table_id)
    await act(casino, reply, ref, lambda step: dealing.deal_early(step, reply.player, round_number))


@route("table:{table_id}:leave")
async def leave(casino: Casino, reply: Reply, table_id: int) -> None:
    ref = await find(casino, reply, table_id)
    await act(casino, reply, ref, lambda step: leaving.leave(step, reply.player.id))


@route("table:{table_id}:hint")
async def hint(casino: Casino, reply: Reply, table_id: int) -> None:
    ref = await find(casino, reply, table_id)
    await redrawing_if_stale(casino, reply, ref, give_hint(casino, reply, ref))


@route("table:{table_id}:count")
async def check_count(casino: Casino, reply: Reply, table_id: int) -> None:
    await ask_for_the_count(casino, reply, await find(casino, reply, table_id))
