"""The rules that a server can change, each with its one description (bot/text/descriptions.py)."""

from typing import Annotated, Literal, get_args

from msgspec import Struct

from bot.text.descriptions import (
    BadValue,
    Number,
    OneOf,
    OneOfNumbers,
    SettingTopic,
    Switch,
    Words,
    described,
)
from bot.text.messages import msg, msg_in, plural

Payout = Literal["3:2", "6:5", "1:1", "2:1"]
Doubling = Literal["9-11", "10-11", "any"]
Pairing = Literal["rank", "value"]
Insurance = Literal["half", "full", "off"]
Charlie = Literal[0, 5, 6, 7]


def _can_split(rules: "Rules") -> bool:
    return rules.max_hands > 1


def _payout_words(odds: str, wins: int) -> Words:
    return Words(
        msg(
            "A win pays as much as you bet. **Blackjack** (an ace and a ten-valued card as your first two) "
            "pays {odds}, so a bet of 10 wins {wins}.",
            odds=odds,
            wins=wins,
        ),
        msg("pays {odds}", odds=odds),
    )


def _max_hands_words(most: int) -> Words:
    if most == 1:
        return Words(msg("There is no splitting."), msg("no splitting"))
    return Words(
        plural("You can split into at most {count} hand.", "You can split into at most {count} hands.", most),
        plural("split to {count} hand", "split to {count} hands", count=most),
    )


def _charlie_words(cards: int) -> Words:
    if not cards:
        return Words(msg("A hand does not win by its number of cards."), msg("no Charlie"))
    return Words(
        plural(
            "A hand of {count} card that has not bust is a **Charlie**. "
            "It ends there and wins as much as you bet, against anything but a dealer's blackjack.",
            "A hand of {count} cards that has not bust is a **Charlie**. "
            "It ends there and wins as much as you bet, against anything but a dealer's blackjack.",
            cards,
        ),
        msg("{cards}-card Charlie", cards=cards),
    )


_DECKS = Number(
    help=msg("Decks in the shoe"),
    topic=SettingTopic.SHOE,
    on_table="always",
    lowest=1,
    highest=8,
    wording=lambda decks: Words(
        plural(
            "The **shoe**, which the cards are dealt from, holds {count} deck.",
            "The **shoe**, which the cards are dealt from, holds {count} decks.",
            decks,
        ),
        plural("{count} deck", "{count} decks", decks),
    ),
)
_PENETRATION = Number(
    help=msg("Percent of the shoe dealt before a reshuffle"),
    topic=SettingTopic.SHOE,
    lowest=10,
    highest=85,
    wording=lambda percent: Words(
        msg("The shoe is reshuffled once {share:.0%} of it is dealt.", share=percent / 100),
        msg("reshuffle at {share:.0%}", share=percent / 100),
    ),
)
_HIT_SOFT_17 = Switch(
    help=msg("The dealer hits a soft 17"),
    topic=SettingTopic.DEALER,
    on_table="always",
    on=Words(
        msg("The dealer plays last, draws to 17 or more, and hits soft 17."), msg("dealer hits soft 17")
    ),
    off=Words(
        msg("The dealer plays last, draws to 17 or more, and stands on soft 17."),
        msg("dealer stands on soft 17"),
    ),
)
_PEEK = Switch(
    help=msg("The dealer checks for blackjack before anybody plays"),
    topic=SettingTopic.DEALER,
    on_table="unless default",
    on=Words(
        msg("With an ace or a ten showing, the dealer peeks for blackjack before you play."),
        msg("dealer peeks"),
    ),
    off=Words(
        msg("The dealer does not peek: a blackjack shows at the end, and takes doubles and splits too."),
        msg("no peek"),
    ),
)
_BLACKJACK_PAYS = OneOf(
    help=msg("What a blackjack wins"),
    topic=SettingTopic.PAYOUT,
    on_table="always",
    choices={
        odds: _payout_words(odds, wins) for odds, wins in (("3:2", 15), ("6:5", 12), ("1:1", 10), ("2:1", 20))
    },
)
_DOUBLE = OneOf(
    help=msg("Which two-card hands may double"),
    topic=SettingTopic.DOUBLE,
    on_table="always",
    choices={
        "9-11": Words(
            msg("**Double** your bet for exactly one more card, on two cards that make a hard 9 to 11."),
            msg("double 9-11"),
        ),
        "10-11": Words(
            msg("**Double** your bet for exactly one more card, on two cards that make a hard 10 or 11."),
            msg("double 10-11"),
        ),
        "any": Words(
            msg("**Double** your bet for exactly one more card, on any two cards."),
            msg("double any"),
            msg_in("double", "any"),
        ),
    },
)
_DOUBLE_AFTER_SPLIT = Switch(
    help=msg("A split hand may double"),
    topic=SettingTopic.DOUBLE,
    applies=_can_split,
    on=Words(msg("You can double after a split too."), msg("double after split")),
    off=Words(msg("You cannot double after a split."), msg("no double after split")),
)
_SPLIT = OneOf(
    help=msg("A pair is two of a rank (J-J) or of a value (J-Q too)"),
    topic=SettingTopic.SPLIT,
    applies=_can_split,
    choices={
        "rank": Words(
            msg("**Split** two cards of one rank (J-J, not J-Q) into two hands, for a second bet."),
            msg("pairs by rank"),
            msg_in("split", "rank"),
        ),
        "value": Words(
            msg("**Split** two cards of equal value (J-Q too) into two hands, for a second bet."),
            msg("pairs by value"),
            msg_in("split", "value"),
        ),
    },
)
_MAX_HANDS = Number(
    help=msg("Hands that a seat can split into; 1 for no splitting"),
    topic=SettingTopic.SPLIT,
    lowest=1,
    highest=4,
    wording=_max_hands_words,
)
_INSURANCE = OneOf(
    help=msg("Insurance costs half the bet or all of it, or is off"),
    topic=SettingTopic.INSURANCE,
    choices={
        "half": Words(
            msg(
                "**Insurance** is a side bet for when the dealer shows an ace. "
                "It costs half your bet, and pays 2:1 if the dealer has blackjack."
            ),
            msg("half-bet insurance"),
            msg_in("insurance", "half"),
        ),
        "full": Words(
            msg(
                "**Insurance** is a side bet for when the dealer shows an ace. "
                "It costs as much as your bet, and pays 2:1 if the dealer has blackjack."
            ),
            msg("full-bet insurance"),
            msg_in("insurance", "full"),
        ),
        "off": Words(msg("There is no insurance."), msg("no insurance"), msg_in("insurance", "off")),
    },
)
_SURRENDER = Switch(
    help=msg("A hand may be given up for half the bet"),
    topic=SettingTopic.SURRENDER,
    on_table="unless default",
    on=Words(msg("**Surrender** as your first move, and get half your bet back."), msg("surrender")),
    off=Words(msg("There is no surrender."), msg("no surrender")),
)
_RESPLIT_ACES = Switch(
    help=msg("A split ace that draws an ace may split again"),
    topic=SettingTopic.SPLIT,
    on_table="unless default",
    applies=lambda rules: rules.max_hands > 2,
    on=Words(msg("A split ace that draws an ace can be split again."), msg("resplit aces")),
    off=Words(msg("Aces can be split only once."), msg("aces split once")),
)
_HIT_SPLIT_ACES = Switch(
    help=msg("A split ace plays on like any other split hand"),
    topic=SettingTopic.SPLIT,
    on_table="unless default",
    applies=_can_split,
    on=Words(msg("Split aces can take more cards, like any other split hand."), msg("hit split aces")),
    off=Words(msg("Split aces get one card each."), msg("one card to split aces")),
)
_CHARLIE = OneOfNumbers(
    help=msg("A hand of this many cards wins if it has not bust; 0 turns it off"),
    topic=SettingTopic.CHARLIE,
    on_table="unless default",
    choices={cards: _charlie_words(cards) for cards in get_args(Charlie)},
)


