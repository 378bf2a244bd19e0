"""The kinds of announcement. Each is saved along with its cause, and `announcer.py` posts it."""

from typing import Any, ClassVar, NamedTuple

from bot.bank.books import DAY_SECONDS, Books
from bot.bank.stored import Job, Stored
from bot.bank.terms import CommunitySettings
from bot.features.community.podiums import Podium
from bot.place import Player
from bot.store.queries import announcements
from bot.store.queries.announcements import Saved


class PostNews(Job, frozen=True):
    kind: ClassVar[str] = "post news"


class News(Stored, frozen=True):
    fresh_seconds: ClassVar[int] = 7 * DAY_SECONDS  # An older announcement is dropped.

    def still_holds(self, books: Books) -> bool:
        return True

    def look_up(self, books: Books) -> Any:
        """What else its renderer needs. It is read when the post is sent, so that no name is saved."""
        return None

    @property
    def podium_of(self) -> str:
        """The period whose podium is posted with it, or an empty string."""
        return ""

    @property
    def own_channel(self) -> int:
        """The channel to use if the server has none for announcements, or 0."""
        return 0


class WeekWon(News, frozen=True):
    kind: ClassVar[str] = "week"
    period: str

    @property
    def podium_of(self) -> str:
        return self.period


class SeasonWon(News, frozen=True):
    kind: ClassVar[str] = "season"
    season: int

    @property
    def podium_of(self) -> str:
        return str(self.season)


class SeasonEnding(News, frozen=True):
    kind: ClassVar[str] = "notice"
    season: int
    ends_at: int

    def still_holds(self, books: Books) -> bool:
        return books.now < self.ends_at == books.row.season_ends_at


class SeasonGoesOn(News, frozen=True):
    """Withdraws an earlier `SeasonEnding`."""

    kind: ClassVar[str] = "no end"
    season: int

    def still_holds(self, books: Books) -> bool:
        return books.season == self.season


class BigWin(News, frozen=True):
    kind: ClassVar[str] = "big win"
    fresh_seconds: ClassVar[int] = 3600
    amount: int
    beaten: int  # the record that this win broke, or 0
    is_record: bool
    blackjack: bool


class Post(NamedTuple):
    key: str
    tried_at: int  # the time of an earlier try that may have got through, or 0
    news: News
    about: Player
    podium: Podium | None
    settings: CommunitySettings
    season_ends_at: int
    looked_up: Any = None

    @property
    def channel(self) -> int:
        return self.settings.announcements or self.news.own_channel


def announce(books: Books, key: str, news: News, about: int = 0, wait_seconds: int = 0) -> None:
    """Queue an announcement, unless there is no channel to post it in."""
    if books.terms.community.announcements or news.own_channel:
        announcements.add(books.tx, books.server, Saved(key, books.now, news.kind, news.details, about))
        books.schedule(PostNews(), books.now + wait_seconds)
