"""Which channels allow play, and cleaning up the settings of deleted channels."""

from typing import ClassVar

from bot.bank.books import Books
from bot.bank.events import ChannelDeleted
from bot.bank.stored import Change
from bot.place import Place
from bot.store.queries import servers
from bot.text.messages import Message, joined, layout, msg_in, plural
from bot.text.refusal import Refusal

MOST_CHANNELS = 50  # so that the list fits in a message
MOST_LISTED = 5


class ChannelsChanged(Change, frozen=True):
    kind: ClassVar[str] = "channels"
    old: tuple[int, ...]  # In both lists, empty means every channel.
    new: tuple[int, ...]

    def message(self) -> Message:
        if not self.new:
            return msg_in(
                "log", "play allowed everywhere (was {channels})", channels=some_channels(list(self.old))
            )
        if not self.old:
            return msg_in("log", "play kept to {channels:channel and} (was everywhere)", channels=self.new)
        steps = []
        if added := [channel for channel in self.new if channel not in self.old]:
            steps.append(msg_in("log", "play allowed in {channels}", channels=some_channels(added)))
        if removed := [channel for channel in self.old if channel not in self.new]:
            steps.append(msg_in("log", "play stopped in {channels}", channels=some_channels(removed)))
        return joined(", ", *steps)


def some_channels(channels: list[int]) -> Message:
    """List the first few channels, and count the rest."""
    if len(channels) <= MOST_LISTED:
        return layout("{channels:channel and}", channels=channels)
    return plural(
        "{channels:channel list} and {count} more",
        "{channels:channel list} and {count} more",
        count=len(channels) - MOST_LISTED,
        channels=channels[:MOST_LISTED],
    )


def with_settings(books: Books) -> list[Place]:
    """The channels and threads that have settings of their own."""
    found = servers.channels_with_settings(books.tx, books.server)
    return [Place(books.server, channel, parent) for channel, (parent, _) in found.items()]


def lowest_minimum(books: Books) -> int:
    """The smallest bet that any table in the server takes."""
    listed = [Place(books.server, channel) for channel in books.terms.channels or (0,)]
    places = [place for place in (*with_settings(books), *listed) if books.terms.allows(place)]
    return min(books.terms_at(place).table.min_bet for place in places)


def change_allowed(
    books: Books, admin: int, allow: int | None, disallow: int | None, everywhere: bool
) -> None:
    channels = [] if everywhere else list(books.terms.channels)
    if allow and allow not in channels:
        channels.append(allow)
    if disallow:
        if disallow not in channels:
            raise Refusal(
                "{channel:channel} is not on the list. Use `allow` to keep play to certain channels.",
                channel=disallow,
            )
        if channels == [disallow]:
            raise Refusal("That is the last channel on the list. Allow another first, or use `everywhere`.")
        channels.remove(disallow)
    allow_only(books, admin, channels)


def allow_only(books: Books, admin: int, channels: list[int]) -> None:
    """Allow play only in these channels, or everywhere if the list is empty."""
    before = books.terms.channels
    if len(channels) > MOST_CHANNELS:
        raise Refusal("The list holds at most {most} channels. Use `everywhere` instead.", most=MOST_CHANNELS)
    if tuple(channels) != before:
        books.save_settings(channels=channels)
        books.record(admin, ChannelsChanged(before, tuple(channels)))


def drop_channel(books: Books, deleted: int) -> None:
    """Drop the settings of a deleted channel or thread, and of any threads in it."""
    for place in with_settings(books):
        if deleted in (place.channel, place.parent):
            servers.save_channel(books.tx, *place, "{}")
    _keep_allowed(books, set(books.terms.channels) - {deleted})
    books.emit(ChannelDeleted(books.server, deleted))


def keep_only(books: Books, existing: set[int]) -> None:
    for place in with_settings(books):
        if (place.parent or place.channel) not in existing:
            servers.save_channel(books.tx, *place, "{}")
    _keep_allowed(books, existing)


def _keep_allowed(books: Books, existing: set[int]) -> None:
    """Drop deleted channels from the list, but never empty it: that would allow play everywhere."""
    kept = [channel for channel in books.terms.channels if channel in existing]
    if 0 < len(kept) < len(books.terms.channels):
        books.save_settings(channels=kept)
