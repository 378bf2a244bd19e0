"""What an import would change: a file's rows beside the books as they are now."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.balances.read import Reading
from bot.balances.write import bare, write_table
from bot.bank.books import Books

SHOWN = 5  # rows of each list, in the preview
_HEADER = ("user_id", "name", "old", "new", "change", "staked", "out_of_range")


class Difference(NamedTuple):
    """Old and new both count what the member has on a table, which an import leaves there."""

    user: int
    name: str
    old: int | None  # None if they have no wallet this season
    new: int
    staked: int
    out_of_range: str  # the file's amount, if it is brought to 0 or the ceiling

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
    overwritten: int  # those of the changed who have a wallet already
    largest: list[Difference]
    out_of_range: list[Difference]  # the first few
    files: dict[str, bytes]  # the whole list, by file name


def compare(books: Books, reading: Reading, upload_limit: int) -> Comparison:
    listed: list[Difference] = []
    replaced = replaced_total = staked = 0
    for each in _differences(books, reading):
        if each.old is not None:
            replaced += 1
            replaced_total += each.old
            staked += each.staked
        if each.old != each.new or each.out_of_range:
            listed.append(each)
    listed.sort(key=lambda each: -abs(each.change))

    changed = [each for each in listed if each.old != each.new]
    return Comparison(
        size=len(reading.rows),
        total=sum(row.balance for row in reading.rows),
        replaced=replaced,
        replaced_total=replaced_total,
        staked=staked,
        changed=len(changed),
        overwritten=sum(each.old is not None for each in changed),
        largest=changed[:SHOWN],
        out_of_range=[each for each in listed if each.out_of_range][:SHOWN],
        files=write_table("changes", _HEADER, map(_cells, listed), upload_limit) if listed else {},
    )


def _differences(books: Books, reading: Reading) -> Iterator[Difference]:
    written = {each.user: each.written for each in reading.out_of_range}
    for user, balance, name in reading.rows:
        wallet = books.wallet(user)
        if wallet is None:
            yield Difference(user, name, None, balance, 0, written.get(user, ""))
            continue
        staked, known_as = books.staked(user), books.member(user).name
        yield Difference(
            user, known_as or name, wallet + staked, balance + staked, staked, written.get(user, "")
        )


def _cells(each: Difference) -> tuple[int, str, *tuple[str, ...]]:
    old = "" if each.old is None else bare(each.old)
    # The apostrophe keeps a spreadsheet from taking -Infinity for a formula.
    written = f"'{each.out_of_range}" if each.out_of_range else ""
    return each.user, each.name, old, bare(each.new), bare(each.change), bare(each.staked), written
