"""The buttons and the form that place a bet. `terms` is the `terms_tag` of the rules and limits shown."""

from collections.abc import Callable

from bot.chips import CHIP
from bot.dealer import betting
from bot.dealer.bet_sizes import Size, Wager
from bot.dealer.preparing import prepare, require_terms_seen, terms_tag
from bot.dealer.step import Step
from bot.text.messages import msg
from bot.ui.casino import Casino
from bot.ui.layout import Form
from bot.ui.reply import Reply
from bot.ui.router import route
from cogs.table import side_bets
from cogs.table.acting import act, ask, find
from cogs.table.permissions import require_permissions

LONGEST_BET = 100  # characters


@route("table:{table_id}:again:{size}:{terms}:{round_number}:{turn}")
async def again(
    casino: Casino, reply: Reply, table_id: int, size: Size, terms: str, round_number: int, turn: str
) -> None:
    def repeat(step: Step) -> None:
        betting.bet_again(step, reply.player, size, round_number, reply.interaction.id)

    await _bet(casino, reply, table_id, terms, repeat)


@route("table:{table_id}:stake:{amount}:{terms}:{round_number}:{turn}")
async def stake(
    casino: Casino, reply: Reply, table_id: int, amount: int, terms: str, round_number: int, turn: str
) -> None:
    def place_bet(step: Step) -> None:
        betting.bet_in_one_tap(step, reply.player, Wager(amount), round_number, reply.interaction.id)

    await _bet(casino, reply, table_id, terms, place_bet)


@route("table:{table_id}:bet")
async def ask_for_bet(casino: Casino, reply: Reply, table_id: int) -> None:
    ref, user = await find(casino, reply, table_id), reply.player.id

    def open_form(step: Step) -> Form:
        require_terms_seen(step, None)
        limits, (last_bet, last_sides) = prepare(step).table, betting.reference_bet(step, user)
        betting.mark_typing(step, user)
        seat = step.table.seat_of(user)
        return Form(
            typed_bet.id(table_id, terms_tag(step.table.rules, step.table.terms)),
            msg("Place your bet"),
            msg("Bet: 250, 2.5k, x2, +50, half or all")
            if last_bet
            else msg("Bet: 250, 2.5k, half, 25% or all"),
            msg(
                "You have {balance:chips} to bet with. Bets run from {lowest:chips} to {highest:chips}.",
                balance=step.balance(user) + (seat.staked if seat else 0),
                lowest=limits.min_bet,
                highest=limits.max_bet,
            ),
            LONGEST_BET,
            default=str(last_bet // CHIP) if last_bet else None,
            extras=side_bets.form_lines(last_sides) if limits.side_bets else (),
        )

    await ask(casino, reply, ref, open_form)


@route("table:{table_id}:amount:{terms}")
async def typed_bet(casino: Casino, reply: Reply, table_id: int, terms: str) -> None:
    def place_bet(step: Step) -> None:
        typed, sides = reply.amount(reply.typed or ""), side_bets.from_form(reply)
        betting.bet(step, reply.player, typed, reply.interaction.id, sides=sides)

    await _bet(casino, reply, table_id, terms, place_bet)


@route("table:{table_id}:withdraw")
async def withdraw(casino: Casino, reply: Reply, table_id: int) -> None:
    ref = await find(casino, reply, table_id)
    await act(casino, reply, ref, lambda step: betting.withdraw(step, reply.player.id))


async def _bet(
    casino: Casino, reply: Reply, table_id: int, terms: str, action: Callable[[Step], None]
) -> None:
    def bet_under_terms_seen(step: Step) -> None:
        require_terms_seen(step, terms)
        action(step)

    ref = await find(casino, reply, table_id)
    if not ref.kind.private:
        require_permissions(reply.interaction)
    await act(casino, reply, ref, bet_under_terms_seen)
