"""What the table's buttons do. Each id names the table; most name the round and the turn on show too."""

from collections.abc import Callable

from bot.bank.books import Books
from bot.dealer import betting, playing
from bot.dealer.kinds import TableRef
from bot.dealer.playing import Seen, Stale
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.engine.round import Move
from bot.messages import Message, msg
from bot.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.layout import Form
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.screens.screen import revision_on
from cogs.coach.hint import give_hint
from cogs.table.permissions import require_permissions
from cogs.wallet.bailout import offering_bailout

LONGEST_BET = 100  # characters


@route("table:{table_id}:{chosen}:{round_number}:{turn}")
async def move(
    casino: Casino, reply: Reply, table_id: int, chosen: Move, round_number: int, turn: str
) -> None:
    seen = Seen(round_number, turn, revision_on(reply.interaction.message))
    await _act(casino, reply, table_id, lambda step: playing.move(step, reply.player.id, chosen, seen))


@route("table:{table_id}:same:{round_number}:{turn}")
async def same_bet(casino: Casino, reply: Reply, table_id: int, round_number: int, turn: str) -> None:
    def repeat(step: Step) -> None:
        betting.same_bet(step, reply.player, round_number, reply.interaction.id)

    await _bet(casino, reply, table_id, repeat)


@route("table:{table_id}:deal:{round_number}:{turn}")
async def deal(casino: Casino, reply: Reply, table_id: int, round_number: int, turn: str) -> None:
    def deal_early(step: Step) -> None:
        betting.deal_early(step, reply.player, round_number)

    await _act(casino, reply, table_id, deal_early, between_rounds=True)


@route("table:{table_id}:bet")
async def ask_for_bet(casino: Casino, reply: Reply, table_id: int) -> None:
    ref = await _find(casino, reply, table_id)

    def means(books: Books) -> Message:
        limits = ref.kind.terms(books, ref.place).table
        return msg(
            "You have {balance:chips}. Bets run from {lowest:chips} to {highest:chips}.",
            balance=books.bankroll(ref.bankroll).balance(reply.player.id),
            lowest=limits.min_bet,
            highest=limits.max_bet,
        )

    title, label = msg("Place your bet"), msg("Bet: 250, 2.5k, half, 25% or all")
    description = await casino.bank.read(reply.server, means)
    await reply.ask(Form(typed_bet.id(table_id), title, label, description, LONGEST_BET))


@route("table:{table_id}:amount")
async def typed_bet(casino: Casino, reply: Reply, table_id: int) -> None:
    def place_bet(step: Step) -> None:
        betting.bet(step, reply.player, reply.typed or "", reply.interaction.id)

    await _bet(casino, reply, table_id, place_bet)


@route("table:{table_id}:leave")
async def leave(casino: Casino, reply: Reply, table_id: int) -> None:
    await _act(casino, reply, table_id, lambda step: betting.leave(step, reply.player.id))


@route("table:{table_id}:hint")
async def hint(casino: Casino, reply: Reply, table_id: int) -> None:
    ref = await _find(casino, reply, table_id)
    try:
        await give_hint(casino, reply, ref)
    except Stale:
        await _catch_up(casino, reply, ref)
        raise


ROUTES = (move, same_bet, deal, ask_for_bet, typed_bet, leave, hint)


async def _bet(casino: Casino, reply: Reply, table_id: int, action: Callable[[Step], None]) -> None:
    require_permissions(reply.interaction)
    async with offering_bailout(reply):
        await _act(casino, reply, table_id, action, between_rounds=True)


async def _act(
    casino: Casino,
    reply: Reply,
    table_id: int,
    action: Callable[[Step], None],
    *,
    between_rounds: bool = False,
) -> None:
    ref = await _find(casino, reply, table_id)
    try:
        view = await casino.dealer.act(ref, action)
    except Stale:
        await _catch_up(casino, reply, ref)
        raise
    booked = view.playing and any(seat.bet for seat in view.seats)
    await casino.screens.answer_click(reply, view, between_rounds=between_rounds and not booked)


async def _catch_up(casino: Casino, reply: Reply, ref: TableRef) -> None:
    await casino.screens.catch_up(reply, await casino.dealer.act(ref, prepare))


async def _find(casino: Casino, reply: Reply, table_id: int) -> TableRef:
    ref = await casino.dealer.find(table_id, reply.place)
    if ref is None or ref.place.channel != reply.place.channel:
        channel = ref.place.channel if ref else table_id
        raise Refusal(msg("That button belongs to the table in {channel:channel}.", channel=channel))
    return ref
