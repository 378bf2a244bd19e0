"""The settings that admins can change. A channel's override the server's, which override the defaults."""

from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from bot.chips import CHIP
from bot.engine.rules import Rules
from bot.place import Place
from bot.text.descriptions import Amount, BadValue, Name, Number, OneOf, SettingTopic, Switch, Words
from bot.text.languages import SOURCE
from bot.text.localizer import DEFAULT_CURRENCY
from bot.text.messages import Message, msg, msg_in, plural

MOST_SEATS = 7
LARGEST_BET = 100_000_000 * CHIP

Pace = Literal["in order", "together"]
Look = Literal["cards", "felt"]

_MOST_CHIPS = LARGEST_BET // CHIP

_MIN_BET = Amount(
    help=msg("The smallest bet"),
    topic=SettingTopic.BETS,
    lowest=1,
    highest=_MOST_CHIPS,
    wording=lambda bet: Words(
        msg("The smallest bet is {bet:amount}.", bet=bet), msg("bets from {bet:chips}", bet=bet)
    ),
)
_MAX_BET = Amount(
    help=msg("The largest bet"),
    topic=SettingTopic.BETS,
    lowest=1,
    highest=_MOST_CHIPS,
    wording=lambda bet: Words(
        msg("The largest bet is {bet:amount}.", bet=bet), msg("bets up to {bet:chips}", bet=bet)
    ),
)
_SEATS = Number(
    help=msg("Seats at a table"),
    topic=SettingTopic.SEATS,
    lowest=1,
    highest=MOST_SEATS,
    wording=lambda seats: Words(
        plural("The table has {count} seat.", "The table has {count} seats.", seats),
        plural("{count} seat", "{count} seats", seats),
    ),
)
_BET_SECONDS = Number(
    help=msg("Time to bet, from the first bet"),
    topic=SettingTopic.CLOCKS,
    lowest=5,
    highest=60,
    wording=lambda seconds: Words(
        plural(
            "Betting stays open for {count} second after the first bet.",
            "Betting stays open for {count} seconds after the first bet.",
            seconds,
        ),
        msg("{seconds} s to bet", seconds=seconds),
    ),
)
_INSURANCE_SECONDS = Number(
    help=msg("Time to decide on insurance"),
    topic=SettingTopic.CLOCKS,
    lowest=5,
    highest=60,
    wording=lambda seconds: Words(
        plural(
            "Any offer of insurance lasts {count} second.",
            "Any offer of insurance lasts {count} seconds.",
            seconds,
        ),
        msg("{seconds} s to insure", seconds=seconds),
    ),
)
_TURN_SECONDS = Number(
    help=msg("Time to move"),
    topic=SettingTopic.CLOCKS,
    lowest=10,
    highest=300,
    wording=lambda seconds: Words(
        plural(
            "You have {count} second to move, and then your hand stands.",
            "You have {count} seconds to move, and then your hand stands.",
            seconds,
        ),
        msg("{seconds} s to move", seconds=seconds),
    ),
)
_SOLO_SECONDS = Number(
    help=msg("Time to move while nobody else is waiting"),
    topic=SettingTopic.CLOCKS,
    applies=lambda table: table.solo_seconds > table.turn_seconds,
    lowest=10,
    highest=3600,
    wording=lambda seconds: Words(
        plural(
            "While nobody else is waiting, you have {count} second to move.",
            "While nobody else is waiting, you have {count} seconds to move.",
            seconds,
        ),
        msg("{seconds} s when alone", seconds=seconds),
    ),
)
_PACE = OneOf(
    help=msg("Seats play one after another, or all at once under one clock"),
    topic=SettingTopic.SEATS,
    applies=lambda table: table.seats > 1,
    choices={
        "in order": Words(
            msg("Players take their turns in order."), msg("turns in order"), name=msg_in("pace", "in order")
        ),
        "together": Words(
            msg("Everybody plays at the same time."), msg("all play at once"), name=msg_in("pace", "together")
        ),
    },
)
_HINTS = Switch(
    help=msg("Whether the table has a Hint button"),
    topic=SettingTopic.HINTS,
    on=Words(
        msg("**Hint** shows you the best move and why, for free. Nobody else sees it."),
        msg_in("settings", "hints"),
    ),
    off=Words(msg("Hints are turned off at this table."), msg_in("settings", "no hints")),
)
_SOLO = Switch(
    help=msg("Whether members can play a private hand with /solo"),
    topic=SettingTopic.SEATS,
    on=Words(msg("`/solo` deals you a private hand, with no waiting."), msg_in("settings", "solo play")),
    off=Words(msg("Solo play is turned off here."), msg_in("settings", "no solo play")),
)
_SIDE_BETS = Switch(
    help=msg("Whether the table takes the side bets Perfect Pairs and 21+3"),
    topic=SettingTopic.BETS,
    on=Words(msg("You can add Perfect Pairs and 21+3 to your bet."), msg_in("settings", "side bets")),
    off=Words(
        msg("Perfect Pairs and 21+3 are turned off at this table."), msg_in("settings", "no side bets")
    ),
)
_LOOK = OneOf(
    help=msg("Cards in the message's text, or a picture of the table"),
    topic=SettingTopic.HINTS,
    choices={
        "cards": Words(msg("The table is shown as cards."), name=msg_in("look", "cards")),
        "felt": Words(msg("The table is shown as a picture."), name=msg_in("look", "felt")),
    },
)
_REVEAL = Switch(
    help=msg("Whether the dealer draws one card at a time"),
    topic=SettingTopic.HINTS,
    on=Words(msg("The dealer draws one card at a time.")),
    off=Words(msg("The dealer's cards come all at once.")),
)


