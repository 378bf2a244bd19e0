"""Problems that an admin has to fix. Each is reported once, and again only if it returns after a fix."""

from collections.abc import Iterable
from enum import StrEnum

from bot.bank.books import Books
from bot.features.discord_port import Obstacle
from bot.store.queries import admin_alerts
from bot.store.queries.admin_alerts import AdminAlert

MOST_AT_ONCE = 8  # so that they fit in a message
_WHOLE_SERVER = 0


class Deletion(StrEnum):
    """An alert that something in use was deleted in Discord. The values are stored."""

    ANNOUNCEMENTS = "lost announcements"
    CHAMPION_ROLE = "lost champion_role"
    STAFF_ROLE = "lost staff_role"
    CASHIER_ROLE = "lost cashier_role"
    SHOP_ROLE = "lost ware"


def alert(subject: int, what: Obstacle | Deletion) -> AdminAlert:
    """A missing Manage Roles permission is one alert, however many roles it blocks."""
    return AdminAlert(_WHOLE_SERVER if what is Obstacle.NO_MANAGE_ROLES else subject, what)


def add(books: Books, subject: int, what: Obstacle | Deletion) -> None:
    admin_alerts.add(books.tx, books.server, alert(subject, what))


def drop(books: Books, subject: int) -> None:
    if subject:
        admin_alerts.clear(books.tx, books.server, subject)


def clear_role_alerts(books: Books, role: int) -> None:
    drop(books, role)
    admin_alerts.clear(books.tx, books.server, _WHOLE_SERVER)


def known(books: Books) -> list[AdminAlert]:
    return list(admin_alerts.load(books.tx, books.server))


def untold(books: Books) -> list[AdminAlert]:
    alerts = admin_alerts.load(books.tx, books.server)
    return [each for each, told in alerts.items() if not told][:MOST_AT_ONCE]


def mark_told(books: Books, told: Iterable[AdminAlert]) -> None:
    for each in told:
        admin_alerts.add(books.tx, books.server, each)
        admin_alerts.mark_told(books.tx, books.server, each)
