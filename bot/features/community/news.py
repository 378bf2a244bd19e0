"""What the dealer announces. It is saved with the thing that happened, and the crier posts it."""

from typing import ClassVar, NamedTuple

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
    fresh_seconds: ClassVar[int] = 7 * DAY_SECONDS  # After that it is no longer worth posting.

    def still_holds(self, books: Books) -> bool:
        return True

    @property
    def podium_of(self) -> str:
        """The period whose podium goes with it, if any."""
        return ""

    @property
    def own_channel(self) -> int:
        """Where it is posted in a server that has no channel for announcements, if anywhere."""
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
    """It takes back a notice."""

    kind: ClassVar[str] = "no end"
    season: int

    def still_holds(self, books: Books) -> bool:
        return books.season == self.season


class BigWin(News, frozen=True):
    kind: ClassVar[str] = "big win"
    fresh_seconds: ClassVar[int] = 3600
    amount: int
    beaten: int  # the server's record before it, if this is the new one; or else 0
    is_record: bool
    blackjack: bool


class Post(NamedTuple):
    key: str
    tried_at: int  # when it was sent before, if that may have got through
    news: News
    about: Player
    podium: Podium | None
    settings: CommunitySettings
    season_ends_at: int

    @property
    def drawn_as(self) -> type:
        return type(self.news)

    @property
    def channel(self) -> int:
        return self.settings.announcements or self.news.own_channel


def announce(books: Books, key: str, news: News, about: int = 0) -> None:
    """Nothing is saved that has no channel to go to."""
    if books.terms.community.announcements or news.own_channel:
        announcements.add(books.tx, books.server, Saved(key, books.now, news.kind, news.details, about))
        books.schedule(PostNews(), books.now)
