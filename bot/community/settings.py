"""Changing the community's settings, which hold for the whole server."""

import json
from typing import Any, ClassVar

import msgspec
from msgspec.structs import asdict

from bot.bank.books import Books
from bot.bank.configure import Difference
from bot.bank.events import Event
from bot.bank.stored import Change
from bot.bank.terms import Community
from bot.messages import Message, joined, layout, msg_in
from bot.store import members, standings

SEASONS = {
    "by hand": msg_in("seasons end", "by hand"),
    "monthly": msg_in("seasons end", "monthly"),
    "quarterly": msg_in("seasons end", "quarterly"),
}


class CommunityChanged(Event, frozen=True):
    admin: int
    before: Community


class CommunityConfigured(Change, frozen=True):
    kind: ClassVar[str] = "community"
    differences: tuple[Difference, ...]

    def message(self) -> Message:
        phrases = (
            layout("`{name:raw}` {old} → {new}", name=name, old=_shown(name, old), new=_shown(name, new))
            for name, old, new, _ in map(msgspec.structs.astuple, self.differences)
        )
        return msg_in("log", "Community: {changes}", changes=joined(", ", *phrases))


def change(books: Books, admin: int, **values: Any) -> CommunityConfigured:
    """Set these fields of `Community`. The result lists those that were different."""
    before, today = books.terms.community, books.today
    changed = CommunityConfigured(
        tuple(
            Difference(name, old, values[name])
            for name, old in asdict(before).items()
            if values.get(name, old) != old
        )
    )
    if not changed.differences:
        return changed
    settings = json.loads(books.row.settings)
    settings["community"] = settings.get("community", {}) | values
    books.save_row(books.row._replace(settings=json.dumps(settings)))
    _move_date(books, today)
    books.record(admin, changed)
    books.note(CommunityChanged(books.server, admin, before))
    return changed


def _move_date(books: Books, former_today: int) -> None:
    """A new time zone can have another date. That starts no new day, and reopens no finished week."""
    if books.today > former_today:
        members.extend_day(books.tx, books.server, former_today, books.today)
    elif books.today < former_today and standings.has_totals(books.tx, books.server):
        books.save_row(books.row._replace(earliest_day=max(books.row.earliest_day, former_today)))


def _shown(name: str, value: bool | int | str) -> Message:
    if name == "seasons":
        return SEASONS[str(value)]
    if not value:
        return msg_in("setting", "off")
    if value is True:
        return msg_in("setting", "on")
    if isinstance(value, str):
        return layout("{value}", value=value)
    if name == "announcements":
        return layout("{value:channel}", value=value)
    if name.endswith("_role"):
        return layout("<@&{value:raw}>", value=value)
    return layout("{value:chips}", value=value)
