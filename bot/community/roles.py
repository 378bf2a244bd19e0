"""Roles that members win or buy.

A feature only says who should have a role. That is saved with the feature's own action as an `Award`, and
bot/ui/roles.py asks Discord afterwards, one change at a time in each server. To Discord, giving a role
twice is the same as giving it once, so a change that a crash interrupted is simply made again.
"""

from enum import StrEnum
from typing import ClassVar

from bot.bank.books import Books
from bot.bank.events import Event
from bot.bank.stored import Alert, Work
from bot.community import alerts
from bot.store import awards
from bot.store.awards import Award

RETRY_SECONDS = 60 * 60  # for a change that waits for an admin to mend something


class Obstacle(StrEnum):
    """Why a role cannot be given or taken. The values are stored."""

    DELETED = "deleted"
    UNASSIGNABLE = "unassignable"  # @everyone, or an integration's
    POWERFUL = "powerful"
    STAFF = "staff"
    BEYOND_ADMIN = "beyond admin"  # who offered it
    NO_PERMISSION = "no permission"
    ABOVE_DEALER = "above dealer"
    REFUSED = "refused"  # by Discord, for a reason that the dealer could not foresee
    MEMBER_LEFT = "member left"
    DEALER_LEFT = "dealer left"


_PAST_MENDING = (Obstacle.DELETED, Obstacle.MEMBER_LEFT)


class ChangeRoles(Work, frozen=True):
    """Whichever of the server's awards have a step that is due."""

    kind: ClassVar[str] = "change roles"


class RoleGiven(Event, frozen=True):
    award: Award


class RoleNotGiven(Event, frozen=True):
    """It is tried again later, unless that is hopeless or a listener calls `give_up`."""

    award: Award
    obstacle: Obstacle


def give(books: Books, user: int, role: int, purpose: str, admin: int) -> None:
    """`admin` chose the role for this purpose. It is given only while they could assign it themselves."""
    award = awards.load(books.tx, books.server, user, role, purpose) or Award(user, role, purpose)
    _plan(books, award._replace(admin=admin, step="give", due_at=books.now))


def take_from_all(books: Books, purpose: str, *, but: int = 0) -> None:
    """Take back every role that was given for this purpose, except from one member."""
    for award in awards.for_purpose(books.tx, books.server, purpose):
        if award.user != but:
            _plan(books, award._replace(step="take", due_at=books.now))


def keep_until(books: Books, award: Award, until: int) -> None:
    """Have a role that has been given taken back at that time. 0 is never."""
    _plan(books, award._replace(until=until, step="take" if until else "", due_at=until))


def give_up(books: Books, award: Award) -> None:
    """Stop trying to give a role. What the member had of it before runs its course."""
    if award.given:
        keep_until(books, award, award.until)
    else:
        awards.remove(books.tx, books.server, award)


def next_change(books: Books) -> Award | None:
    return awards.next_change(books.tx, books.server)


def is_held_otherwise(books: Books, award: Award) -> bool:
    """Whether the member has the same role for another purpose, as a champion who also bought it does."""
    return any(
        other.role == award.role and other.purpose != award.purpose and other.given
        for other in awards.of_member(books.tx, books.server, award.user)
    )


def report(books: Books, role: int, obstacle: Obstacle, alert: Alert, admin: int) -> None:
    """Tell the admin who offered the role, unless they have been told, or it is nothing they can mend."""
    if obstacle not in (Obstacle.MEMBER_LEFT, Obstacle.DEALER_LEFT):
        whom = 0 if obstacle is Obstacle.BEYOND_ADMIN else admin
        alerts.raise_once(books, _topic(role, obstacle), alert, whom)


def note_result(books: Books, asked: Award, obstacle: Obstacle | None) -> None:
    """Record what came of the step in `asked`."""
    if obstacle is None and asked.step == "give":
        alerts.clear(books, *(_topic(asked.role, each) for each in Obstacle))
    award = awards.load(books.tx, books.server, asked.user, asked.role, asked.purpose)
    if award is None or award.step != asked.step:
        return  # It was overruled while Discord was being asked, and the newer step comes next.
    if award.step == "give" and obstacle is None:
        award = award._replace(given=True)
        keep_until(books, award, award.until)
        books.note(RoleGiven(books.server, award))
        return
    if obstacle is None or obstacle in _PAST_MENDING:
        awards.remove(books.tx, books.server, award)
    else:
        awards.save(books.tx, books.server, award._replace(due_at=books.now + RETRY_SECONDS))
    if award.step == "give" and obstacle:
        books.note(RoleNotGiven(books.server, award, obstacle))


def _plan(books: Books, award: Award) -> None:
    awards.save(books.tx, books.server, award)
    books.owe(ChangeRoles(), books.now)


def _topic(role: int, obstacle: Obstacle) -> str:
    return "manage roles" if obstacle is Obstacle.NO_PERMISSION else f"role {role} {obstacle}"
