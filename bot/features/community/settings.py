"""Changing the community's settings, and what follows from each change."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar

import msgspec
from msgspec.structs import asdict, replace

from bot.bank.admin import THE_DEALER
from bot.bank.books import Books
from bot.bank.configure import Difference
from bot.bank.stored import Change
from bot.bank.terms import CommunitySettings, Seasons
from bot.features import Core
from bot.features.community import admin_alerts, grants, seasons, shop
from bot.features.community.admin_alerts import Deletion
from bot.features.community.news import PostNews
from bot.features.records import periods
from bot.store.queries import roles
from bot.store.queries.roles import Offer
from bot.text.messages import Message, joined, layout, msg_in
from bot.text.refusal import Refusal

ROLES = ("champion_role", "staff_role", "cashier_role")
SEASONS: dict[Seasons, Message] = {
    "by hand": msg_in("seasons end", "by hand"),
    "monthly": msg_in("seasons end", "monthly"),
    "quarterly": msg_in("seasons end", "quarterly"),
}
_OFF = msg_in("a setting", "off")


class CommunityChanged(Change, frozen=True):
    kind: ClassVar[str] = "community"
    differences: tuple[Difference, ...]

    def message(self) -> Message:
        changes = [
            layout(
                "`{name:raw}` {old} → {new}",
                name=each.name,
                old=shown(each.name, each.old),
                new=shown(each.name, each.new),
            )
            for each in self.differences
        ]
        return msg_in("log", "Community: {changes}", changes=joined(", ", *changes))


def shown(name: str, value: Any) -> Message:
    if name == "time_zone":
        return layout("`{zone:raw}`", zone=value)
    if name == "seasons":
        return SEASONS[value]
    if not value:
        return _OFF
    if name == "announcements":
        return layout("{channel:channel}", channel=value)
    if name in ROLES:
        return layout("{role:role}", role=value)
    if name == "big_win":
        return layout("{amount:chips}", amount=value)
    return msg_in("a setting", "on")


def change(books: Books, admin: int, values: Mapping[str, Any]) -> CommunitySettings:
    """Return the settings as they were. The caller has checked any role against Discord's permissions."""
    before = books.terms.community
    after = replace(before, **values)
    _require_one_use_each(books, after)
    for name in ("staff_role", "cashier_role"):
        _require_nobody_bought(books, values.get(name, 0))
    differences = tuple(
        Difference(name, old, getattr(after, name))
        for name, old in asdict(before).items()
        if old != getattr(after, name)
    )
    if differences:
        books.save_settings(community=msgspec.to_builtins(after))
        books.record(admin, CommunityChanged(differences))
    if after.time_zone != before.time_zone:
        periods.follow_time_zone(books)
    if (after.time_zone, after.seasons) != (before.time_zone, before.seasons):
        seasons.follow_settings(books, only_the_zone=after.seasons == before.seasons)
    if after.keep_wallets != before.keep_wallets:
        seasons.correct_the_notice(books)
    if "announcements" in values:
        admin_alerts.drop(books, before.announcements)
        books.schedule(PostNews(), books.now)
    if "champion_role" in values:
        _change_champion_role(books, admin, before.champion_role, after.champion_role)
    return before


def _require_one_use_each(books: Books, settings: CommunitySettings) -> None:
    """A role with rights must not be won or bought, and a champion's role must not be bought."""
    on_sale = shop.on_sale(books)
    for role in (getattr(settings, name) for name in ROLES):
        if role in on_sale:
            raise Refusal(
                "Nothing was changed: {role:role} is on sale. `/casino unsell` takes it out of the shop.",
                role=role,
            )
    if settings.champion_role and settings.champion_role in (settings.staff_role, settings.cashier_role):
        raise Refusal(
            "Nothing was changed: {role:role} cannot be the champion's role and have rights in the "
            "casino too.",
            role=settings.champion_role,
        )


def _require_nobody_bought(books: Books, role: int) -> None:
    if role and roles.is_held_or_ordered(books.tx, books.server, role):
        raise Refusal(
            "Nothing was changed: members have bought or won {role:role}, so it cannot have rights.",
            role=role,
        )


def _change_champion_role(books: Books, admin: int, old: int, new: int) -> None:
    """Naming the same role again makes this admin the one who offers it, and retries giving it."""
    champions = grants.holders(books, old)
    admin_alerts.drop(books, old)
    if new != old:
        grants.pass_role(books, old, [])
        roles.remove_offer(books.tx, books.server, old)
        if grants.holders(books, new):
            raise Refusal(
                "Nothing was changed: members have bought {role:role}, and would lose it to the champion.",
                role=new,
            )
    if new:
        roles.save_offer(books.tx, books.server, Offer(new, admin))
        grants.pass_role(books, new, champions)


def lose_channel(books: Books, channel: int) -> None:
    if channel and channel == books.terms.community.announcements:
        change(books, THE_DEALER, {"announcements": 0})
        admin_alerts.add(books, channel, Deletion.ANNOUNCEMENTS)


def lose_role(books: Books, role: int) -> None:
    settings = books.terms.community
    uses = [name for name in ROLES if getattr(settings, name) == role]
    deletions = [Deletion(f"lost {name}") for name in uses]
    if role in shop.on_sale(books):
        shop.unsell(books, THE_DEALER, role)
        deletions.append(Deletion.SHOP_ROLE)
    if uses:
        change(books, THE_DEALER, dict.fromkeys(uses, 0))
    roles.remove_grants_of(books.tx, books.server, role)
    roles.remove_offer(books.tx, books.server, role)
    for deletion in deletions:
        admin_alerts.add(books, role, deletion)


async def forget_deleted(
    core: Core, server: int, channels: Collection[int], all_roles: Collection[int]
) -> None:
    """Stop using any channel or role that the server no longer has."""

    def in_use(books: Books) -> tuple[int, set[int]]:
        settings = books.terms.community
        named = {getattr(settings, name) for name in ROLES}
        return settings.announcements, named | set(roles.offers(books.tx, books.server))

    channel, used_roles = await core.bank.read(server, in_use)
    if channel and channel not in channels:
        await core.bank.write(server, lose_channel, channel)
    for role in sorted(used_roles - {0, *all_roles}):
        await core.bank.write(server, lose_role, role)
