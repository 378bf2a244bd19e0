"""Who is to hold which role. These functions only write that down, and owe the errand to Discord."""

from collections.abc import Collection
from typing import ClassVar

from bot.bank.books import Books
from bot.bank.stored import Job
from bot.store.queries import roles
from bot.store.queries.roles import Grant


class SettleRole(Job, frozen=True):
    """Make Discord agree with the books about one role of one member (`bot/features/community/role_sync.py`)."""

    kind: ClassVar[str] = "settle role"
    user: int
    role: int


def holders(books: Books, role: int) -> list[int]:
    return [
        each.user for each in roles.grants_of(books.tx, books.server, role) if not each.has_lapsed(books.now)
    ]


def crown(books: Books, role: int, champions: Collection[int]) -> None:
    """Pass the role to these members, from any others whom the dealer gave it to."""
    if not role:
        return
    for user in holders(books, role):
        if user not in champions:
            schedule(books, Grant(user, role, given=1, until=books.now))
    for user in champions:
        schedule(books, Grant(user, role, given=0, until=0))


def schedule(books: Books, grant: Grant) -> None:
    roles.save_grant(books.tx, books.server, grant)
    books.schedule(SettleRole(grant.user, grant.role), books.now)