# Settings are checked against their descriptions when an admin changes them, and not when they are read:
# what an earlier release accepted must still load.
class TableTerms(Struct, frozen=True, omit_defaults=True):
    min_bet: Annotated[int, _MIN_BET] = 1 * CHIP
    max_bet: Annotated[int, _MAX_BET] = 10_000 * CHIP
    seats: Annotated[int, _SEATS] = MOST_SEATS
    bet_seconds: Annotated[int, _BET_SECONDS] = 15
    insurance_seconds: Annotated[int, _INSURANCE_SECONDS] = 15
    turn_seconds: Annotated[int, _TURN_SECONDS] = 30
    solo_seconds: Annotated[int, _SOLO_SECONDS] = 300
    pace: Annotated[Pace, _PACE] = "in order"
    hints: Annotated[bool, _HINTS] = True
    solo: Annotated[bool, _SOLO] = True
    side_bets: Annotated[bool, _SIDE_BETS] = True
    look: Annotated[Look, _LOOK] = "cards"
    reveal: Annotated[bool, _REVEAL] = True

    def __post_init__(self) -> None:
        if self.min_bet > self.max_bet:
            raise BadValue(
                msg(
                    "min_bet ({lowest:chips}) would be above max_bet ({highest:chips}).",
                    lowest=self.min_bet,
                    highest=self.max_bet,
                )
            )


