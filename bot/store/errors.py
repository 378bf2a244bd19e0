"""Storage errors, as opposed to bugs, and the causes that players are told."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from bot.store.backend import UnusableDatabase
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal

RESTARTING = msg("the bot is restarting")
FAILING = msg("the bot's database is failing")
LOCKED = msg("another program has locked the bot's database")
FULL = msg("the bot's disk is full")
READ_ONLY = msg("the bot's database is read-only")
OUT_OF_REACH = msg("the bot cannot open its database")
_CAUSES = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: OUT_OF_REACH,
    sqlite3.SQLITE_IOERR: msg("the bot's disk is full or failing"),
}
# A commit that fails in any other way, such as at the disk's sync, may have reached the file all the same.
NOT_SAVED_CODES = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_READONLY,
}


class StorageError(Refusal):
    """The disk or the database refused, through no fault of the job."""

    def __init__(self, cause: Message, *, in_doubt: bool = False) -> None:
        if in_doubt:
            message = msg(
                "That may not have been saved: {cause}. Check the table or your balance, then try again "
                "shortly, and tell the bot's host if it goes on.",
                cause=cause,
            )
        else:
            message = msg(
                "That could not be saved: {cause}. Your {currency} and cards are as they were. Try again "
                "shortly, and tell the bot's host if it goes on.",
                cause=cause,
            )
        super().__init__(message)

    def __reduce__(self) -> tuple[type[Refusal], tuple[Message]]:
        """For pickling in a worker process. The default would pass the whole message as the cause."""
        return Refusal, (self.message,)


class PostgresError(Exception):
    """PostgreSQL or the network failed. The text is for the host, and `cause` for players."""

    def __init__(self, text: str, cause: Message = OUT_OF_REACH) -> None:
        super().__init__(text)
        self.cause = cause


class LostOwnership(PostgresError):
    """Another process may have had these shards, or a backup was restored. Tables in memory are stale."""

    def __init__(self) -> None:
        super().__init__("another process may have taken over", RESTARTING)


class CommitInDoubt(Exception):
    """Raised from the error of a commit that may have gone through."""


def is_in_doubt(error: BaseException) -> bool:
    """Whether the action may have been saved. A standby can get the same click as a cut-off process."""
    is_cut_off = isinstance(error, PostgresError) and error.cause in (OUT_OF_REACH, RESTARTING)
    return is_cut_off or isinstance(error, CommitInDoubt)


def cause_of(error: BaseException | None) -> Message | None:
    """The cause to tell players, or None if it is no storage error."""
    if isinstance(error, CommitInDoubt | UnusableDatabase):
        error = error.__cause__
    if isinstance(error, PostgresError):
        return error.cause
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return FULL
    return _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)


@contextmanager
def as_storage_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if cause := cause_of(error):
            raise StorageError(cause, in_doubt=is_in_doubt(error)) from error
        raise
