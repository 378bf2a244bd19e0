"""Staff: the roles to which admins lend a part of their powers over the casino."""

from enum import StrEnum
from typing import ClassVar

from bot.bank.books import Books
from bot.bank.stored import Change
from bot.messages import Message, msg, msg_in
from bot.refusal import Refusal
from bot.store import awards, staff


class Right(StrEnum):
    """Neither includes the other. Whoever has Manage Server has both."""

    MODERATE = "moderate"  # ban, unban, close tables, free a seat, read ledgers and hands
    BALANCES = "balances"  # give, take and set


class StaffNamed(Change, frozen=True):
    kind: ClassVar[str] = "staff"
    right: Right
    role: int

    def message(self) -> Message:
        if self.right is Right.MODERATE:
            if self.role:
                return msg_in("log", "let {role:role} moderate", role=self.role)
            return msg_in("log", "let only admins moderate")
        if self.role:
            return msg_in("log", "let {role:role} change balances", role=self.role)
        return msg_in("log", "let only admins change balances")


def roles(books: Books) -> dict[Right, int]:
    return {Right(duty): role for duty, role in staff.roles(books.tx, books.server).items()}


def name_roles(books: Books, admin: int, wanted: dict[Right, int]) -> dict[Right, int]:
    """A role of 0 leaves that right to admins. Returns the roles as they now are."""
    before = roles(books)
    for right, role in wanted.items():
        if role == before.get(right, 0):
            continue
        if role == books.server:
            raise Refusal(msg("Everybody has that role, so it cannot be staff. Choose another."))
        if awards.is_handed_out(books.tx, books.server, role):
            raise Refusal(
                msg("Members can buy or win {role:role}, so it cannot be staff. Choose another.", role=role)
            )
        staff.set_role(books.tx, books.server, right, role)
        books.record(admin, StaffNamed(right, role))
    return roles(books)
