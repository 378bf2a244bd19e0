"""What an import would change, compared with the books as they are now."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.bank.books import Books
from bot.features.imports.plan import ImportPlan, is_cut_short
from bot.features.imports.read import Reading
from bot.features.imports.write import bare, write_table
from bot.store.queries.imports import Method

SHOWN = 5  # rows of each list, in the preview
_HEADER = ("user_id", "name", "old", "new", "change", "staked", "out_of_range")


class BalanceChange(NamedTuple):
    """Old and new both count what the member has on a table, which an import leaves there."""

    user: int
    name: str
    old: int | None  # None if they have no wallet this season
    new: int
    staked: int
    out_of_range: str  # the file's amount, if it was clamped to 0 or the ceiling
    is_edit: bool  # It moves the present balance, and does not replace it.

    @property
    def change(self) -> int:
        return self.new - (self.old or 0)


class Comparison(NamedTuple):
    size: int
    total: int  # of the file's balances
    replaced: int  # members who have a wallet already
    replaced_total: int
    staked: int  # by the file's members
    changed: int
    overwritten: int  # changed members whose wallet is replaced
    cut_short: int  # edits that are more than the wallet can give or hold
    imported_before: int
    deleted: int
    export_season: int | None  # if the file is this server's export from an earlier season
    richest: int  # the largest balance that the import raises
    max_bet: int
    largest: list[BalanceChange]
    out_of_range: list[BalanceChange]  # the first few
    files: dict[str, bytes]  # the whole list, by file name


def compare(books: Books, reading: Reading, plan: ImportPlan, upload_limit: int) -> Comparison:
    listed: list[BalanceChange] = []
    replaced = replaced_total = staked = 0
    for each in _differences(books, reading, plan):
        if each.old is not None:
            replaced += 1
            replaced_total += each.old
            staked += each.staked
        if each.old != each.new or each.out_of_range:
            listed.append(each)
    listed.sort(key=lambda each: -abs(each.change))

    changed = [each for each in listed if each.old != each.new]
    return Comparison(
        size=len(plan.rows),
        total=sum(row.balance for row in plan.rows),
        replaced=replaced,
        replaced_total=replaced_total,
        staked=staked,
        changed=len(changed),
        overwritten=sum(each.old is not None and not each.is_edit for each in changed),
        cut_short=sum(map(is_cut_short, plan.rows)),
        imported_before=plan.imported_before,
        deleted=plan.deleted,
        export_season=min(
            (code.season for code in reading.codes.values() if code.season < books.season), default=None
        ),
        richest=max((each.new for each in changed if each.change > 0), default=0),
        max_bet=books.terms.table.max_bet,
        largest=changed[:SHOWN],
        out_of_range=[each for each in listed if each.out_of_range][:SHOWN],
        files=write_table("changes", _HEADER, map(_cells, listed), upload_limit) if listed else {},
    )


def _differences(books: Books, reading: Reading, plan: ImportPlan) -> Iterator[BalanceChange]:
    written = {each.user: each.written for each in reading.out_of_range}
    for row in plan.rows:
        user, is_edit = row.user, row.wallet is not None
        wallet = row.wallet if is_edit else books.wallet(user)
        if wallet is None:
            yield BalanceChange(user, row.name, None, row.balance, 0, written.get(user, ""), is_edit)
            continue
        staked, name = books.staked(user), books.member(user).name or row.name
        new = max(row.balance, staked) if reading.report.method == Method.TOTALS else row.balance + staked
        yield BalanceChange(user, name, wallet + staked, new, staked, written.get(user, ""), is_edit)


def _cells(each: BalanceChange) -> tuple[int, str, *tuple[str, ...]]:
    old = "" if each.old is None else bare(each.old)
    # The apostrophe keeps a spreadsheet from taking -Infinity for a formula.
    written = f"'{each.out_of_range}" if each.out_of_range else ""
    return each.user, each.name, old, bare(each.new), bare(each.change), bare(each.staked), written
