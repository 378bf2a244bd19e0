"""`/help`, written from the commands that the bot really has."""

import discord
from discord import app_commands
from discord.ext import commands

from bot.messages import Message, layout, msg
from bot.ui.access import is_admin
from bot.ui.feature import Feature, command, description_of
from bot.ui.layout import Panel, divider, text


class Help(Feature):
    @command(msg("How to play, and every command."), name="help")
    async def show_help(self, interaction: discord.Interaction[commands.AutoShardedBot]) -> None:
        players: list[Message] = []
        admins: list[Message] = []
        for each in interaction.client.tree.walk_commands():
            if isinstance(each, app_commands.Command):
                line = layout("`/{name:raw}` {does}", name=each.qualified_name, does=description_of(each))
                (admins if (each.root_parent or each).default_permissions else players).append(line)
        opening = msg(
            "Type `/blackjack bet:100` to take a seat, then play with the buttons. "
            "{Currency} are play money: they can never be bought or cashed out."
        )
        parts = [text(msg("## Blackjack"), opening), text(*players)]
        if is_admin(interaction):
            parts += [divider(), text(msg("**For admins**"), *admins)]
        async with self.casino.answering(interaction) as reply:
            await reply.send(Panel(*parts))
