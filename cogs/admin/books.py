"""`/casino house` and `/casino log`."""

from bot.bank import admin
from bot.bank.admin import THE_DEALER, House, LogLine
from bot.text.messages import Message, joined, layout, msg, plural
from bot.ui.casino import Casino
from bot.ui.cog import FeatureCog, command
from bot.ui.layout import Panel, pager, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import dotted, small

PAGE_SIZE = 8


@route("log:{page}", for_admins=True)
async def show_log(casino: Casino, reply: Reply, page: int) -> None:
    changes = await casino.bank.read(reply.server, admin.log_lines, page * PAGE_SIZE, PAGE_SIZE + 1)
    lines = [_log_line(change) for change in changes[:PAGE_SIZE]] or [msg("Nothing has been changed yet.")]
    await reply.show(
        Panel(
            text(msg("## Changes by admins"), *lines), pager(show_log.id, page, more=len(changes) > PAGE_SIZE)
        )
    )


class BookCommands(FeatureCog):
    @command(msg("The house's totals for this season."))
    async def house(self, reply: Reply) -> None:
        await reply.send(_house(await self.casino.bank.read_long(reply.server, admin.house)))

    @command(msg("What admins have changed, and who did it."))
    async def log(self, reply: Reply) -> None:
        await show_log(self.casino, reply, 0)


def _house(house: House) -> Panel:
    hold = msg("({hold:.2%} of what was wagered)", hold=house.won / house.wagered) if house.wagered else None
    return Panel(
        text(
            msg("## The house in season {season}", season=house.season),
            plural(
                "{count} player placed {bets} and wagered {wagered:chips}.",
                "{count} players placed {bets} and wagered {wagered:chips}.",
                count=house.players,
                bets=plural("{count} bet", "{count} bets", count=house.bets),
                wagered=house.wagered,
            ),
            joined(" ", msg("The house's result: **{won:signed}**", won=house.won), hold),
            msg(
                "Handed out (starting {currency}, dailies, bailouts, grants, imports): **{issued:chips}**",
                issued=house.issued,
            ),
            msg("Spent in the shop: **{spent:chips}**", spent=house.spent) if house.spent else None,
            msg(
                "In wallets: **{held:chips}** · on tables: **{staked:chips}**",
                held=house.in_wallets,
                staked=house.staked,
            ),
            msg("In tournaments' pools: **{pooled:chips}**", pooled=house.pooled) if house.pooled else None,
        )
    )


def _log_line(line: LogLine) -> Message:
    admin = msg("The dealer") if line.admin == THE_DEALER else layout("{admin:member}", admin=line.admin)
    who = layout("- {at:date} {admin}", at=line.at, admin=admin)
    member = layout("{user:member}", user=line.member) if line.member else None
    reason = layout("{reason}", reason=line.reason) if line.reason else None
    effect = small(line.effect) if line.effect else None
    return joined("\n", joined(": ", dotted(who, line.what, member), reason), effect)
