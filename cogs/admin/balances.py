"""All balances as a file: the export, and the import with its preview."""

import discord
from discord import ButtonStyle

from bot.balances.importer import Preview
from bot.balances.limits import require_small
from bot.balances.write import write_balances
from bot.bank import admin
from bot.messages import layout, msg, plural
from bot.refusal import Refusal
from bot.ui.casino import Casino
from bot.ui.feature import Feature, command, describe
from bot.ui.layout import GOLD, Panel, button, row, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.trouble import DISCORD_TROUBLE
from bot.ui.wording import name_or_mention


@route("import:{import_id}:confirm", for_admins=True)
async def confirm_import(casino: Casino, reply: Reply, import_id: int) -> None:
    size = await casino.importer.confirm(reply.server, reply.player.id, import_id)
    await reply.update(
        Panel(text(plural("Imported {count} balance.", "Imported {count} balances.", count=size)))
    )


@route("import:{import_id}:cancel", for_admins=True)
async def cancel_import(casino: Casino, reply: Reply, import_id: int) -> None:
    await casino.importer.cancel(reply.server, import_id)
    await reply.update(Panel(text(msg("Cancelled. No balance has changed."))))


ROUTES = (confirm_import, cancel_import)


class BalanceCommands(Feature):
    @command(msg("Download all balances as a CSV file."))
    async def export(self, interaction: discord.Interaction) -> None:
        async with self.casino.answering(interaction) as reply, self.casino.files.take(reply.asker):
            rows = await self.casino.bank.read_long(reply.server, admin.all_balances)
            data = await self.casino.bulk.run_for(reply.asker, write_balances, rows)
            caption = plural(
                "The balances of {count} member.", "The balances of {count} members.", count=len(rows)
            )
            await reply.send_file(caption, "balances.csv", data)

    @command(msg("Set balances from a CSV file, after a preview."), name="import")
    @describe(file=msg("A CSV file with a column of user ids and a column of balances"))
    async def import_balances(self, interaction: discord.Interaction, file: discord.Attachment) -> None:
        async with self.casino.answering(interaction) as reply, self.casino.files.take(reply.asker):
            require_small(file.size)
            try:
                data = await file.read()
            except DISCORD_TROUBLE:
                raise Refusal(msg("Discord would not hand over the file. Please try again.")) from None
            await reply.send(_preview(await self.casino.importer.stage(reply.server, reply.player.id, data)))


def _preview(preview: Preview) -> Panel:
    size, total, sample, short_ids, rounded_ids = preview.summary
    lines = [plural("### Import {count} balance?", "### Import {count} balances?", count=size)]
    for each in sample:
        member = name_or_mention(each.user, each.name)
        lines.append(
            layout(
                "- {member} `{id:raw}` · {balance:chips}", member=member, id=each.user, balance=each.balance
            )
        )
    if size > len(sample):
        lines.append(msg("- and {others} more", others=size - len(sample)))
    if short_ids:
        lines.append(
            msg("⚠️ Too short for Discord's ids: ids such as {ids:list}.", ids=list(map(str, short_ids)))
        )
    if rounded_ids:
        lines.append(
            msg(
                "⚠️ Perhaps rounded by a spreadsheet: ids such as {ids:list}.", ids=list(map(str, rounded_ids))
            )
        )
    effect = plural(
        "They add up to **{total:chips}**, and replace {count} existing balance of {replaced:chips} in all. "
        "Other members and {currency} on a table stay as they are.",
        "They add up to **{total:chips}**, and replace {count} existing balances of {replaced:chips} in all. "
        "Other members and {currency} on a table stay as they are.",
        count=preview.replaced,
        total=total,
        replaced=preview.replaced_total,
    )
    buttons = row(
        button(msg("Confirm import"), confirm_import.id(preview.id), ButtonStyle.danger),
        button(msg("Cancel"), cancel_import.id(preview.id)),
    )
    return Panel(text(*lines, effect), buttons, colour=GOLD)
