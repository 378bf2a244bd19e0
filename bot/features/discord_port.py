"""What community life needs of the Discord server around the casino. `bot/ui/discord_port.py` provides it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Protocol

from bot.features.community.news import Post
from bot.place import Place

NO_ANSWER_RETRY_SECONDS = 60  # before Discord is asked again, when it did not answer
ADMIN_RETRY_SECONDS = 3600  # and when it takes an admin to mend something


class Obstacle(StrEnum):
    """Why a role or a post did not go through. The values are stored."""

    NO_ANSWER = "no answer"  # So it may have gone through.
    NOT_INVITED = "not invited"
    MEMBER_GONE = "member gone"
    ROLE_GONE = "role gone"
    CHANNEL_GONE = "channel gone"
    MESSAGE_GONE = "message gone"
    WITHDRAWN = "withdrawn"  # The role is no longer on offer.
    NO_MANAGE_ROLES = "no manage roles"
    ABOVE_THE_DEALER = "above the dealer"
    AUTOMATIC = "automatic"  # @everyone, or a role that an integration manages
    POWERFUL = "powerful"
    BEYOND_THE_ADMIN = "beyond the admin"  # who offered it
    ROLE_REFUSED = "role refused"  # by Discord, for some other reason
    CANNOT_POST = "cannot post"

    @property
    def needs_an_admin(self) -> bool:
        """Whether it is a snag that stays until one of them mends it."""
        return self in _NEED_AN_ADMIN

    @property
    def wait_seconds(self) -> int:
        return NO_ANSWER_RETRY_SECONDS if self is Obstacle.NO_ANSWER else ADMIN_RETRY_SECONDS


_NEED_AN_ADMIN = {
    Obstacle.NO_MANAGE_ROLES,
    Obstacle.ABOVE_THE_DEALER,
    Obstacle.AUTOMATIC,
    Obstacle.POWERFUL,
    Obstacle.BEYOND_THE_ADMIN,
    Obstacle.ROLE_REFUSED,
    Obstacle.CANNOT_POST,
}


class Lobby(NamedTuple):
    """Which buttons it has."""

    table: bool
    solo: bool
    daily: bool


class DiscordPort(Protocol):
    async def look_up(self, server: int, users: Iterable[int]) -> dict[int, str | None]:
        """The names of those whom Discord could be asked about, with None for a leaver."""

    async def give_role(self, server: int, user: int, role: int, admin: int) -> Obstacle | None:
        """Only if the role is harmless, and that admin could give it by hand."""

    async def take_role(self, server: int, user: int, role: int) -> Obstacle | None: ...

    async def post(self, server: int, post: Post) -> Obstacle | None:
        """One that may have got through already is looked for first."""

    async def redraw_lobby(self, place: Place, message: int, lobby: Lobby) -> Obstacle | None: ...
