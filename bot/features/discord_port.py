"""What features need of Discord. `bot/ui/discord_port.py` has the real thing."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Protocol

from bot.place import Place
from bot.text.messages import Message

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


class Drawable(Protocol):
    """The content of a message, as data. A cog has its renderer."""

    @property
    def drawn_as(self) -> type:
        """The key of that renderer."""


class DiscordPort:
    """This base class has no Discord behind it, which suits the command line."""

    def is_reachable(self, server: int) -> bool:
        """False during an outage, when its members cannot click."""
        return True

    def is_in(self, bot: int, server: int) -> bool | None:
        """Whether that bot account is in the server, or None if this process cannot tell."""
        return None

    async def look_up(
        self, server: int, users: Iterable[int], *, fresh: bool = False
    ) -> dict[int, str | None]:
        """Their names, with None for a leaver. Unless `fresh`, those who were looked up lately are left out."""
        return {}

    async def give_role(self, server: int, user: int, role: int, admin: int) -> Obstacle | None:
        """Only if the role is harmless, and that admin could give it by hand."""
        return Obstacle.NOT_INVITED

    async def take_role(self, server: int, user: int, role: int) -> Obstacle | None:
        return Obstacle.NOT_INVITED

    async def post(
        self, server: int, channel: int, content: Drawable, key: str, tried_at: int = 0
    ) -> int | Obstacle:
        """Returns the message. With `tried_at`, an earlier post with this key is looked for first."""
        return Obstacle.NOT_INVITED

    async def edit(self, place: Place, message: int, content: Drawable) -> Obstacle | None:
        return Obstacle.NOT_INVITED

    async def ping(self, place: Place, words: Message, users: list[int]) -> None:
        """It is never retried, since a late or second ping is worse than none."""