_STARTING_CHIPS = Amount(
    help=msg("What a new player has"),
    topic=SettingTopic.WALLET,
    lowest=0,
    highest=_MOST_CHIPS,
    wording=lambda amount: Words(
        msg("A new player starts with {amount:amount}.", amount=amount),
        msg("{amount:chips} to start", amount=amount),
    ),
)
_DAILY = Amount(
    help=msg("The daily; 0 turns it off"),
    topic=SettingTopic.DAILY,
    lowest=0,
    highest=_MOST_CHIPS,
    wording=lambda amount: Words(
        msg("`/daily` gives you {amount:amount} a day.", amount=amount),
        msg("{amount:chips} daily", amount=amount),
    ),
    zero=Words(msg("The daily is turned off."), msg_in("settings", "no daily")),
)
_STREAK_BONUS = Amount(
    help=msg("Added to the daily for each day in a row, up to the seventh"),
    topic=SettingTopic.DAILY,
    applies=lambda economy: economy.daily > 0,
    lowest=0,
    highest=_MOST_CHIPS,
    wording=lambda amount: Words(
        msg("The daily grows by {amount:amount} for each day in a row, up to the seventh.", amount=amount),
        msg("{amount:chips} streak bonus", amount=amount),
    ),
    zero=Words(msg("There is no bonus for a streak."), msg_in("settings", "no streak bonus")),
)
_CHALLENGE = Switch(
    help=msg("Whether there is a daily challenge"),
    topic=SettingTopic.DAILY,
    on=Words(
        msg("Finishing the `/challenge` pays as much as the daily, and up to as much again by score."),
        msg_in("settings", "daily challenge"),
    ),
    off=Words(msg("The challenge is turned off."), msg_in("settings", "no challenge")),
)
_BAILOUT = Amount(
    help=msg("For a player who is broke, at most hourly; 0 turns it off"),
    topic=SettingTopic.BAILOUT,
    lowest=0,
    highest=_MOST_CHIPS,
    wording=lambda amount: Words(
        msg(
            "If you go broke, you can take a bailout of {amount:amount}, once an hour at most.", amount=amount
        ),
        msg("{amount:chips} bailout", amount=amount),
    ),
    zero=Words(msg("Bailouts are turned off."), msg_in("settings", "no bailouts")),
)
_GIFT_CAP = Amount(
    help=msg("The most a member can send, and receive, in a day; 0 turns gifts off"),
    topic=SettingTopic.GIFTS,
    lowest=0,
    highest=_MOST_CHIPS,
    wording=lambda amount: Words(
        msg("With `/give` you can send, and receive, up to {amount:amount} a day.", amount=amount),
        msg("gifts up to {amount:chips} a day", amount=amount),
    ),
    zero=Words(msg("Gifts are turned off."), msg_in("settings", "no gifts")),
)
_CURRENCY = Name(
    help=msg("What the play money is called: a word, a symbol or one custom emoji"),
    topic=SettingTopic.WALLET,
    longest=20,
    wording=lambda name: Words(
        msg("You play for {currency}: play money, which can never be bought or cashed out."),
        msg("currency: {currency}"),
    ),
)


class Economy(Struct, frozen=True):
    starting_chips: Annotated[int, _STARTING_CHIPS] = 1_000 * CHIP
    daily: Annotated[int, _DAILY] = 200 * CHIP
    streak_bonus: Annotated[int, _STREAK_BONUS] = 25 * CHIP
    bailout: Annotated[int, _BAILOUT] = 100 * CHIP
    gift_cap: Annotated[int, _GIFT_CAP] = 1_000 * CHIP
    currency: Annotated[str, _CURRENCY] = DEFAULT_CURRENCY
    challenge: Annotated[bool, _CHALLENGE] = True


Seasons = Literal["by hand", "monthly", "quarterly"]


class CommunitySettings(Struct, frozen=True, omit_defaults=True):
    """Settings for the whole server. A channel or a role of 0 is not set."""

    time_zone: str = "UTC"
    announcements: int = 0
    champion_role: int = 0
    seasons: Seasons = "by hand"
    keep_wallets: bool = False
    big_win: int = 5_000 * CHIP
    staff_role: int = 0
    cashier_role: int = 0

    @property
    def has_champions(self) -> bool:
        return bool(self.announcements or self.champion_role)

    @property
    def weeks_outlast_seasons(self) -> bool:
        return self.has_champions or self.seasons != "by hand"


class Terms(Struct, frozen=True):
    rules: Rules = Rules()
    table: TableTerms = TableTerms()
    economy: Economy = Economy()
    channels: tuple[int, ...] = ()  # where play is allowed; empty for everywhere
    community: CommunitySettings = CommunitySettings()
    language: str = SOURCE  # of public messages

    def allows(self, place: Place) -> bool:
        return not self.channels or place.channel in self.channels or place.parent in self.channels


Section = Literal["rules", "table", "economy"]  # the fields of Terms that admins set by name


class Group(NamedTuple):
    kind: type[Struct]
    title: Message


SECTIONS: dict[Section, Group] = {
    "rules": Group(Rules, msg_in("settings", "Rules")),
    "table": Group(TableTerms, msg_in("settings", "Table")),
    "economy": Group(Economy, msg_in("settings", "Economy")),
}


@lru_cache(maxsize=1024)
def resolve(*layers: str) -> Terms:
    """Merge stored settings, later layers winning. Raises msgspec.ValidationError if they conflict."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for section, values in msgspec.json.decode(layer).items():
            merged[section] = merged.get(section, {}) | values if isinstance(values, dict) else values
    return msgspec.convert(merged, Terms)
