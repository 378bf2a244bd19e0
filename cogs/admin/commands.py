"""`/casino` and `/staff`, put together from their parts."""

from discord import app_commands
from discord.ext import commands

from bot.text.messages import msg
from bot.ui.cog import for_discord
from bot.ui.router import routes_in
from cogs.admin import books, language, ledger, looks, members, seasons, setup, tables
from cogs.admin.settings.commands import SettingCommands
from cogs.community import offering
from cogs.community.admin_commands import CommunityCommands
from cogs.imports import preview
from cogs.imports.commands import BalanceCommands


@app_commands.default_permissions(manage_guild=True)
class AdminCog(
    # discord.py lists the last base's commands first.
    BalanceCommands,
    seasons.SeasonCommands,
    books.BookCommands,
    tables.TableCommands,
    members.MemberCommands,
    language.LanguageCommands,
    SettingCommands,
    CommunityCommands,
    setup.SetupCommands,
    commands.GroupCog,
    group_name="casino",
    group_description=for_discord(msg("Run this server's casino.")),
):
    """`Tree.interaction_check` requires Manage Server for all of these."""

    routes = routes_in(ledger, books, seasons, preview, setup, looks, offering)


class StaffCog(
    tables.TableCommands,
    members.MemberCommands,
    commands.GroupCog,
    group_name="staff",
    group_description=for_discord(msg("For the casino's staff and cashiers.")),
):
    """A bot cannot show a command to only one role, so everybody sees these, and each checks a right."""
