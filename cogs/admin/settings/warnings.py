"""Warnings about settings that are allowed, but may not do what the admin expects."""

from collections.abc import Collection
from math import floor

from msgspec import Struct

from bot.bank import channels
from bot.bank.books import Books
from bot.bank.terms import Terms
from bot.chips import CHIP
from bot.coach import house_edge
from bot.coach.counting import BEST_SHARE, counting
from bot.store.queries import ledger
from bot.text.descriptions import described
from bot.text.messages import Message, msg
from bot.ui.casino import Casino
from bot.ui.reply import Reply


async def edge_of(casino: Casino, reply: Reply, terms: Terms) -> float:
    return await casino.workers.slow.run_for(reply.requester, house_edge, terms.rules)


def about_the_odds(edge: float) -> list[Message]:
    if edge < 0:
        return [
            msg(
                "⚠️ These rules give players the edge: perfect play wins {edge:.3%} of each bet on average, "
                "so the house loses in the long run.",
                edge=-edge,
            )
        ]
    return []


def about_counting(terms: Terms, edge: float) -> list[Message]:
    """A tip and no warning, since it is true of the defaults."""
    table, counted = terms.table, counting(terms.rules, edge)
    if edge < 0 or table.max_bet / table.min_bet <= counted.break_even:
        return []
    return [
        msg(
            "💡 Bets from {lowest:chips} to {highest:chips} are a wide enough range for card counting to "
            "pay: a counter has an edge of about {edge:+.1%} on the best {share:.0%} of rounds. "
            "To blunt it, lower `penetration`, or set `max_bet` to {level:chips} or less.",
            lowest=table.min_bet,
            highest=table.max_bet,
            edge=counted.best_rounds,
            share=BEST_SHARE,
            level=floor(counted.break_even * table.min_bet / CHIP) * CHIP,
        )
    ]


def about_the_lowest_minimum(books: Books) -> list[Message]:
    economy, lowest, found = books.terms.economy, channels.lowest_minimum(books), []
    if 0 < economy.bailout < lowest:
        found.append(
            msg(
                "⚠️ The bailout of {bailout:chips} is below the lowest minimum bet, {lowest:chips}, "
                "so a player who is broke may take it and still be unable to bet.",
                bailout=economy.bailout,
                lowest=lowest,
            )
        )
    if economy.starting_chips < lowest:
        found.append(
            msg(
                "⚠️ A new player starts with {amount:amount}, which is below the lowest minimum bet, "
                "{lowest:chips}.",
                amount=economy.starting_chips,
                lowest=lowest,
            )
        )
    return found


def about_open_wallets(books: Books) -> list[Message]:
    """Warn that new starting chips do not change existing wallets."""
    if not ledger.has_wallets(books.tx, books.server, books.season):
        return []
    return [
        msg(
            "⚠️ Only new players get the new `starting_chips`. Members who already have a wallet keep their "
            "balances until the season ends. `/casino set` changes one now."
        )
    ]


def about_idle_settings(values: Struct, changed: Collection[str]) -> list[Message]:
    """Warn of settings that have no effect, such as a streak bonus with no daily."""
    idle = [name for name in changed if not described(type(values))[name].applies(values)]
    return [
        msg("⚠️ `{name:raw}` makes no difference while the other settings are as they are.", name=name)
        for name in idle
    ]
