"""Importing balances without stalling the tables.

The rows are staged in small transactions, and nothing counts until one commit confirms the import. From
that commit on, `Books` reads a member's balance from their staged row, and applies the row before it
moves any of their chips. The rest are owed work, applied here chunk by chunk.
"""

from typing import ClassVar, NamedTuple

import msgspec

from bot.balances.ids import looks_rounded, looks_too_short
from bot.balances.read import Row, read_balances
from bot.bank.agenda import Agenda
from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import BalancesImported
from bot.bank.stored import Change, Work
from bot.messages import Message, msg, plural
from bot.place import Asker
from bot.refusal import Refusal
from bot.store import imports
from bot.workers import Worker

# Each chunk holds up the writer for a millisecond or two.
STAGE_ROWS = 500
APPLY_ROWS = 50


class Summary(NamedTuple):
    size: int
    total: int
    sample: list[Row]
    short_ids: list[int]  # the first few that look like row numbers
    rounded_ids: list[int]  # and that may have been rounded, in a file that has too few to be sure


class Sheet(NamedTuple):
    """A file, read. Its rows are JSON already, which costs the event loop nothing to receive."""

    chunks: list[str]
    summary: Summary


class Preview(NamedTuple):
    id: int
    summary: Summary
    replaced: int  # wallets that exist already
    replaced_total: int


def read_sheet(data: bytes) -> Sheet:
    rows = read_balances(data)
    ordered = sorted(rows)
    chunks = [
        msgspec.json.encode(ordered[first : first + STAGE_ROWS]).decode()
        for first in range(0, len(ordered), STAGE_ROWS)
    ]
    odd = ([row.user for row in rows if looks(row.user)][:3] for looks in (looks_too_short, looks_rounded))
    return Sheet(chunks, Summary(len(rows), sum(row.balance for row in rows), rows[:5], *odd))


class TidyImport(Work, frozen=True):
    """Apply a confirmed import, or discard one that was cancelled or left for a day."""

    kind: ClassVar[str] = "tidy import"
    import_id: int


class Imported(Change, frozen=True):
    kind: ClassVar[str] = "import"
    size: int

    def message(self) -> Message:
        return plural("import {count} balance", "import {count} balances", count=self.size)


class Importer:
    def __init__(self, bank: Bank, agenda: Agenda, worker: Worker) -> None:
        self._bank = bank
        self._worker = worker
        agenda.handle(TidyImport, self._tidy)

    async def stage(self, server: int, admin: int, data: bytes) -> Preview:
        sheet = await self._worker.run_for(Asker(server, admin), read_sheet, data)
        import_id = await self._bank.write(server, _begin, admin, sheet.summary.size)
        for chunk in sheet.chunks:
            await self._bank.write_long(server, _stage, import_id, chunk)
        replaced = await self._bank.read_long(server, _replaced, import_id)
        return Preview(import_id, sheet.summary, *replaced)

    async def confirm(self, server: int, admin: int, import_id: int) -> int:
        """Switch to the imported balances, and return how many there are."""
        return await self._bank.write(server, _confirm, admin, import_id)

    async def cancel(self, server: int, import_id: int) -> None:
        await self._bank.write(server, _drop, import_id)

    async def _tidy(self, server: int, work: TidyImport) -> None:
        while await self._bank.write_long(server, _clear_chunk, work.import_id):
            pass


def _begin(books: Books, admin: int, size: int) -> int:
    import_id = imports.begin(books.tx, books.server, admin, books.now, size)
    books.owe(TidyImport(import_id), books.now + DAY_SECONDS)
    return import_id


def _stage(books: Books, import_id: int, chunk: str) -> None:
    imports.stage(books.tx, import_id, chunk)


def _replaced(books: Books, import_id: int) -> tuple[int, int]:
    return imports.replaced_wallets(books.tx, books.server, books.season, import_id)


def _staged(books: Books, import_id: int) -> imports.Import:
    found = imports.load(books.tx, books.server, import_id)
    if found is None or found.state != "staged":
        raise Refusal(
            msg("That import has been applied, cancelled or left for over a day. Nothing more changed.")
        )
    return found


def _confirm(books: Books, admin: int, import_id: int) -> int:
    found = _staged(books, import_id)
    books.require_no_import()
    imports.set_state(books.tx, import_id, "confirmed")
    books.save_row(books.row._replace(importing=import_id))
    books.record(admin, Imported(found.size))
    books.note(BalancesImported(books.server))
    books.owe(TidyImport(import_id), books.now)
    return found.size


def _drop(books: Books, import_id: int) -> None:
    imports.set_state(books.tx, _staged(books, import_id).id, "dropped")
    books.owe(TidyImport(import_id), books.now)


def _clear_chunk(books: Books, import_id: int) -> bool:
    """Apply the next rows of a confirmed import, or discard those of a dropped one. False at the end."""
    found = imports.load(books.tx, books.server, import_id)
    if found is None:
        return False
    if found.state == "staged":  # Nobody confirmed it within a day.
        imports.set_state(books.tx, import_id, "dropped")
    confirmed = found.state == "confirmed"
    users = imports.next_users(books.tx, import_id, APPLY_ROWS if confirmed else STAGE_ROWS)
    if users is None:
        imports.end(books.tx, import_id)
        if confirmed:
            books.save_row(books.row._replace(importing=None))
    elif confirmed:
        imports.apply(books.tx, books.server, books.season, import_id, users, books.now)
    else:
        imports.discard(books.tx, import_id, users)
    return users is not None
