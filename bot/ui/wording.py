"""Words that several features share."""

from functools import lru_cache

from bot.descriptions import on_table
from bot.engine.payouts import Outcome
from bot.engine.rules import Rules
from bot.messages import Message, joined, layout, msg


def outcome(what: Outcome, net: int) -> Message:
    match what:
        case Outcome.BLACKJACK:
            return msg("🌟 Wins {net:signed}", net=net)
        case Outcome.WIN:
            return msg("✅ Wins {net:signed}", net=net)
        case Outcome.PUSH:
            return msg("🤝 Push")
        case Outcome.LOSE:
            return msg("❌ Loses {net:signed}", net=net)
        case Outcome.BUST:
            return msg("💥 Bust {net:signed}", net=net)
        case Outcome.SURRENDER:
            return msg("🏳️ Surrendered {net:signed}", net=net)


def name_or_mention(user: int, name: str) -> Message:
    """An imported member may have no name yet. No message of the bot's lets a mention ping."""
    return layout("{name:name}", name=name) if name else layout("{user:member}", user=user)


def small(line: Message) -> Message:
    return layout("-# {line}", line=line)


def bullets(*lines: Message) -> list[Message]:
    return [layout("- {line}", line=line) for line in lines]


def dotted(*facts: Message | None) -> Message:
    return joined(" · ", *facts)


@lru_cache(maxsize=256)
def rules_line(rules: Rules) -> Message:
    return dotted(*on_table(rules))
