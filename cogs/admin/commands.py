"""`/casino`, put together from its parts. The tree lets only those with Manage Server through to it."""

from discord import app_commands
from discord.ext import commands

from bot.messages import msg
from bot.ui.feature import for_discord
from cogs.admin import balances, books, import_preview, ledger, members
from cogs.admin.settings.commands import SettingCommands


@app_commands.default_permissions(manage_guild=True)
class Admin(
    # discord.py lists the last base's commands first.
    balances.BalanceCommands,
    books.BookCommands,
    members.MemberCommands,
    SettingCommands,
    commands.GroupCog,
    group_name="casino",
    group_description=for_discord(msg("Run this server's casino.")),
):
    routes = (*ledger.ROUTES, *books.ROUTES, *import_preview.ROUTES)
