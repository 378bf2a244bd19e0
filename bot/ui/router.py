"""Every click, menu choice and form goes through here, by its `custom_id`.

An id is a handler's name and its arguments, joined by colons; what was chosen or typed is added as the
last argument. Nothing is registered for a message, so its buttons work after any restart. Posted buttons
last for years: a name, and the meaning of its arguments, never changes.
"""

from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.refusal import Refusal
from bot.ui import coach, fair, history, leaderboard, privacy, table, wallet
from bot.ui.admin import books, members, require_admin
from bot.ui.casino import Casino

Handler = Callable[..., Awaitable[None]]

TOO_FAST = "You are going too fast. Wait a moment and try again."

_FOR_PLAYERS: dict[str, Handler] = {
    "table": table.on_click,
    "bailout": wallet.on_bailout,
    "board": leaderboard.on_click,
    "history": history.show_page,
    "round": history.show_round,
    "fair": fair.show,
    "words": fair.on_words,
    "shoe": fair.check_shoe,
    "practice": coach.practise,
    "privacy": privacy.on_click,
}
_FOR_ADMINS: dict[str, Handler] = {
    "ledger": members.show_ledger,
    "log": books.show_changes,
    "season": books.on_end_season,
    "import": books.on_import,
}


async def route_interaction(casino: Casino, interaction: discord.Interaction) -> None:
    if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
        return
    data: Any = interaction.data
    name, *arguments = data["custom_id"].split(":")
    async with casino.answering(interaction) as reply:
        if not casino.flood.allows(reply.player.id):
            raise Refusal(TOO_FAST)
        if name in _FOR_ADMINS:
            require_admin(interaction)
        handler = _FOR_PLAYERS.get(name) or _FOR_ADMINS.get(name)
        if handler is None:
            raise Refusal("This dealer does not know that button. `/blackjack` brings up the table.")
        await handler(casino, reply, *arguments, *_entered(data))


def _entered(data: Any) -> list[str]:
    """What was chosen in a menu, or typed in a form's one field."""
    if "components" not in data:
        return list(data.get("values", ()))
    part = data["components"][0]
    field = part["component"] if "component" in part else part["components"][0]
    return [field.get("value") or ""]
