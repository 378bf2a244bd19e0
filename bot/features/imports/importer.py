"""Importing balances without stalling the tables.

The rows are staged in small transactions, and nothing counts until one commit confirms the import. From that
commit on, `Books` reads a member's balance from their staged row, and applies the row before it moves any of
their chips. A background job applies the other rows, chunk by chunk.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec

from bot.bank.admin import THE_DEALER
from bot.bank.bank import Bank
from bot.bank.books import DAY_SECONDS, Books
from bot.bank.events import BalancesImported, SeasonOver
from bot.bank.scheduler import run_in_steps
from bot.bank.stored import Change, Job
from bot.features.imports.choices import Choices
from bot.features.imports.compare import Comparison, compare
from bot.features.imports.limits import USUAL_UPLOAD_BYTES
from bot.features.imports.plan import plan_import, update_for_play
from bot.features.imports.read import read_file
from bot.features.imports.report import FileReport
from bot.features.imports.unpack import packed
from bot.features.records.scoring import Scorer
from bot.place import Requester
from bot.runtime.workers import Worker
from bot.store.queries import imports
from bot.store.queries.imports import Method, StagedRow
from bot.store.scratch import scratch_folder
from bot.text.messages import Message, msg, plural
from bot.text.refusal import Refusal

# Each chunk holds up the writer for a millisecond or two.
STAGE_ROWS = 500
APPLY_ROWS = 50
PART_BYTES = 128 * 1024

MOST_PREVIEWS = 10  # open at once in a server, since each keeps its rows and its file on the disk


class Preview(NamedTuple):
    id: int
    report: FileReport
    comparison: Comparison


class _ParsedFile(NamedTuple):
    season: int
    report: FileReport
    comparison: Comparison


class TidyImport(Job, frozen=True):
    """Apply a confirmed import, or discard one that was cancelled or left for a day."""

    kind: ClassVar[str] = "tidy import"
    import_id: int


class Imported(Change, frozen=True):
    kind: ClassVar[str] = "import"
    size: int

    def message(self) -> Message:
        return plural("import {count} balance", "import {count} balances", count=self.size)


class Importer:
    def __init__(self, bank: Bank, worker: Worker, scorer: Scorer) -> None:
        self._bank = bank
        self._worker = worker
        self._scorer = scorer

    async def stage(
        self, server: int, admin: int, data: bytes, upload_limit: int = USUAL_UPLOAD_BYTES
    ) -> Preview:
        return await self._stage(Requester(server, admin), data, Choices(), upload_limit)

    async def revise(
        self, requester: Requester, import_id: int, choose: Callable[[Choices], Choices], upload_limit: int
    ) -> Preview:
        """Reread a preview's file with new choices. A new id means a button confirms only what it showed."""
        data, choices = await self._bank.read_long(requester.server, _kept_file, import_id)
        return await self._stage(requester, data, choose(choices), upload_limit, replacing=import_id)

    async def _stage(
        self,
        requester: Requester,
        data: bytes,
        choices: Choices,
        upload_limit: int,
        replacing: int | None = None,
    ) -> Preview:
        bank, server = self._bank, requester.server
        with scratch_folder(bank.database.engine.scratch) as folder:
            parsed = await bank.read_in(
                self._worker, requester, _parse_file, data, choices, upload_limit, folder
            )
            import_id = await bank.write(server, _begin, requester.user, parsed, choices, replacing)
            with (folder / "rows").open("rb") as rows:
                for chunk in rows:
                    await bank.write_long(server, _stage_rows, import_id, chunk)
            with (folder / "upload").open("rb") as upload:
                for number, part in enumerate(iter(partial(upload.read, PART_BYTES), b"")):
                    await bank.write_long(server, _keep_part, import_id, number, part)
        return Preview(import_id, parsed.report, parsed.comparison)

    async def confirm(self, server: int, admin: int, import_id: int) -> int:
        """Switch to the imported balances, and return how many there are."""
        return await self._bank.write(server, _confirm, admin, import_id)

    async def cancel(self, server: int, import_id: int) -> None:
        await self._bank.write(server, _drop, import_id)

    async def tidy(self, server: int, job: TidyImport) -> int | None:
        return await run_in_steps(
            self._bank, server, lambda books: _clear_chunk(books, self._scorer, job.import_id)
        )


def _parse_file(books: Books, data: bytes, choices: Choices, upload_limit: int, folder: Path) -> _ParsedFile:
    """Runs in the worker. The rows and the upload go to `folder`, so the bot never holds them whole."""
    reading = read_file(data, books.server, choices)
    reading.rows.sort()  # Rows in key order are the quickest to look up and to write.
    plan = plan_import(books, reading)
    rows, report = plan.rows, reading.report
    if plan.would_undo_play:
        question = msg(
            "This export has no `export_code`, so the dealer cannot tell your edits from play since it was "
            "made. To keep that play, edit a new `/casino export` and leave that column in."
        )
        report = report._replace(question=question, method=Method.WALLETS)
    with (folder / "rows").open("wb") as file:
        for first in range(0, len(rows), STAGE_ROWS):
            file.write(msgspec.json.encode(rows[first : first + STAGE_ROWS]) + b"\n")
    (folder / "upload").write_bytes(packed(data))
    return _ParsedFile(books.season, report, compare(books, reading, plan, upload_limit))


