"""Changing a server's or a channel's settings. Each stores only what it sets for itself."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import msgspec
from msgspec import Struct

from bot.bank import channels
from bot.bank.books import Books
from bot.bank.events import SettingsChanged
from bot.bank.stored import Change
from bot.bank.terms import SECTIONS, Section, Terms, resolve
from bot.place import Place
from bot.store.queries import servers
from bot.text.descriptions import BadValue, described
from bot.text.messages import Message, joined, layout, msg_in
from bot.text.refusal import Refusal


class Difference(Struct, frozen=True):
    """`old` equals `new` if a channel only started or stopped overriding the value."""

    name: str
    old: bool | int | str
    new: bool | int | str
    dropped: bool = False  # A reset removed it, so `new` is the inherited value.


class Configured(Change, frozen=True):
    kind: ClassVar[str] = "settings"
    section: Section
    channel: int  # 0 for the whole server
    differences: tuple[Difference, ...]

    def message(self) -> Message:
        title, changes = SECTIONS[self.section].title, joined(", ", *map(self._phrase, self.differences))
        if self.channel:
            return msg_in(
                "log",
                "{title} in {channel:channel}: {changes}",
                title=title,
                channel=self.channel,
                changes=changes,
            )
        return layout("{title}: {changes}", title=title, changes=changes)

    def _phrase(self, difference: Difference) -> Message:
        name = difference.name
        shown = described(SECTIONS[self.section].kind)[name].shown
        old, new = shown(difference.old), shown(difference.new)
        if difference.old != difference.new:
            return layout("`{name:raw}` {old} → {new}", name=name, old=old, new=new)
        if difference.dropped:
            return msg_in("log", "`{name:raw}` {value} no longer pinned", name=name, value=new)
        return msg_in("log", "`{name:raw}` pinned at {value}", name=name, value=new)


class Changed(NamedTuple):
    before: Terms  # the server's, or the channel's if the change was for a channel
    after: Terms
    differences: tuple[Difference, ...]


def set_by(books: Books, place: Place, section: Section) -> dict[str, int]:
    """Map each setting that is overridden here to the channel or thread that overrides it."""
    return {
        name: channel
        for channel in (place.parent, place.channel)
        for name in channel_layer(books, channel).get(section, {})
    }


def change(
    books: Books,
    admin: int,
    place: Place,
    section: Section,
    values: Mapping[str, Any],
    *,
    channel_only: bool = False,
    reset: bool = False,
) -> Changed:
    """Set `values`. With `reset`, first drop everything that was set in this section."""
    _require_valid(section, values)
    before = books.terms_at(place) if channel_only else books.terms
    layer = channel_layer(books, place.channel) if channel_only else json.loads(books.row.settings)
    old_own = layer.get(section, {})
    new_own = dict(values) if reset else old_own | dict(values)
    if new_own == old_own:
        return Changed(before, before, ())

    text = json.dumps({name: part for name, part in (layer | {section: new_own}).items() if part})
    if channel_only:
        servers.save_channel(books.tx, *place, text)
    else:
        books.save_row(books.row._replace(settings=text))
    _require_consistent(books, place.channel if channel_only else 0)
    after = books.terms_at(place) if channel_only else books.terms

    differences = []
    for name in described(SECTIONS[section].kind):
        old, new = (getattr(getattr(terms, section), name) for terms in (before, after))
        # Defaults never change, so setting a value to what it already was matters only for a channel.
        if old != new or (channel_only and (name in old_own) != (name in new_own)):
            differences.append(Difference(name, old, new, dropped=name not in new_own))
    if differences:
        books.record(admin, Configured(section, place.channel if channel_only else 0, tuple(differences)))
        books.emit(SettingsChanged(books.server))
    return Changed(before, after, tuple(differences))


def channel_layer(books: Books, channel: int) -> dict[str, Any]:
    stored = servers.channel_settings(books.tx, books.server, channel, channel)
    return json.loads(stored[0]) if stored else {}


def _require_valid(section: Section, values: Mapping[str, Any]) -> None:
    try:
        for name, value in values.items():
            described(SECTIONS[section].kind)[name].check(name, value)
    except BadValue as bad:
        raise Refusal("Nothing was changed: {reason}", reason=bad.message) from bad


def _require_consistent(books: Books, changed_channel: int) -> None:
    """A change can clash with any channel's own settings, so check them all."""
    if reason := _clash(books.row.settings):
        raise Refusal("Nothing was changed: {reason}", reason=reason)
    for place in channels.with_settings(books):
        reason = _clash(books.row.settings, *servers.channel_settings(books.tx, *place))
        if reason and place.channel == changed_channel:
            raise Refusal("Nothing was changed: {reason}", reason=reason)
        if reason:
            raise Refusal(
                "Nothing was changed: with the settings of {channel:channel}, {reason}",
                channel=place.channel,
                reason=reason,
            )


def _clash(*layers: str) -> Message | None:
    try:
        resolve(*layers)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, BadValue):
            return error.__cause__.message
        raise
    return None
