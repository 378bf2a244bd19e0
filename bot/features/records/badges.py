"""Badges. They pay nothing and outlast seasons, and none rewards losing, betting big or playing for long."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from bot.bank.bank import Bank
from bot.bank.books import Books
from bot.features.records.badge_events import BadgeAttempt, BadgeEvent
from bot.store.queries import badges
from bot.store.queries.badges import Progress
from bot.text.messages import Message, msg, msg_in
from bot.text.refusal import Refusal


class Badge(NamedTuple):
    key: str  # It is stored, so it never changes.
    emoji: str
    name: Message
    how: Message
    event: BadgeEvent
    goal: int = 1


class BadgeProgress(NamedTuple):
    badge: Badge
    progress: int
    earned_at: int


# The order matters: among badges with no progress, the first is suggested as the member's next.
BADGES = (
    Badge(
        "book",
        "📖",
        msg_in("a badge", "By the Book"),
        msg("Make 10 right decisions in a row."),
        BadgeEvent.DECISION,
        10,
    ),
    Badge("natural", "🌟", msg_in("a badge", "Natural"), msg("Win with a blackjack."), BadgeEvent.BLACKJACK),
    Badge(
        "checked",
        "🔍",
        msg_in("a badge", "Sceptic"),
        msg("Check a finished shoe in `/fair`."),
        BadgeEvent.SHOE_CHECKED,
    ),
    Badge(
        "salt",
        "🧂",
        msg_in("a badge", "Pinch of Salt"),
        msg("Add your words to a shoe's salt in `/fair`."),
        BadgeEvent.WORDS_ADDED,
    ),
    Badge(
        "review",
        "🎞️",
        msg_in("a badge", "Second Look"),
        msg("Open one of your rounds in `/history`."),
        BadgeEvent.ROUND_REVIEWED,
    ),
    Badge(
        "drill",
        "🎓",
        msg_in("a badge", "Student"),
        msg("Give 10 right answers in a row in `/practice`."),
        BadgeEvent.DRILL,
        10,
    ),
    Badge(
        "sharp",
        "🎯",
        msg_in("a badge", "Sharp"),
        msg("Make 50 right decisions in a row."),
        BadgeEvent.DECISION,
        50,
    ),
    Badge(
        "flawless",
        "💎",
        msg_in("a badge", "Flawless"),
        msg("Make 100 right decisions in a row."),
        BadgeEvent.DECISION,
        100,
    ),
    Badge(
        "soft",
        "🪶",
        msg_in("a badge", "Soft Touch"),
        msg("Make 10 right decisions in a row on soft hands."),
        BadgeEvent.SOFT_DECISION,
        10,
    ),
    Badge(
        "pairs",
        "👯",
        msg_in("a badge", "Pair Sense"),
        msg("Make 5 right decisions in a row on pairs."),
        BadgeEvent.PAIR_DECISION,
        5,
    ),
    Badge(
        "insurance",
        "☂️",
        msg_in("a badge", "No Thanks"),
        msg("Answer 3 offers of insurance in a row rightly."),
        BadgeEvent.INSURANCE_DECISION,
        3,
    ),
    Badge(
        "double",
        "⏫",
        msg_in("a badge", "Double Down"),
        msg("Win 3 rounds with a double and no mistake."),
        BadgeEvent.DOUBLE_WON,
        3,
    ),
    Badge(
        "patience",
        "🧘",
        msg_in("a badge", "Patience"),
        msg("Rightly stand on 12 to 16 and see the dealer bust, 3 times."),
        BadgeEvent.STIFF_STOOD,
        3,
    ),
    Badge(
        "sixteen",
        "🧊",
        msg_in("a badge", "Cool Head"),
        msg("Rightly hit a hard 16, and win."),
        BadgeEvent.SIXTEEN_HIT,
    ),
    Badge(
        "aces",
        "🚀",
        msg_in("a badge", "Two Aces"),
        msg("Split aces and win, with no mistake."),
        BadgeEvent.ACES_SPLIT,
    ),
    Badge(
        "eights",
        "🎱",
        msg_in("a badge", "Two Eights"),
        msg("Split eights and win, with no mistake."),
        BadgeEvent.EIGHTS_SPLIT,
    ),
    Badge(
        "split double",
        "🧩",
        msg_in("a badge", "Split and Double"),
        msg("Win a double after a split, with no mistake."),
        BadgeEvent.SPLIT_DOUBLED,
    ),
    Badge(
        "five cards",
        "🖐️",
        msg_in("a badge", "Five Cards"),
        msg("Win with five cards or more, and no mistake."),
        BadgeEvent.FIVE_CARDS,
    ),
    Badge(
        "four hands",
        "🍀",
        msg_in("a badge", "Four-Way Split"),
        msg("Split into four hands and come out ahead."),
        BadgeEvent.FOUR_HANDS,
    ),
    Badge(
        "sweep",
        "🎉",
        msg_in("a badge", "Clean Sweep"),
        msg("Win together with a whole table of 3 or more."),
        BadgeEvent.SWEEP,
    ),
    Badge(
        "podium",
        "🏅",
        msg_in("a badge", "On the Podium"),
        msg("End a week in profit and in the top three."),
        BadgeEvent.WEEKS_PODIUM,
    ),
    Badge(
        "skilful",
        "🧠",
        msg_in("a badge", "Most Skilful"),
        msg("End a week on top of the skill board."),
        BadgeEvent.WEEKS_SKILL,
    ),
    Badge(
        "champion",
        "👑",
        msg_in("a badge", "Champion"),
        msg("End a week with the most profit."),
        BadgeEvent.WEEK_WON,
    ),
    Badge(
        "season",
        "🏆",
        msg_in("a badge", "Season's Winner"),
        msg("End a season in first place."),
        BadgeEvent.SEASON_WON,
    ),
    Badge(
        "tournament",
        "🥇",
        msg_in("a badge", "Tournament Winner"),
        msg("Win a tournament."),
        BadgeEvent.TOURNAMENT_WON,
    ),
    Badge(
        "perfect",
        "💯",
        msg_in("a badge", "Full Marks"),
        msg("Score 100 in a `/challenge`."),
        BadgeEvent.PERFECT_CHALLENGE,
    ),
    Badge(
        "regular",
        "🔥",
        msg_in("a badge", "Seven Days"),
        msg("Finish the `/challenge` 7 days in a row."),
        BadgeEvent.CHALLENGE_STREAK,
    ),
    Badge(
        "sharpest",
        "🦉",
        msg_in("a badge", "Sharpest"),
        msg("End a week with the most points from the `/challenge`."),
        BadgeEvent.WEEKS_SHARPEST,
    ),
)

_BY_EVENT = {event: [badge for badge in BADGES if badge.event is event] for event in BadgeEvent}


def record_badge_event(books: Books, user: int, event: BadgeEvent, *, succeeded: bool = True) -> None:
    record_attempts(books, user, [BadgeAttempt(event, succeeded)])


def record_attempts(
    books: Books, user: int, attempts: Iterable[BadgeAttempt], loaded: dict[str, Progress] | None = None
) -> None:
    """A caller that has read the member's progress can pass it as `loaded`, which is then updated."""
    before = badges.load(books.tx, books.server, user) if loaded is None else loaded
    after = dict(before)
    for event, succeeded in attempts:
        for badge in _BY_EVENT[event]:
            progress, earned_at = after.get(badge.key, Progress())
            if not earned_at:
                progress = progress + 1 if succeeded else 0
                after[badge.key] = Progress(progress, books.now if progress >= badge.goal else 0)
    changed = {key: now for key, now in after.items() if now != before.get(key, Progress())}
    badges.save(books.tx, books.server, user, changed)
    before.update(changed)


async def try_to_record(bank: Bank, server: int, user: int, event: BadgeEvent) -> None:
    """Ignore a failure to save, for a page that is shown either way."""
    with suppress(Refusal):
        await bank.write(server, record_badge_event, user, event)


def collection(books: Books, user: int) -> list[BadgeProgress]:
    """Every badge, earned or not."""
    kept = badges.load(books.tx, books.server, user)
    return [BadgeProgress(badge, *kept.get(badge.key, Progress())) for badge in BADGES]


def nearest(standings: list[BadgeProgress]) -> BadgeProgress | None:
    unearned = [each for each in standings if not each.earned_at]
    return max(unearned, key=lambda each: each.progress / each.badge.goal, default=None)
