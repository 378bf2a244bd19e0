"""Typed values that are kept in the database as a kind and its details."""

from typing import ClassVar, Self

import msgspec
from msgspec import Struct

from bot.text.messages import Message


class Stored(Struct, frozen=True):
    """`kind` and the field names are stored, so never change them, and give a new field a default."""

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
    """A background job (`Books.schedule`). It may run twice, so running it again must be harmless."""


class Change(Stored, frozen=True):
    """An entry in the admins' log (`Books.record`). Each kind is defined beside the code that makes it."""

    def message(self) -> Message:
        """The entry's text. The log adds the time, the admin, the member and the reason."""
        raise NotImplementedError
