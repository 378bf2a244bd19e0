"""Typed values that are kept in the database as a kind and its details."""

from typing import ClassVar, Self

import msgspec
from msgspec import Struct

from bot.text.messages import Message


class Stored(Struct, frozen=True):
    """`kind` and the names of the fields are stored, so they never change, and a new field has a default."""

    kind: ClassVar[str]

    @property
    def details(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def from_details(cls, details: str) -> Self:
        return msgspec.json.decode(details, type=cls)

    @classmethod
    def from_row(cls, kind: str, details: str) -> Self:
        subclasses = {subclass.kind: subclass for subclass in cls.__subclasses__()}
        return subclasses[kind].from_details(details)


class Job(Stored, frozen=True):
    """Something that is owed (`Books.schedule`). It may be done twice, so doing it again must be harmless."""


class Change(Stored, frozen=True):
    """Something that an admin did (`Books.record`). Each kind is defined beside the code that does it."""

    def message(self) -> Message:
        """Its line in the log, which adds the time, the admin, the member and the reason."""
        raise NotImplementedError
