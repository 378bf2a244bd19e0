"""Words that several features share."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from bot.bank.bankrolls import Holding
from bot.bank.calendar import Span
from bot.engine.payouts import Outcome
from bot.engine.rules import Rules
from bot.features.community.podiums import TOURNAMENT
from bot.place import Player, is_member
from bot.store.queries.periods import SavedPeriod
from bot.text.descriptions import on_table
from bot.text.markup import as_seen
from bot.text.messages import Message, joined, layout, msg

_SIGNS = {
    Outcome.BLACKJACK: "🌟",
    Outcome.WIN: "✅",
    Outcome.CHARLIE: "🖐️",
    Outcome.LOSE: "❌",
    Outcome.BUST: "💥",
    Outcome.SURRENDER: "🏳️",
}


def outcome(what: Outcome, net: int) -> Message:
    match what:
        case Outcome.BLACKJACK:
            return msg("🌟 Wins {net:signed}", net=net)
        case Outcome.WIN:
            return msg("✅ Wins {net:signed}", net=net)
        case Outcome.CHARLIE:
            return msg("🖐️ Charlie wins {net:signed}", net=net)
        case Outcome.PUSH:
            return msg("🤝 Push")
        case Outcome.LOSE:
            return msg("❌ Loses {loss:chips}", loss=-net)
        case Outcome.BUST:
            return msg("💥 Bust {net:signed}", net=net)
        case Outcome.SURRENDER:
            return msg("🏳️ Surrendered {net:signed}", net=net)


def outcome_in_brief(what: Outcome, net: int) -> Message:
    """`outcome`, for a crowded table, where a hand has one line."""
    if what is Outcome.PUSH:
        return outcome(what, net)
    return layout("{sign:raw}\N{NO-BREAK SPACE}{net:signed}", sign=_SIGNS[what], net=net)


def held(holding: Holding) -> Message:
    """A member's chips, as the object of "has"."""
    if not holding.staked:
        return layout("**{total:amount}**", total=holding.total)
    return msg(
        "**{wallet:amount}**, and {staked:chips} more on the table ({total:chips} in all)",
        wallet=holding.wallet,
        staked=holding.staked,
        total=holding.total,
    )


def name_or_mention(user: int, name: str) -> Message:
    """The name, or a silent mention for an imported member who has none yet. An erased member has no id."""
    if name or not is_member(user):
        return layout("{name:name}", name=name)
    return layout("{user:member}", user=user)


def told_apart(players: Sequence[Player]) -> list[Message]:
    """The players' names. A name that two of them share is followed by a mention, to tell them apart."""
    uses = Counter(as_seen(player.name) for player in players)
    return [
        layout("{name:name} ({user:member})", name=name, user=user)
        if name and is_member(user) and uses[as_seen(name)] > 1
        else name_or_mention(user, name)
        for user, name in players
    ]


def period_name(period: SavedPeriod) -> Message:
    match period.span:
        case Span.WEEK:
            return msg("The week from {first:day}", first=period.first_day)
        case Span.MONTH:
            return layout("{first:month}", first=period.first_day)
    if period.span == TOURNAMENT:
        return msg("Tournament {number}", number=period.season)
    return msg("Season {season}", season=period.season)


def small(line: Message) -> Message:
    return layout("-# {line}", line=line)


def bullets(*lines: Message) -> list[Message]:
    return [layout("- {line}", line=line) for line in lines]


def dotted(*facts: Message | None) -> Message:
    return joined(" · ", *facts)


@lru_cache(maxsize=256)
def rules_line(rules: Rules) -> Message:
    return dotted(*on_table(rules))
