"""The built-in leaderboards."""

from bot.features.leaderboard import Leaderboard, Record
from bot.text.messages import Message, layout, msg, plural

FEWEST_DECISIONS = 50  # for a place on the skill board


def accuracy(hundredths: int) -> Message:
    """Format to a tenth of a percent, with halves rounded up. Only a faultless record reads 100%."""
    tenths = (hundredths + 5) // 10
    if hundredths < 10_000:
        tenths = min(tenths, 999)
    return layout("{share:.1%}", share=tenths / 1000)


def _skill(record: Record) -> int | None:
    return record.totals.accuracy if record.totals and record.totals.decisions >= FEWEST_DECISIONS else None


CHIPS = Leaderboard(
    key="chips",
    title=layout("{Currency}"),
    score=lambda record: record.chips,
    shown=lambda score: layout("{score:chips}", score=score),
    season_only=True,
)
PROFIT = Leaderboard(
    key="profit",
    title=msg("Profit"),
    score=lambda record: record.totals.net if record.totals else None,
    shown=lambda score: layout("{score:signed}", score=score),
)
HANDS_WON = Leaderboard(
    key="hands_won",
    title=msg("Hands won"),
    score=lambda record: record.totals.wins if record.totals else None,
    shown=lambda score: plural("{count} hand", "{count} hands", count=score),
)
BLACKJACKS = Leaderboard(
    key="blackjacks",
    title=msg("Blackjacks"),
    score=lambda record: record.totals.blackjacks if record.totals else None,
    shown=lambda score: plural("{count} blackjack", "{count} blackjacks", count=score),
)
BIGGEST_WIN = Leaderboard(
    key="biggest_win",
    title=msg("Biggest win"),
    score=lambda record: record.totals.biggest_win if record.totals else None,
    shown=lambda score: layout("{score:chips}", score=score),
)
STREAK = Leaderboard(
    key="streak",
    title=msg("Longest streak"),
    score=lambda record: record.totals.best_streak if record.totals else None,
    shown=lambda score: msg("{wins} in a row", wins=score),
)
SKILL = Leaderboard(
    key="skill",
    title=msg("Skill"),
    score=_skill,
    shown=lambda score: msg("{accuracy} right", accuracy=accuracy(score)),
    how_to_rank=lambda name: msg(
        "{member:name}, you are not ranked. It takes {fewest} decisions, without hints or timeouts.",
        member=name,
        fewest=FEWEST_DECISIONS,
    ),
    needs_grades=True,
)

CHALLENGE = Leaderboard(
    key="challenge",
    title=msg("Challenge"),
    shown=lambda score: plural("{count} point", "{count} points", count=score),
    how_to_rank=lambda name: msg("{member:name}, finish a `/challenge` to get on the board.", member=name),
    has_today=True,
)
BUILT_IN = {
    board.key: board
    for board in (CHIPS, PROFIT, HANDS_WON, BLACKJACKS, BIGGEST_WIN, STREAK, SKILL, CHALLENGE)
}
