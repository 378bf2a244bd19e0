"""What an import will do to each member's wallet.

Most files set balances. In the server's own export only the edited rows count, and each moves the member's
present balance by as much as it was edited, so that play since the export is kept.
"""

from typing import NamedTuple

from bot.bank.books import Books
from bot.chips import CEILING
from bot.features.imports.export_code import ExportCode
from bot.features.imports.read import Reading, Row
from bot.store.queries import imports
from bot.store.queries.imports import Method, StagedRow
from bot.text.refusal import Refusal


class ImportPlan(NamedTuple):
    rows: list[StagedRow]
    imported_before: int  # edits that an earlier import applied
    deleted: int  # rows of members who have deleted their data since the export
    would_undo_play: bool = False  # So there are no rows until the admin chooses that.


def plan_import(books: Books, reading: Reading) -> ImportPlan:
    if reading.report.lacks_codes and not reading.report.used.set_everybody:
        return _plan_without_codes(books, reading)
    rows, imported_before, deleted = [], 0, 0
    only_edits = reading.report.method == Method.EDITS
    out_of_range = {each.user for each in reading.out_of_range}
    for row in reading.rows:
        if (code := reading.codes.get(row.user)) is None:
            rows.append(StagedRow(*row))
            continue
        member = imports.exported_member(books.tx, books.server, row.user, code.text)
        if member and member.is_deleted:
            deleted += 1
            continue
        edited_from = code.wallet if member is None or member.edited_to is None else member.edited_to
        if not only_edits:
            rows.append(_replacing(row, code, edited_from, reading.report.method))
        elif member is None:  # The database has been lost or erased since, and the export restores it.
            restored = row._replace(balance=min(row.balance + code.staked, CEILING))
            rows.append(StagedRow(*restored, code.text, edited_from, row.balance))
        elif row.balance == code.wallet:
            continue
        elif row.balance == edited_from:
            imported_before += 1
        elif row.user in out_of_range:  # The preview says that it becomes 0 or the ceiling.
            rows.append(StagedRow(*row, code.text, edited_from, row.balance))
        else:
            wallet = books.balance(row.user)
            balance = min(max(wallet + row.balance - edited_from, 0), CEILING)
            rows.append(StagedRow(row.user, balance, row.name, code.text, edited_from, row.balance, wallet))
    return ImportPlan(rows, imported_before, deleted)


def _plan_without_codes(books: Books, reading: Reading) -> ImportPlan:
    """A known member's row that differs from their balance may be an edit, or they may have played since."""
    rows = []
    for row in reading.rows:
        if imports.exported_member(books.tx, books.server, row.user, "") is None:
            rows.append(StagedRow(*row))
        elif row.balance != books.holding(row.user).total:
            return ImportPlan([], 0, 0, would_undo_play=True)
    return ImportPlan(rows, 0, 0)


def _replacing(row: Row, code: ExportCode, edited_from: int, method: Method) -> StagedRow:
    """Replace the balance, and record the edit so that importing the file again does not add it twice."""
    edited_to = row.balance - code.staked if method == Method.TOTALS else row.balance
    return StagedRow(*row) if edited_to == edited_from else StagedRow(*row, code.text, edited_from, edited_to)


def is_cut_short(row: StagedRow) -> bool:
    """Whether the edit was more than the wallet could give or hold."""
    if row.wallet is None or row.edited_from is None or row.edited_to is None:
        return False
    return row.balance - row.wallet != row.edited_to - row.edited_from


def update_for_play(books: Books, staged: imports.Import) -> None:
    """At the confirmation, allow for play since the preview, or refuse if the preview no longer holds."""
    tx = books.tx
    if staged.method == Method.TOTALS:
        for stake in books.season_bankroll.stakes():
            if (balance := imports.balance(tx, staged.id, stake.user)) is not None:
                imports.set_balance(tx, staged.id, stake.user, max(balance - stake.balance, 0))
    if staged.method != Method.EDITS:
        return
    if imports.has_outdated_edits(tx, books.server, staged.id):
        raise Refusal(
            "Edits from this export were imported after this preview was made. Send the file again."
        )
    starting_chips = books.terms.economy.starting_chips
    for row, change in imports.moved_wallets(tx, books.server, books.season, staged.id, starting_chips):
        if is_cut_short(row) or not 0 <= row.balance + change <= CEILING:
            raise Refusal(
                "The wallet of {member:name} has changed too much since this preview, so nothing was "
                "imported. Send the file again.",
                member=books.member(row.user).name or str(row.user),
            )
        imports.set_balance(tx, staged.id, row.user, row.balance + change)
