"""The lobby: one message with a button for each way to play."""

from discord import ButtonStyle

from bot.features.community.lobby import Lobby
from bot.features.records.boards import CHIPS
from bot.features.records.standings import Period
from bot.text.messages import msg
from bot.ui.casino import Casino
from bot.ui.layout import Panel, button, row, text, with_emoji
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import small
from cogs.challenge.buttons import open_challenge
from cogs.records.leaderboard import NO_OWNER, turn_page
from cogs.table.commands import show_table
from cogs.table.solo import open_solo
from cogs.tournaments.practice import practice_button
from cogs.wallet.commands import claim_daily


@route("lobby:table")
async def to_the_table(casino: Casino, reply: Reply) -> None:
    await show_table(casino, reply, None)


@route("lobby:daily")
async def to_the_daily(casino: Casino, reply: Reply) -> None:
    await claim_daily(casino, reply)


def lobby(offered: Lobby) -> Panel:
    table = with_emoji("🃏", button(msg("Table"), to_the_table.id(), ButtonStyle.primary))
    solo = with_emoji("🎴", button(msg("Solo hand"), open_solo.id()))
    daily = with_emoji("🎁", button(msg("Daily"), to_the_daily.id(), ButtonStyle.success))
    challenge = with_emoji("🧩", button(msg("Challenge"), open_challenge.id()))
    each_day = [each for each, is_on in ((daily, offered.daily), (challenge, offered.challenge)) if is_on]
    board = button(msg("Leaderboard"), turn_page.id(NO_OWNER, CHIPS.key, Period.SEASON, 0, 0))
    return Panel(
        text(
            msg("## ♦️ The blackjack lobby"),
            msg("Beat the dealer without going over 21. It is all play money."),
        ),
        row(table, solo if offered.solo else None) if offered.table else None,
        row(*each_day) if each_day else None,
        row(with_emoji("🤖", practice_button())) if offered.table else None,
        row(with_emoji("🏆", board)),
        text(small(msg("New here? `/help` explains the game."))),
    )