def _begin(books: Books, admin: int, parsed: _ParsedFile, choices: Choices, replacing: int | None) -> int:
    if replacing:
        _drop(books, replacing)
    for old in imports.staged_ids(books.tx, books.server)[MOST_PREVIEWS - 1 :]:
        _drop(books, old)
    size, method = parsed.comparison.size, parsed.report.method
    import_id = imports.begin(
        books.tx, books.server, admin, books.now, size, parsed.season, choices.to_json(), method
    )
    books.schedule(TidyImport(import_id), books.now + DAY_SECONDS)
    return import_id


def _stage_rows(books: Books, import_id: int, chunk: bytes) -> None:
    imports.stage(books.tx, import_id, msgspec.json.decode(chunk, type=list[StagedRow]))


def _keep_part(books: Books, import_id: int, part: int, data: bytes) -> None:
    # A member's deletion removes the file, and may do so while it is being written.
    if not part or imports.has_first_part(books.tx, import_id):
        imports.keep_file_part(books.tx, import_id, part, data)


def _kept_file(books: Books, import_id: int) -> tuple[bytes, Choices]:
    found = _confirmable(books, import_id)
    if not imports.has_first_part(books.tx, import_id):
        raise Refusal(
            "A member has deleted their data since, so the dealer's copy of that file is gone. "
            "Send it again with `/casino import`."
        )
    return imports.file(books.tx, import_id), Choices.from_json(found.choices)


def _staged(books: Books, import_id: int) -> imports.Import:
    found = imports.load(books.tx, books.server, import_id)
    if found is None or found.state != "staged":
        raise Refusal(
            "That import has been applied, cancelled, replaced by a newer preview or left for over a "
            "day. Nothing more changed."
        )
    return found


def _confirmable(books: Books, import_id: int) -> imports.Import:
    found = _staged(books, import_id)
    if found.season != books.season:
        raise Refusal(
            "That preview was made in season {then}, which has ended, so nothing was imported. "
            "To import into season {now}, send the file again.",
            then=found.season,
            now=books.season,
        )
    return found


def _confirm(books: Books, admin: int, import_id: int) -> int:
    found = _confirmable(books, import_id)
    if not found.size and found.method == Method.WALLETS:
        raise Refusal("Make the choice that the preview asks for first.")
    books.require_no_import()
    update_for_play(books, found)
    size = imports.count_rows(books.tx, import_id)  # A member's deletion takes their row out.
    books.record(admin, Imported(size))
    _switch_on(books, import_id)
    return size


def carry_wallets(books: Books, over: SeasonOver) -> None:
    """A season that keeps its wallets begins with an import of them, so they count from its first moment."""
    if over.keep_wallets:
        import_id = imports.begin(books.tx, books.server, THE_DEALER, books.now, 0, books.season, "")
        imports.stage_wallets(books.tx, import_id, books.server, over.season)
        _switch_on(books, import_id)


def _switch_on(books: Books, import_id: int) -> None:
    imports.set_state(books.tx, import_id, "confirmed")
    books.save_row(books.row._replace(importing=import_id))
    books.emit(BalancesImported(books.server))
    books.schedule(TidyImport(import_id), books.now)


def _drop(books: Books, import_id: int) -> None:
    imports.set_state(books.tx, _staged(books, import_id).id, "dropped")
    books.schedule(TidyImport(import_id), books.now)


def _clear_chunk(books: Books, scorer: Scorer, import_id: int) -> bool:
    """Apply the next rows of a confirmed import, or discard those of a dropped one. False at the end."""
    found = imports.load(books.tx, books.server, import_id)
    if found is None:
        return False
    if found.state == "staged":  # Nobody confirmed it within a day.
        imports.set_state(books.tx, import_id, "dropped")
    confirmed = found.state == "confirmed"
    users = imports.next_users(books.tx, import_id, APPLY_ROWS if confirmed else STAGE_ROWS)
    if users and confirmed:
        imports.apply(books.tx, books.server, books.season, import_id, users, books.now)
        scorer.update(books, users)
    elif users:
        imports.discard(books.tx, import_id, users)
    imports.discard_file_part(books.tx, import_id)
    if users or imports.has_file(books.tx, import_id):
        return True
    imports.end(books.tx, import_id)
    if confirmed:
        books.save_row(books.row._replace(importing=None))
    return False
