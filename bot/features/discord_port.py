"""What features need from Discord. `bot/ui/discord_port.py` implements it."""

from collections.abc import Iterable
from enum import StrEnum

from bot.place import Place
from bot.text.messages import Message

NO_ANSWER_RETRY_SECONDS = 60  # after Discord did not answer
ADMIN_RETRY_SECONDS = 3600  # after a problem that an admin has to fix


class Obstacle(StrEnum):
    """Why Discord did not take a post or a change of role. The values are stored."""

    NO_ANSWER = "no answer"  # The request may still have gone through.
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
    BEYOND_THE_ADMIN = "beyond the admin"  # The admin who offered the role cannot assign it.
    ROLE_REFUSED = "role refused"  # Discord refused for some other reason.
    CANNOT_POST = "cannot post"

    @property
    def needs_an_admin(self) -> bool:
        """Whether the problem lasts until an admin fixes it."""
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


class DiscordPort:
    """This base class does nothing, which suits the command line. A cog's renderer draws any `content`."""

    def is_reachable(self, server: int) -> bool:
        """False during an outage, when the server's members cannot click."""
        return True

    def is_in(self, bot: int, server: int) -> bool | None:
        """Whether that bot account is in the server, or None if this process cannot tell."""
        return None

    async def look_up(
        self, server: int, users: Iterable[int], *, fresh: bool = False
    ) -> dict[int, str | None]:
        """Map users to their names, or None if they left. Unless `fresh`, skip any looked up lately."""
        return {}

    async def give_role(self, server: int, user: int, role: int, admin: int) -> Obstacle | None:
        """Give the role, but only if it is harmless and the admin could assign it by hand."""
        return Obstacle.NOT_INVITED

    async def take_role(self, server: int, user: int, role: int) -> Obstacle | None:
        return Obstacle.NOT_INVITED

    async def post(
        self, server: int, channel: int, content: object, key: str, tried_at: int = 0
    ) -> int | Obstacle:
        """Return the message's id. With `tried_at`, first look for an earlier post with this key."""
        return Obstacle.NOT_INVITED

    async def edit(self, place: Place, message: int, content: object) -> Obstacle | None:
        return Obstacle.NOT_INVITED

    async def ping(self, place: Place, words: Message, users: list[int]) -> None:
        """Mention these users. Never retried, since a late or second ping is worse than none."""
