"""The commands that close tables and free seats."""

import discord

from bot.text.messages import joined, msg, plural
from bot.ui.access import Right, require_right
from bot.ui.cog import FeatureCog, command, describe
from bot.ui.reply import Reply, human


class TableCommands(FeatureCog):
    @command(msg("Close this channel's tables, solo ones too. Open hands stand and settle."))
    async def close(self, reply: Reply) -> None:
        await require_right(self.casino.bank, reply.interaction, Right.STAFF)
        in_use = await self.casino.core.table_admin.close_tables(reply.place, reply.player.id)
        closed = plural("The table is closed.", "All {count} tables here are closed.", max(in_use, 1))
        settled = msg("Any open hands stood and settled, and any undealt bets went back.")
        await reply.say(joined(" ", closed, settled))

    @command(msg("Free a member's seat, as if they had pressed Leave."))
    @describe(member=msg("Whose seat"))
    async def unseat(self, reply: Reply, member: discord.User) -> None:
        await require_right(self.casino.bank, reply.interaction, Right.STAFF, over=member)
        player = human(member)
        await self.casino.core.table_admin.free_seats(reply.server, player, reply.player.id)
        await reply.say(
            msg(
                "**{member:name}** has left the table. An undealt bet goes back, and an open hand stands.",
                member=player.name,
            )
        )
