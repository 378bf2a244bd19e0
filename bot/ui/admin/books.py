"""The server's books as a whole: totals, the record of changes, seasons, export and import."""

import discord
from discord import ButtonStyle

from bot.balances.read import require_small
from bot.balances.write import write_balances
from bot.bank import admin
from bot.chips import chips, signed
from bot.markup import plain
from bot.refusal import Refusal
from bot.store.servers import Change
from bot.ui.casino import Casino
from bot.ui.layout import GOLD, RED, Panel, button, pager, route, row, text
from bot.ui.reply import DISCORD_TROUBLE, Reply
from bot.ui.wording import name_or_mention, plural

PAGE_SIZE = 8


async def show_house(casino: Casino, reply: Reply) -> None:
    house = await casino.bank.read_long(reply.server, admin.house)
    hold = f" ({house.won / house.wagered:.2%} of what was wagered)" if house.wagered else ""
    await reply.send(
        Panel(
            text(
                f"## The house in season {house.season}",
                f"{plural(house.players, 'player')} placed {plural(house.bets, 'bet')} "
                f"and wagered {chips(house.wagered)}.",
                f"The house's result: **{signed(house.won)}**{hold}",
                f"Handed out (starting chips, dailies, bailouts, grants, imports): **{chips(house.issued)}**",
                f"In wallets: **{chips(house.in_wallets)}** · on tables: **{chips(house.staked)}**",
            )
        )
    )


async def show_changes(casino: Casino, reply: Reply, page_text: str = "0") -> None:
    page = int(page_text)
    changes = await casino.bank.read(reply.server, admin.changes, page * PAGE_SIZE, PAGE_SIZE + 1)
    lines = [_change(change) for change in changes[:PAGE_SIZE]] or ["Nothing has been changed yet."]
    await reply.show(
        Panel(text("## Changes by admins", *lines), pager("log", page, more=len(changes) > PAGE_SIZE))
    )


def _change(change: Change) -> str:
    member = f" · <@{change.member}>" if change.member else ""
    reason = f": {plain(change.reason)}" if change.reason else ""
    return f"- <t:{change.at}:f> <@{change.admin}> · {change.what}{member}{reason}"


async def close_table(casino: Casino, reply: Reply) -> None:
    await casino.dealer.close_table(reply.place, reply.player.id)
    await reply.say("The table is closed. Any open hands stood and settled, and any undealt bets went back.")


async def ask_to_end_season(casino: Casino, reply: Reply) -> None:
    season = await casino.bank.read(reply.server, lambda books: books.season)
    warning = text(
        f"### End season {season}?",
        "Every table closes: open hands stand and settle, and undealt bets go back. The final standings are "
        "kept, and everybody starts again with the starting chips. This cannot be undone.",
    )
    confirm = button("Yes, end the season", route("season", season), ButtonStyle.danger)
    await reply.send(Panel(warning, row(confirm, button("Cancel", "season")), colour=RED))


async def on_end_season(casino: Casino, reply: Reply, season: str | None = None) -> None:
    if season is None:
        await reply.update(Panel(text("Cancelled. The season has not been ended.")))
        return
    await casino.dealer.end_season(reply.server, reply.player.id, int(season))
    news = f"Season {int(season) + 1} has begun. `/leaderboard season:{season}` shows the final standings."
    await reply.update(Panel(text(news)))


async def export(casino: Casino, reply: Reply) -> None:
    rows = await casino.bank.read_long(reply.server, admin.all_balances)
    data = await casino.slow.run_for(reply.player.id, write_balances, rows)
    await reply.send_file(f"The balances of {plural(len(rows), 'member')}.", "balances.csv", data)


async def preview_import(casino: Casino, reply: Reply, file: discord.Attachment) -> None:
    require_small(file.size)
    try:
        data = await file.read()
    except DISCORD_TROUBLE:
        raise Refusal("Discord would not hand over the file. Please try again.") from None
    preview = await casino.importer.stage(reply.server, reply.player.id, data)
    size, total, sample, short_ids, rounded_ids = preview.summary
    doubts = {"Too short for Discord's ids": short_ids, "Perhaps rounded by a spreadsheet": rounded_ids}
    summary = text(
        f"### Import {plural(size, 'balance')}?",
        *(
            f"- {name_or_mention(each.user, each.name)} `{each.user}` · {chips(each.balance)}"
            for each in sample
        ),
        f"- and {size - len(sample):,} more" * (size > len(sample)),
        *(f"⚠️ {doubt}: ids such as {', '.join(map(str, ids))}." for doubt, ids in doubts.items() if ids),
        f"They add up to **{chips(total)}**, and replace "
        f"{plural(preview.replaced, 'existing balance')} of {chips(preview.replaced_total)} in all. "
        "Other members and chips on a table stay as they are.",
    )
    buttons = row(
        button("Confirm import", route("import", preview.id, "confirm"), ButtonStyle.danger),
        button("Cancel", route("import", preview.id, "cancel")),
    )
    await reply.send(Panel(summary, buttons, colour=GOLD))


async def on_import(casino: Casino, reply: Reply, import_id: str, action: str) -> None:
    if action == "confirm":
        size = await casino.importer.confirm(reply.server, reply.player.id, int(import_id))
        casino.dealer.chips_moved(reply.server)
        await reply.update(Panel(text(f"Imported {plural(size, 'balance')}.")))
    else:
        await casino.importer.cancel(reply.server, int(import_id))
        await reply.update(Panel(text("Cancelled. No balance has changed.")))
