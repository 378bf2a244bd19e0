"""The export: every balance of the season, in files that Discord takes and that import again."""

from typing import NamedTuple

from bot.bank.books import Books
from bot.features.imports.export_code import new_export_id
from bot.features.imports.write import write_balances
from bot.store.queries import ledger
from bot.text.refusal import Refusal

MAX_MEMBERS = 1_000_000


class Export(NamedTuple):
    size: int
    files: dict[str, bytes]  # by name


def export_balances(books: Books, upload_limit: int) -> Export:
    books.require_no_import()
    size = ledger.count_balances(books.tx, books.server, books.season)
    if size > MAX_MEMBERS:
        raise Refusal(
            "This server has {size} balances, and an export holds up to {limit}. "
            "Ask the bot's host for them.",
            size=size,
            limit=MAX_MEMBERS,
        )
    rows = ledger.all_balances(books.tx, books.server, books.season)
    return Export(size, write_balances(rows, new_export_id(books.server, books.season), upload_limit))
