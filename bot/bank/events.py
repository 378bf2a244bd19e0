"""The events that features subscribe to through `Listeners`.

An action emits its events on its `Books`, so they are kept or undone with the rest of its transaction.
"""

from msgspec import Struct


class Event(Struct, frozen=True):
    server: int


class ChipsMoved(Event, frozen=True):
    user: int
    table_id: int  # where it happened, or 0


class BalancesImported(Event, frozen=True):
    """Any member's balance may have changed."""


class SettingsChanged(Event, frozen=True):
    pass


class MemberErased(Event, frozen=True):
    user: int


class MemberBarred(Event, frozen=True):
    """The member was banned, or started a break."""

    user: int


class MemberUnbanned(Event, frozen=True):
    user: int


class ChannelDeleted(Event, frozen=True):
    channel: int


class SeasonClosing(Event, frozen=True):
    """The last chance to change the final standings. `SeasonOver` follows in the same transaction."""

    keep_wallets: bool


class SeasonOver(Event, frozen=True):
    season: int
    keep_wallets: bool


class JobScheduled(Event, frozen=True):
    pass
