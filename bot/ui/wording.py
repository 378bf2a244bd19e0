"""Words that several messages share: rules, moves and outcomes."""

from functools import lru_cache

from bot.bank.terms import TableTerms
from bot.chips import chips, signed
from bot.engine.payouts import Outcome
from bot.engine.round import Move
from bot.engine.rules import Rules
from bot.markup import plain

MOVES = {move: move.capitalize() for move in Move} | {Move.DECLINE: "No insurance"}

_OUTCOMES = {
    Outcome.BLACKJACK: "🌟 Wins",
    Outcome.WIN: "✅ Wins",
    Outcome.PUSH: "🤝 Push",
    Outcome.LOSE: "❌ Loses",
    Outcome.BUST: "💥 Bust",
    Outcome.SURRENDER: "🏳️ Surrendered",
}


def outcome(what: Outcome, net: int) -> str:
    return f"{_OUTCOMES[what]} {signed(net)}" if net else _OUTCOMES[what]


def amount(hundredths: int, currency: str) -> str:
    return f"{chips(hundredths)} {plain(currency)}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def name_or_mention(user: int, name: str) -> str:
    """An imported member may have no name yet. No message of the bot's lets a mention ping."""
    return plain(name) or f"<@{user}>"


def edge(house_edge: float) -> str:
    return f"{house_edge:.3%}"


def limits(terms: TableTerms) -> str:
    return f"{chips(terms.min_bet)} to {chips(terms.max_bet)}"


@lru_cache(maxsize=256)
def rules_line(rules: Rules) -> str:
    parts = [
        plural(rules.decks, "deck"),
        f"pays {rules.blackjack_pays}",
        f"dealer {'hits' if rules.hit_soft_17 else 'stands on'} soft 17",
        f"double {rules.double}",
    ]
    return " · ".join(parts + ["no peek"] * (not rules.peek) + ["surrender"] * rules.surrender)


def rules_in_full(rules: Rules, terms: TableTerms) -> list[str]:
    doubles = "any two cards" if rules.double == "any" else f"a hard {rules.double.replace('-', ' to ')}"
    pair = "two cards of one rank (J-J, not J-Q)" if rules.split == "rank" else "two cards of equal value"
    order = "at the same time" if terms.pace == "together" else "in order"
    return [
        "Get closer to 21 than the dealer without going over. An ace counts 11 or 1, and a picture card 10.",
        f"A win pays 1:1, and a tie returns your bet. **Blackjack** (an ace and a ten-valued card as your "
        f"first two) pays {rules.blackjack_pays}.",
        f"The dealer draws to 17 and {'hits' if rules.hit_soft_17 else 'stands on'} soft 17.",
        "With an ace or a ten up, the dealer peeks for blackjack before you play."
        if rules.peek
        else "The dealer does not peek: a blackjack shows at the end and takes doubles and splits too.",
        f"**Double** your bet for exactly one more card, on {doubles}, "
        f"{'also' if rules.double_after_split else 'but not'} after a split.",
        f"**Split** {pair}, into up to {rules.max_hands} hands. Split aces get one card each."
        if rules.max_hands > 1
        else "There is no splitting.",
        f"**Insurance** against an ace costs {'half' if rules.insurance == 'half' else 'as much as'} your "
        "bet, and pays 2:1 if the dealer has blackjack."
        if rules.insurance != "off"
        else "There is no insurance.",
        "**Surrender** as your first move, and get half your bet back."
        if rules.surrender
        else "There is no surrender.",
        f"The shoe has {plural(rules.decks, 'deck')}, and is reshuffled once {rules.penetration}% is dealt.",
        f"Bets run from {limits(terms)}. Up to {plural(terms.seats, 'seat')} play {order}, with "
        f"{terms.turn_seconds} seconds to move; then the hand stands.",
    ]
