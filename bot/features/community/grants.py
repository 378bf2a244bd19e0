"""Records who should hold which role, and schedules the job that tells Discord."""

from collections.abc import Collection
from typing import ClassVar

from bot.bank.books import Books
from bot.bank.stored import Job
from bot.store.queries import roles
from bot.store.queries.roles import Grant


class SettleRole(Job, frozen=True):
    """Give or take one member's role in Discord, to match the books. `role_sync.py` handles it."""

    kind: ClassVar[str] = "settle role"
    user: int
    role: int


def holders(books: Books, role: int) -> list[int]:
    return [
        each.user for each in roles.grants_of(books.tx, books.server, role) if not each.has_lapsed(books.now)
    ]


def pass_role(books: Books, role: int, champions: Collection[int]) -> None:
    """Give the role to these members, and take it from any others who got it from the dealer."""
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
