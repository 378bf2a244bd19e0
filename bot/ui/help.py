"""`/help`, written from the commands that the bot really has."""

from typing import Any

from discord import app_commands

from bot.ui.layout import Panel, divider, text
from bot.ui.reply import Reply


async def show(reply: Reply, tree: app_commands.CommandTree[Any]) -> None:
    players: list[str] = []
    admins: list[str] = []
    for command in tree.walk_commands():
        if isinstance(command, app_commands.Command):
            line = f"`/{command.qualified_name}` {command.description}"
            (admins if (command.root_parent or command).default_permissions else players).append(line)
    parts = [
        text(
            "## Blackjack",
            "Type `/blackjack bet:100` to take a seat, then play with the buttons. "
            "Chips are play money: they can never be bought or cashed out.",
        ),
        text(*players),
    ]
    if reply.interaction.permissions.manage_guild:
        parts += [divider(), text("**For admins**", *admins)]
    await reply.send(Panel(*parts))
