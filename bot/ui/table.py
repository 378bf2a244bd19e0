"""Playing at the table: `/blackjack`, the buttons, and the Bet form."""

import discord

from bot.bank.amounts import suggest, without_currency
from bot.bank.books import Books
from bot.chips import chips
from bot.dealer import betting, playing
from bot.dealer.playing import Seen, Stale
from bot.dealer.preparing import prepare
from bot.dealer.view import TableView
from bot.engine.round import Move
from bot.place import Place
from bot.refusal import Refusal
from bot.ui import coach, wording
from bot.ui.casino import Casino
from bot.ui.layout import question, route
from bot.ui.reply import Reply
from bot.ui.table_message import revision_on


async def sit(casino: Casino, reply: Reply, bet: str | None) -> None:
    _require_permissions(reply.interaction)
    if bet is None:
        view = await casino.dealer.act(reply.place, betting.look)
    else:
        view = await casino.dealer.act(reply.place, betting.bet, reply.player, bet, reply.interaction.id)
    await casino.screens.answer_command(reply, view)


async def bet_choices(casino: Casino, place: Place, user: int, typed: str) -> list[tuple[str, str]]:
    def choices(books: Books) -> list[tuple[str, str]]:
        terms, text = books.terms_at(place).table, without_currency(typed, books.terms.economy.currency)
        return suggest(text, balance=books.balance(user), lowest=terms.min_bet, highest=terms.max_bet)

    return await casino.bank.read(place.server, choices)


async def on_click(casino: Casino, reply: Reply, channel: str, action: str, *details: str) -> None:
    if int(channel) != reply.place.channel:
        raise Refusal(f"That button belongs to the table in <#{int(channel)}>.")
    try:
        if action == "hint":
            await coach.hint(casino, reply)
        elif action == "bet":
            await _ask_for_bet(casino, reply)
        else:
            view = await _act(casino, reply, action, *details)
            booked = view.playing and any(seat.bet for seat in view.seats)
            between_rounds = action in ("amount", "same", "deal") and not booked
            await casino.screens.answer_click(reply, view, between_rounds=between_rounds)
    except Stale:
        await casino.screens.catch_up(reply, await casino.dealer.act(reply.place, prepare))
        raise


async def _act(casino: Casino, reply: Reply, action: str, *details: str) -> TableView:
    act, place, player, interaction = casino.dealer.act, reply.place, reply.player, reply.interaction
    if action in ("amount", "same"):
        _require_permissions(interaction)
    match action:
        case "amount":
            return await act(place, betting.bet, player, details[0], interaction.id)
        case "same":
            return await act(place, betting.same_bet, player, int(details[0]), interaction.id)
        case "deal":
            return await act(place, betting.deal_early, player, int(details[0]))
        case "leave":
            return await act(place, betting.leave, player.id)
        case _:
            seen = Seen(int(details[0]), details[1], revision_on(interaction.message))
            return await act(place, playing.move, player.id, Move(action), seen)


async def _ask_for_bet(casino: Casino, reply: Reply) -> None:
    def describe(books: Books) -> str:
        limits = wording.limits(books.terms_at(reply.place).table)
        return f"You have {chips(books.balance(reply.player.id))}. Bets run from {limits}."

    description = await casino.bank.read(reply.server, describe)
    custom_id = route("table", reply.place.channel, "amount")
    await reply.ask(
        question(custom_id, "Place your bet", "Bet: 250, 2.5k, half, 25% or all", description, 100)
    )


def _require_permissions(interaction: discord.Interaction) -> None:
    """A click can be answered anywhere, but a clock that runs out needs the channel itself."""
    channel, held = interaction.channel, interaction.app_permissions
    needed = {"View Channel": held.view_channel}
    if isinstance(channel, discord.Thread):
        if channel.archived or channel.locked:
            state = "locked" if channel.locked else "archived"
            raise Refusal(f"This thread is {state}, so the dealer cannot keep a table up to date in it.")
        needed["Send Messages in Threads"] = held.send_messages_in_threads
    else:
        needed["Send Messages"] = held.send_messages
    if missing := [name for name, granted in needed.items() if not granted]:
        raise Refusal(
            f"The dealer lacks the **{'** and **'.join(missing)}** permission here, so no bet was taken. "
            "An admin can grant it in the channel's settings."
        )
