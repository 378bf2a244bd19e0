"""What set-up offers at its end: a role for the champion, and monthly seasons."""

from bot.bank.terms import CommunitySettings
from bot.features.community import settings
from bot.text.messages import Message, joined, msg
from bot.ui.casino import Casino
from bot.ui.layout import Component, Panel, button, row, select_role, text
from bot.ui.reply import Reply
from bot.ui.router import route
from bot.ui.wording import small
from cogs.community import offering, status

_TO_CHANGE = small(msg("`/casino community` changes this, and adds staff."))


def offers(community: CommunitySettings) -> list[Component]:
    """Only those that the server has not taken up."""
    parts = []
    if not community.champion_role:
        parts += [
            text(msg("Each week's winner can wear a role.")),
            select_role(choose_champions_role.id(), prompt=msg("Choose the champion's role")),
        ]
    if community.seasons == "by hand":
        parts += [
            text(joined(" ", msg("A season can end each month, with a podium."), _about_balances(community))),
            row(button(msg("Monthly seasons"), end_seasons_monthly.id())),
        ]
    return parts


@route("setup:champion", for_admins=True)
async def choose_champions_role(casino: Casino, reply: Reply) -> None:
    role = offering.require_fit_to_offer(reply, int(reply.chosen))
    if question := offering.question_about(role, offering.give_to_champions.id(role.id)):
        await reply.send(question)
        return
    await casino.bank.write(reply.server, settings.change, reply.player.id, {"champion_role": role.id})
    warnings = await status.warnings(casino, reply, about=role.id)
    saved = msg("{role:role} goes to each week's winner.", role=role.id)
    await reply.send(Panel(text(saved, *warnings, _TO_CHANGE)))


@route("setup:monthly", for_admins=True)
async def end_seasons_monthly(casino: Casino, reply: Reply) -> None:
    await casino.bank.write(reply.server, settings.change, reply.player.id, {"seasons": "monthly"})
    community, coming = await casino.bank.read(
        reply.server, lambda books: (books.terms.community, status.coming_up(books))
    )
    await reply.send(Panel(text(joined(" ", coming[-1], _about_balances(community)), _TO_CHANGE)))


def _about_balances(community: CommunitySettings) -> Message | None:
    return None if community.keep_wallets else msg("All balances then start afresh.")