# Stored rounds leave out the rules that have their default, so a default can never change.
class Rules(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table's rules; the defaults are the `classic` preset. A bad value raises ValueError."""

    decks: Annotated[int, _DECKS] = 6
    penetration: Annotated[int, _PENETRATION] = 60
    hit_soft_17: Annotated[bool, _HIT_SOFT_17] = False
    peek: Annotated[bool, _PEEK] = True
    blackjack_pays: Annotated[Payout, _BLACKJACK_PAYS] = "3:2"
    double: Annotated[Doubling, _DOUBLE] = "9-11"
    double_after_split: Annotated[bool, _DOUBLE_AFTER_SPLIT] = True
    split: Annotated[Pairing, _SPLIT] = "rank"
    max_hands: Annotated[int, _MAX_HANDS] = 4
    insurance: Annotated[Insurance, _INSURANCE] = "half"
    surrender: Annotated[bool, _SURRENDER] = False
    resplit_aces: Annotated[bool, _RESPLIT_ACES] = False
    hit_split_aces: Annotated[bool, _HIT_SPLIT_ACES] = False
    charlie: Annotated[Charlie, _CHARLIE] = 0

    def __post_init__(self) -> None:
        for name, description in described(Rules).items():
            description.check(name, getattr(self, name))
        if self.surrender and not self.peek:
            raise BadValue(
                msg(
                    "surrender needs peek: a hand is given up only after the dealer has checked for "
                    "blackjack. Turn peek on or surrender off."
                )
            )

    @property
    def blackjack_odds(self) -> tuple[int, int]:
        wins, stakes = self.blackjack_pays.split(":")
        return int(wins), int(stakes)

    def may_double(self, points: int, *, soft: bool, after_split: bool) -> bool:
        """Whether a two-card hand with this total may double."""
        if after_split and not self.double_after_split:
            return False
        if self.double == "any":
            return True
        return not soft and (9 if self.double == "9-11" else 10) <= points <= 11

    def offers_insurance(self, upcard: int) -> bool:
        """`upcard` is a card's value, so an ace is 1."""
        return upcard == 1 and self.insurance != "off"

    def insurance_price(self, bet: int) -> int:
        return bet if self.insurance == "full" else bet // 2


PRESETS: dict[str, Rules] = {
    "classic": Rules(),
    "casino": Rules(decks=8, double="any", insurance="full"),
    "vegas-strip": Rules(decks=4, double="any", split="value", surrender=True),
    "single-deck": Rules(decks=1, hit_soft_17=True, double="any", double_after_split=False, max_hands=2),
    "european": Rules(peek=False, split="value", max_hands=2),
}
