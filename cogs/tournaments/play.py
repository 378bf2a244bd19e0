"""The button that finds an entrant's table, and the buttons and the form that bet there."""

from bot.chips import CHIP
from bot.dealer.preparing import prepare
from bot.dealer.step import Step
from bot.features.tournaments import heats, table_kind, views
from bot.features.tournaments.table_kind import Tap
from bot.text.messages import joined, msg
from bot.ui.casino import Casino
from bot.ui.layout import Form
from bot.ui.reply import Reply
from bot.ui.router import route
from cogs.table.acting import act, ask, find
from cogs.table.bets import LONGEST_BET


@route("tournament:{number}:table")
async def my_table(casino: Casino, reply: Reply, number: int) -> None:
    ref = await casino.bank.write(reply.server, views.table_for, number, reply.player.id)
    view = await casino.dealer.act(ref, prepare)
    if ref.kind.private:
        await casino.ui.screens.repost(reply, view)
        return
    way = await casino.ui.screens.link_to(view) or msg("Its message is on its way. Press again in a moment.")
    await reply.say(joined(" ", msg("You are at table {number}.", number=view.ordinal), way))


@route("contest:{table_id}:tap:{tap}:{after_hand}")
async def bet_in_one_tap(casino: Casino, reply: Reply, table_id: int, tap: Tap, after_hand: int) -> None:
    await _bet(casino, reply, table_id, tap, after_hand)


@route("contest:{table_id}:amount:{after_hand}")
async def typed_bet(casino: Casino, reply: Reply, table_id: int, after_hand: int) -> None:
    await _bet(casino, reply, table_id, reply.amount(reply.typed or ""), after_hand)


@route("contest:{table_id}:bet:{after_hand}")
async def ask_for_bet(casino: Casino, reply: Reply, table_id: int, after_hand: int) -> None:
    def open_form(step: Step) -> Form:
        contender, limits = table_kind.bettor(step, reply.player.id, after_hand), step.table.terms
        return Form(
            typed_bet.id(table_id, after_hand),
            msg("Place your bet"),
            msg("Bet: 250, 2.5k, half, 25% or all"),
            msg(
                "Your stack is {stack:chips}. Bets run from {lowest:chips} to {highest:chips}.",
                stack=contender.stack,
                lowest=limits.min_bet,
                highest=limits.max_bet,
            ),
            LONGEST_BET,
            default=str(contender.last_bet // CHIP) if contender.last_bet else None,
        )

    await ask(casino, reply, await find(casino, reply, table_id), open_form)


@route("contest:{table_id}:back")
async def come_back(casino: Casino, reply: Reply, table_id: int) -> None:
    await act(
        casino, reply, await find(casino, reply, table_id), lambda step: heats.come_back(step, reply.player)
    )


async def _bet(casino: Casino, reply: Reply, table_id: int, asked: Tap | str, after_hand: int) -> None:
    def place_bet(step: Step) -> None:
        table_kind.bet(step, reply.player, asked, after_hand, reply.interaction.id)

    ref = await find(casino, reply, table_id)
    await table_kind.kind_of(ref).before_bet(casino.core, ref)
    await act(casino, reply, ref, place_bet)
