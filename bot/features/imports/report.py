"""What the admin is told about a file: what was used, what was left out, and what was changed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from bot.chips import CEILING
from bot.features.imports.choices import EVERY_SERVER, NO_SERVER, Choices
from bot.features.imports.columns import FileTable
from bot.features.imports.export_code import is_code
from bot.features.imports.ids import is_long_id
from bot.features.imports.numbers import is_blank
from bot.features.imports.problems import excerpt, first_few, quoted
from bot.store.queries.imports import Method
from bot.text.messages import Message, layout, msg, plural

MENU_LENGTH = 25  # as in Discord


class OutOfRange(NamedTuple):
    user: int
    written: str  # the amount that the file gives, once scaled
    balance: int  # 0 or the ceiling


@dataclass
class Remarks:
    """What came up while the rows were read. Each number is a count of rows."""

    out_of_range: list[OutOfRange] = field(default_factory=list)
    short_ids: list[int] = field(default_factory=list)  # the first few that look like row numbers
    rounded_ids: list[int] = field(default_factory=list)  # the first few that may be rounded
    empty_parts: int = 0
    without_balance: int = 0
    unequal_totals: int = 0
    rounded_amounts: int = 0
    garbled_names: int = 0


class FileReport(NamedTuple):
    used: Choices
    question: Message | None  # what the admin must choose before anything can be imported
    notes: list[Message]
    warnings: list[Message]
    columns: dict[int, Message]  # the columns that can be chosen, with their labels for a menu
    servers: dict[str, Message]  # the servers that can be chosen, largest first
    has_more_servers: bool  # more than a menu holds
    is_own_export: bool
    lacks_codes: bool  # It is an export, and nothing tells whose, or which rows were edited.
    method: Method


def report(
    table: FileTable, here: int, servers: Counter[str], used: Choices, remarks: Remarks, is_own_export: bool
) -> FileReport:
    question = None
    if used.server is None:
        question = msg("This file has rows of several servers, and none of this one. Choose whose to import.")
    elif not used.columns:
        question = msg("Choose the column that holds the balance, or several to add up.")
    code = table.columns.code
    lacks_codes = table.columns.is_export and (
        code is None or not any(is_code(cells[code]) for _, cells in table.rows())
    )
    notes = [*_about_columns(table, used), *_about_servers(str(here), servers, used.server), *table.notes]
    return FileReport(
        used,
        question,
        notes=[*notes, *_about_amounts(used, remarks)],
        warnings=list(_warnings(table, remarks)),
        columns=_column_menu(table, used),
        servers=_server_menu(str(here), servers, used.server),
        has_more_servers=len(servers) >= MENU_LENGTH,
        is_own_export=is_own_export,
        lacks_codes=lacks_codes,
        method=Method.WALLETS if question else _method(table, used, is_own_export, lacks_codes),
    )


def _method(table: FileTable, used: Choices, is_own_export: bool, lacks_codes: bool) -> Method:
    if is_own_export and not used.set_everybody:
        return Method.EDITS
    return Method.TOTALS if lacks_codes or table.columns.staked in used.columns else Method.WALLETS


def _about_columns(table: FileTable, used: Choices) -> Iterator[Message]:
    columns = table.columns
    if not used.columns:
        return
    amounts, user = [columns.label(column) for column in used.columns], columns.label(columns.user)
    if len(amounts) == 1:
        yield msg("Ids are from {ids}, and balances from {column}.", ids=user, column=amounts[0])
    else:
        yield msg("Ids are from {ids}, and balances are the sum of {columns:and}.", ids=user, columns=amounts)

    taken = {columns.user, columns.name, columns.server, columns.code, *used.columns}
    left_out = [
        column
        for column, name in enumerate(columns.header)
        if column not in taken and (name.strip() or _example(table, column))
    ]
    left_out.sort(key=lambda column: column not in columns.numeric)
    if left_out:
        yield msg("Left out: {columns:and}.", columns=first_few(list(map(columns.label, left_out))))


def _about_servers(here: str, servers: Counter[str], chosen: str | None) -> Iterator[Message]:
    if chosen is None or list(servers) == [NO_SERVER]:
        return
    if chosen == EVERY_SERVER:
        yield msg("Every row is used, whatever server it names.")
        return
    if chosen == here:
        yield msg("This server's rows are used.")
    elif chosen == NO_SERVER:
        yield msg("The rows that name no server are used.")
    else:
        yield msg(
            "The rows of server {server} are used, which is not this server's id.", server=quoted(chosen)
        )
    if others := servers.total() - servers[chosen]:
        yield plural("{count} other row is left out.", "{count} other rows are left out.", others)


def _about_amounts(used: Choices, remarks: Remarks) -> Iterator[Message]:
    if used.scale.numerator == 1 and used.scale != 1:
        yield msg("Every amount is divided by {divisor}.", divisor=used.scale.denominator)
    elif used.scale != 1:
        written = f"{Decimal(used.scale.numerator) / used.scale.denominator:,.12g}"
        yield msg("Every amount is multiplied by {factor:raw}.", factor=written)
    if remarks.without_balance:
        yield msg("Members left out because they have no balance: {count}.", count=remarks.without_balance)
    if remarks.empty_parts:
        yield plural(
            "In {count} row, an empty cell counts as 0.",
            "In {count} rows, an empty cell counts as 0.",
            remarks.empty_parts,
        )
    if remarks.rounded_amounts:
        yield plural(
            "{count} balance is rounded to two decimals.",
            "{count} balances are rounded to two decimals.",
            remarks.rounded_amounts,
        )
    if remarks.garbled_names:
        yield plural(
            "{count} name may be garbled, so it is left out. Discord supplies it.",
            "{count} names may be garbled, so they are left out. Discord supplies them.",
            remarks.garbled_names,
        )


def _warnings(table: FileTable, remarks: Remarks) -> Iterator[Message]:
    columns = table.columns
    yield from table.warnings
    if remarks.unequal_totals:
        yield plural(
            "In {count} row, {total} is not the sum of {parts:and}.",
            "In {count} rows, {total} is not the sum of {parts:and}.",
            remarks.unequal_totals,
            total=columns.label(columns.balance[0]),
            parts=[columns.label(column) for column in columns.parts],
        )
    if remarks.short_ids:
        yield msg("Too short for Discord's ids: ids such as {ids:raw list}.", ids=_digits(remarks.short_ids))
    if remarks.rounded_ids:
        rounded = _digits(remarks.rounded_ids)
        yield msg("Perhaps rounded by a spreadsheet: ids such as {ids:raw list}.", ids=rounded)

    debts = sum(not each.balance for each in remarks.out_of_range)
    if debts:
        yield plural(
            "{count} balance is negative. If you confirm, it becomes 0.",
            "{count} balances are negative. If you confirm, they become 0.",
            debts,
        )
    if fortunes := len(remarks.out_of_range) - debts:
        yield plural(
            "{count} balance is over the largest balance. If you confirm, it becomes {ceiling:chips}.",
            "{count} balances are over the largest balance. If you confirm, they become {ceiling:chips}.",
            fortunes,
            ceiling=CEILING,
        )


def _digits(users: list[int]) -> list[str]:
    return [str(user) for user in users]


def _example(table: FileTable, column: int) -> str:
    return next((cells[column] for cells in table.sample if not is_blank(cells[column])), "")


def _column_menu(table: FileTable, used: Choices) -> dict[int, Message]:
    offered = sorted(table.columns.numeric, key=lambda column: column not in used.columns)[:MENU_LENGTH]
    menu = {}
    for column in sorted(offered):
        name = excerpt(table.columns.header[column]) or msg("Column {number}", number=column + 1)
        example = excerpt(_example(table, column))
        menu[column] = layout("{name} ({example})" if example else "{name}", name=name, example=example)
    return menu


def _server_menu(here: str, servers: Counter[str], chosen: str | None) -> dict[str, Message]:
    if len(servers) == 1:
        return {}
    largest = [server for server, _ in servers.most_common(MENU_LENGTH)]
    offered = dict.fromkeys(server for server in (here, chosen, *largest) if server and server in servers)
    menu = {}
    for server in list(offered)[: MENU_LENGTH - 1]:
        if server == here:
            name = msg("This server")
        elif server == NO_SERVER:
            name = msg("No server")
        else:
            name = layout("{server}", server=excerpt(server))
        menu[server] = plural("{server}: {count} row", "{server}: {count} rows", servers[server], server=name)
    # A column called `guild` that holds no ids may be a game's clans, all on one server.
    if not any(map(is_long_id, menu)):
        menu[EVERY_SERVER] = msg("Every row")
    return menu
