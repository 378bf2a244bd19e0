"""Badges. They outlast seasons and pay nothing. None asks for a loss, a large bet or many rounds.

Another feature awards one with `badges.award(books, user, badges.TOURNAMENT_WON)`.
"""

from collections.abc import Iterable
from typing import NamedTuple

from bot.bank.books import Books
from bot.messages import Message, msg, msg_in
from bot.records.feats import Feat
from bot.store import badges
from bot.store.badges import Progress


class Badge(NamedTuple):
    key: str  # stored, so it never changes
    emoji: str
    name: Message
    task: Message
    feat: Feat
    goal: int = 1  # how many times
    undone_by: Feat | None = None  # for a run


def _run_of_decisions(key: str, emoji: str, name: Message, goal: int) -> Badge:
    task = msg("Make {goal} right decisions in a row.", goal=goal)
    return Badge(key, emoji, name, task, Feat.RIGHT_DECISION, goal, undone_by=Feat.MISTAKE)


CHAMPION = Badge("champion", "👑", msg_in("badge", "Champion"), msg("Win a week by profit."), Feat.WEEK_WON)
MOST_SKILFUL = Badge(
    "most skilful",
    "🧠",
    msg_in("badge", "Top of the class"),
    msg("Be a week's most skilful player."),
    Feat.MOST_SKILFUL,
)
TOURNAMENT_WON = Badge(
    "tournament", "🏆", msg_in("badge", "Last one standing"), msg("Win a tournament."), Feat.TOURNAMENT_WON
)

# The easier ones come first in each group, and are suggested first.
GROUPS: tuple[tuple[Message, tuple[Badge, ...]], ...] = (
    (
        msg("Right decisions"),
        (
            _run_of_decisions("run of 10", "🎯", msg_in("badge", "Steady hand"), 10),
            _run_of_decisions("run of 50", "📖", msg_in("badge", "By the book"), 50),
            _run_of_decisions("run of 150", "💎", msg_in("badge", "Flawless"), 150),
            Badge(
                "hit sixteen",
                "🧊",
                msg_in("badge", "Cold blood"),
                msg("Rightly hit a hard 16 five times."),
                Feat.HIT_SIXTEEN,
                5,
            ),
            Badge(
                "no insurance",
                "☂️",
                msg_in("badge", "No, thank you"),
                msg("Rightly turn down insurance five times."),
                Feat.DECLINED_INSURANCE,
                5,
            ),
            Badge(
                "aces and eights",
                "🎱",
                msg_in("badge", "Aces and eights"),
                msg("Rightly split aces or eights three times."),
                Feat.SPLIT_ACES_OR_EIGHTS,
                3,
            ),
            Badge(
                "soft double",
                "🪶",
                msg_in("badge", "Soft touch"),
                msg("Rightly double a soft hand."),
                Feat.SOFT_DOUBLE,
            ),
            Badge(
                "soft eighteen",
                "🌶️",
                msg_in("badge", "Not enough"),
                msg("Rightly hit a soft 18."),
                Feat.HIT_SOFT_EIGHTEEN,
            ),
        ),
    ),
    (
        msg("Wins without a mistake"),
        (
            Badge(
                "blackjack", "🌟", msg_in("badge", "Natural"), msg("Win with a blackjack."), Feat.BLACKJACK
            ),
            Badge(
                "stiff hands",
                "🗿",
                msg_in("badge", "Patience"),
                msg("Stand on 12 to 16 and win, five times."),
                Feat.STIFF_HAND_WON,
                5,
            ),
            Badge(
                "doubles",
                "⚡",
                msg_in("badge", "Double down"),
                msg("Win five doubled hands."),
                Feat.DOUBLE_WON,
                5,
            ),
            Badge(
                "split",
                "✌️",
                msg_in("badge", "Clean split"),
                msg("Split, and win every hand."),
                Feat.SPLIT_WON,
            ),
            Badge(
                "five cards",
                "🖐️",
                msg_in("badge", "Five-card trick"),
                msg("Win a hand of five cards or more."),
                Feat.FIVE_CARDS,
            ),
            Badge(
                "double after split",
                "🔥",
                msg_in("badge", "Pressing on"),
                msg("Split, double, and win."),
                Feat.DOUBLE_AFTER_SPLIT_WON,
            ),
            Badge(
                "table",
                "🥂",
                msg_in("badge", "Good company"),
                msg("Win with the whole table, of three or more."),
                Feat.TABLE_WON,
            ),
            Badge(
                "four-way split",
                "🍀",
                msg_in("badge", "Four-leaf clover"),
                msg("Split into four hands, and come out ahead."),
                Feat.FOUR_WAY_SPLIT_WON,
            ),
        ),
    ),
    (
        msg("Around the casino"),
        (
            Badge(
                "practice",
                "🎓",
                msg_in("badge", "Homework"),
                msg("Give 20 right answers in a row in `/practice`."),
                Feat.RIGHT_ANSWER,
                20,
                undone_by=Feat.WRONG_ANSWER,
            ),
            Badge(
                "checked shoe",
                "🔍",
                msg_in("badge", "Trust, but verify"),
                msg("Check a finished shoe in `/fair`."),
                Feat.SHOE_CHECKED,
            ),
            Badge(
                "salt",
                "🧂",
                msg_in("badge", "A pinch of salt"),
                msg("Add your words to a shuffle in `/fair`."),
                Feat.SALT_ADDED,
            ),
            MOST_SKILFUL,
            CHAMPION,
            TOURNAMENT_WON,
        ),
    ),
)
BADGES = tuple(badge for _, group in GROUPS for badge in group)
_MOVED_BY = {feat: [badge for badge in BADGES if feat in (badge.feat, badge.undone_by)] for feat in Feat}


class Collection:
    """One member's badges."""

    def __init__(self, progress: dict[str, Progress]) -> None:
        self._progress = progress

    def progress(self, badge: Badge) -> Progress:
        return self._progress.get(badge.key, Progress())

    @property
    def earned(self) -> list[Badge]:
        """The newest last."""
        earned = [badge for badge in BADGES if self.progress(badge).earned_at]
        return sorted(earned, key=lambda badge: self.progress(badge).earned_at)

    @property
    def nearest(self) -> Badge | None:
        """The one to try for next, unless all have been earned."""
        left = [badge for badge in BADGES if not self.progress(badge).earned_at]
        return max(left, key=lambda badge: self.progress(badge).reached / badge.goal, default=None)


def collection(books: Books, user: int) -> Collection:
    return Collection(badges.of_member(books.tx, books.server, user))


def award(books: Books, user: int, badge: Badge) -> None:
    """For a badge that takes one feat. Awarding it again changes nothing."""
    note(books, user, [badge.feat])


def note(books: Books, user: int, feats: Iterable[Feat]) -> None:
    note_past(books, user, [(feat, books.now) for feat in feats])


def note_past(books: Books, user: int, feats: Iterable[tuple[Feat, int]]) -> None:
    """Count feats toward the member's badges. Each comes with its time, and the oldest comes first."""
    before = badges.of_member(books.tx, books.server, user)
    after = dict(before)
    for feat, at in feats:
        for badge in _MOVED_BY[feat]:
            reached, earned_at = after.get(badge.key, Progress())
            if not earned_at:
                reached = reached + 1 if feat is badge.feat else 0
                after[badge.key] = Progress(reached, at if reached >= badge.goal else 0)
    changed = {key: now for key, now in after.items() if now != before.get(key, Progress())}
    badges.save(books.tx, books.server, user, changed)
