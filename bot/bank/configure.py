"""Changing a server's or a channel's settings."""

import json
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, NamedTuple

import msgspec

from bot.bank.books import Books
from bot.bank.events import SettingsChanged
from bot.bank.stored import Change
from bot.bank.terms import Terms, resolve
from bot.chips import chips
from bot.markup import plain
from bot.messages import Message, layout
from bot.place import Place
from bot.refusal import Refusal
from bot.store import servers

Section = Literal["rules", "table", "economy"]

AMOUNTS = {"min_bet", "max_bet", "starting_chips", "daily", "streak_bonus", "bailout", "gift_cap"}
MOST_CHANNELS = 50  # so that the list fits in a message


class Configured(Change, frozen=True):
    kind: ClassVar[str] = "configure"
    text: str

    def message(self) -> Message:
        return layout("{text:raw}", text=self.text)


class Changed(NamedTuple):
    before: Terms
    after: Terms
    overridden: list[str]  # of a change to the server: the names that this channel sets otherwise


class InForce(NamedTuple):
    terms: Terms
    own: set[str]  # the names that this channel, or its parent, sets for itself
    season: int


def in_force(books: Books, place: Place) -> InForce:
    layers = [json.loads(layer) for layer in servers.channel_settings(books.tx, *place)]
    own = {name for layer in layers for values in layer.values() for name in values}
    return InForce(books.terms_at(place), own, books.season)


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
    """Set `values`, after dropping what was set in this section before if `reset`."""
    before = books.terms_at(place) if channel_only else books.terms
    if not values and not reset:
        return Changed(before, before, [])
    own = servers.channels_with_settings(books.tx, books.server).get(place.channel, (0, "{}"))[1]
    settings = json.loads(own if channel_only else books.row.settings)
    settings[section] = ({} if reset else settings.get(section, {})) | dict(values)
    text = json.dumps({name: part for name, part in settings.items() if part})
    if channel_only:
        servers.save_channel(books.tx, *place, text)
    else:
        books.save_row(books.row._replace(settings=text))
    _require_consistent(books, place)

    said = ["reset"] * reset + [f"{name} {describe(name, value)}" for name, value in values.items()]
    books.record(admin, Configured(f"{section}{f' in <#{place.channel}>' * channel_only}: {', '.join(said)}"))
    books.note(SettingsChanged(books.server))
    here = books.terms_at(place)
    overridden = [name for name, value in values.items() if getattr(getattr(here, section), name) != value]
    return Changed(before, here if channel_only else books.terms, overridden)


def drop_channel(books: Books, deleted: int) -> None:
    """Drop the settings of a deleted channel or thread, and of any threads in it."""
    for channel, (parent, _) in servers.channels_with_settings(books.tx, books.server).items():
        if deleted in (channel, parent):
            servers.save_channel(books.tx, books.server, channel, parent, "{}")
    _keep_allowed(books, set(books.terms.channels) - {deleted})


def keep_channels(books: Books, existing: set[int]) -> None:
    for channel, (parent, _) in servers.channels_with_settings(books.tx, books.server).items():
        if (parent or channel) not in existing:
            drop_channel(books, channel)
    _keep_allowed(books, existing)


def _keep_allowed(books: Books, existing: set[int]) -> None:
    """The list is never emptied, which would open every channel to play."""
    kept = [channel for channel in books.terms.channels if channel in existing]
    if 0 < len(kept) < len(books.terms.channels):
        _save_allowed(books, kept)


def _save_allowed(books: Books, channels: list[int]) -> None:
    settings = json.loads(books.row.settings) | {"channels": channels}
    books.save_row(books.row._replace(settings=json.dumps(settings)))


def describe(name: str, value: object) -> str:
    """A setting's value as an admin would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    return chips(value) if name in AMOUNTS and isinstance(value, int) else plain(str(value))


def _require_consistent(books: Books, changed_from: Place) -> None:
    """A change can clash with what any channel sets for itself, so try them all."""
    where = ""
    try:
        resolve(books.row.settings)
        for channel, (parent, _) in servers.channels_with_settings(books.tx, books.server).items():
            where = "" if channel == changed_from.channel else f"with the settings of <#{channel}>, "
            books.terms_at(Place(books.server, channel, parent))
    except msgspec.ValidationError as error:
        raise Refusal(f"Nothing was changed: {where}{error.__cause__ or error}") from error


def change_channels(
    books: Books, admin: int, allow: int | None, disallow: int | None, everywhere: bool
) -> None:
    """Change where play is allowed."""
    before = books.terms.channels
    channels = [] if everywhere else list(before)
    if allow and allow not in channels:
        channels.append(allow)
    if disallow:
        if disallow not in channels:
            raise Refusal(f"<#{disallow}> is not on the list. Use `allow` to keep play to certain channels.")
        if channels == [disallow]:
            raise Refusal("That is the last channel on the list. Allow another first, or use `everywhere`.")
        channels.remove(disallow)
    if len(channels) > MOST_CHANNELS:
        raise Refusal(f"The list holds at most {MOST_CHANNELS} channels. Use `everywhere` instead.")
    if tuple(channels) != before:
        _save_allowed(books, channels)
        steps = {"everywhere": everywhere, f"allow <#{allow}>": allow, f"disallow <#{disallow}>": disallow}
        books.record(
            admin, Configured("channels: " + ", ".join(step for step, taken in steps.items() if taken))
        )
