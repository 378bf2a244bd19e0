"""All balances as a file: the commands that export and import them."""

import discord

from bot.features.imports.export import export_balances
from bot.features.imports.importer import Importer
from bot.features.imports.limits import require_small
from bot.features.records.scoring import Scorer
from bot.text.messages import msg, plural
from bot.text.refusal import Refusal
from bot.ui.cog import FeatureCog, command, describe
from bot.ui.errors import DISCORD_ERRORS
from bot.ui.reply import Reply
from cogs.imports.preview import show_preview


class BalanceCommands(FeatureCog):
    @command(msg("Download all balances as a CSV file."))
    async def export(self, reply: Reply) -> None:
        casino = self.casino
        async with casino.workers.files.take(reply.requester):
            await casino.core.service(Scorer).catch_up(reply.server)
            size, files = await casino.bank.read_in(
                casino.workers.bulk, reply.requester, export_balances, reply.interaction.filesize_limit
            )
            whole = plural("The balances of {count} member.", "The balances of {count} members.", count=size)
            for number, (name, data) in enumerate(files.items(), 1):
                part = msg("{whole} File {number} of {files}.", whole=whole, number=number, files=len(files))
                await reply.send_file(part if len(files) > 1 else whole, name, data)

    @command(msg("Set balances from a CSV or JSON file, after a preview."), name="import")
    @describe(file=msg("An export, or another bot's CSV or JSON file of user ids and balances"))
    async def import_balances(self, reply: Reply, file: discord.Attachment) -> None:
        casino = self.casino
        require_small(file.size)
        async with casino.workers.files.take(reply.requester):
            try:
                data = await file.read()
            except DISCORD_ERRORS:
                raise Refusal("Discord would not hand over the file. Please try again.") from None
            preview = await casino.core.service(Importer).stage(
                *reply.requester, data, reply.interaction.filesize_limit
            )
            await show_preview(reply, preview)
