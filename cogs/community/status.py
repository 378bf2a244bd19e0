"""The community's settings as an admin sees them: what is set, what comes next, and what will not work."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import discord
from msgspec.structs import asdict

from bot.bank.books import Books
from bot.bank.calendar import Span
from bot.bank.terms import CommunitySettings
from bot.features.community import admin_alerts, settings
from bot.features.discord_port import Obstacle
from bot.features.records import periods
from bot.store.queries import roles
from bot.store.queries.admin_alerts import AdminAlert
from bot.text.messages import Message, layout, msg
from bot.ui.casino import Casino
from bot.ui.discord_port import can_post_in
from bot.ui.invite import not_invited
from bot.ui.layout import Panel, divider, text
from bot.ui.reply import Reply
from bot.ui.roles import out_of_reach
from cogs.community.admin_alerts import forget_deleted_in, warning

# These show up only when the dealer tries to give the role.
_FOUND_BY_TRYING = (Obstacle.BEYOND_THE_ADMIN, Obstacle.POWERFUL, Obstacle.ROLE_REFUSED)


class _InUse(NamedTuple):
    channel: int
    roles: list[int]
    alerts: list[AdminAlert]


async def change(casino: Casino, reply: Reply, values: Mapping[str, Any]) -> None:
    await forget_deleted_in(casino, reply.interaction.client.get_guild(reply.server))
    before = await casino.bank.write(reply.server, settings.change, reply.player.id, values)
    after, coming = await casino.bank.read(
        reply.server, lambda books: (books.terms.community, coming_up(books))
    )
    notes = [*_idle_settings(after), *await warnings(casino, reply)]
    receipt = msg("-# Saved.") if after != before else msg("-# Nothing has changed.")
    await reply.show(
        Panel(
            text(msg("## Community"), *_listed(after, before)),
            divider(),
            text(*coming),
            *map(text, notes),
            text(receipt) if values else None,
        )
    )


def coming_up(books: Books) -> list[Message]:
    week = msg("This week ends {at:date}.", at=periods.under_way(books, Span.WEEK).ends_at)
    if not books.row.season_ends_at:
        return [week]
    return [week, msg("Season {season} ends {at:date}.", season=books.season, at=books.row.season_ends_at)]


async def warnings(casino: Casino, reply: Reply, about: int | None = None) -> list[Message]:
    """Warnings about one role, or about everything. They are marked as told, so no alert repeats them."""
    guild = reply.interaction.client.get_guild(reply.server)
    if uninvited := not_invited(reply.interaction):
        return [uninvited]
    assert guild
    in_use, found = await casino.bank.read(reply.server, _in_use), []
    channel = guild.get_channel(in_use.channel)
    if about is None and isinstance(channel, discord.TextChannel) and not can_post_in(channel):
        found.append(admin_alerts.alert(channel.id, Obstacle.CANNOT_POST))
    for role in filter(None, map(guild.get_role, [about] if about else in_use.roles)):
        if obstacle := out_of_reach(role):
            found.append(admin_alerts.alert(role.id, obstacle))
        found += [each for each in in_use.alerts if each.subject == role.id and each.what in _FOUND_BY_TRYING]
    found = list(dict.fromkeys(found))[: admin_alerts.MOST_AT_ONCE]
    if found:
        await casino.bank.write(reply.server, admin_alerts.mark_told, found)
    return [warning(reply.interaction, each) for each in found]


def _in_use(books: Books) -> _InUse:
    return _InUse(
        books.terms.community.announcements,
        list(roles.offers(books.tx, books.server)),
        admin_alerts.known(books),
    )


def _listed(after: CommunitySettings, before: CommunitySettings) -> list[Message]:
    lines = []
    for name, value in asdict(after).items():
        new, old = settings.shown(name, value), settings.shown(name, getattr(before, name))
        if new == old:
            lines.append(layout("`{name:raw}` {value}", name=name, value=new))
        else:
            lines.append(msg("`{name:raw}` **{new}** (was {old})", name=name, new=new, old=old))
    return lines


def _idle_settings(community: CommunitySettings) -> list[Message]:
    if community.announcements:
        return []
    if community.seasons != "by hand":
        return [msg("⚠️ With no channel for `announcements`, seasons end without notice.")]
    return [msg("Nothing is posted until `announcements` names a channel.")]
