"""Reading balances. A file is read whole or refused whole, and each decision on the way is reported."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import NamedTuple

from bot.chips import CEILING, CHIP
from bot.features.imports import export_code, ids, key_value, names
from bot.features.imports.choices import EVERY_SERVER, NO_SERVER, Choices
from bot.features.imports.columns import MOST_PARTS, Cells, FileTable, late_server_column
from bot.features.imports.export_code import ExportCode
from bot.features.imports.from_csv import CsvTable
from bot.features.imports.from_json import JsonTable
from bot.features.imports.json_text import is_json, parse_json
from bot.features.imports.limits import require_few_rows
from bot.features.imports.numbers import Convention, find_convention, is_blank, read_amount
from bot.features.imports.problems import Problems, Unreadable, quoted, refusal
from bot.features.imports.report import FileReport, OutOfRange, Remarks, report
from bot.features.imports.unpack import unpack
from bot.features.imports.write import unescape
from bot.text.messages import msg

_LONGEST_SERVER = 40


class Row(NamedTuple):
    user: int
    balance: int
    name: str


class Reading(NamedTuple):
    rows: list[Row]  # none while the report has a question
    out_of_range: list[OutOfRange]
    codes: dict[int, ExportCode]  # by member, for the rows that this server exported
    report: FileReport


def read_file(data: bytes, here: int = 0, choices: Choices | None = None) -> Reading:
    """Read the file for the server `here`, or raise a `Refusal` that names the first few problems."""
    choices = choices or Choices()
    text, is_unicode = unpack(data)
    table = _table(text, here)
    del text
    if table.columns.server is None:
        table.columns = table.columns._replace(server=late_server_column(table, _counted(table), here))

    servers = Counter(_server_of(table, cells) for _, cells in _counted(table))
    server = _chosen_server(choices.server, servers, here)
    code, staked = table.columns.code, table.columns.staked
    is_own_export = code is not None and any(
        export_code.is_from(here, cells[code]) for _, cells in table.rows()
    )
    amounts = choices.columns or table.columns.balance
    if staked is not None and not choices.columns and (choices.set_everybody or not is_own_export):
        amounts = (*amounts, staked)  # Otherwise a bet that was on a table during the export would be lost.
    if not table.columns.numeric:
        raise refusal(msg("That file has members' ids, but no column of balances. Name one `balance`."))
    if not set(amounts) <= set(table.columns.numeric) or len(amounts) > MOST_PARTS:
        raise refusal(msg("Choose up to {limit} columns that hold amounts.", limit=MOST_PARTS))

    reader = _RowReader(table, server, amounts, choices.scale, here if is_own_export else None)
    rows = _without_garbled_names(reader.read(), reader.remarks, is_unicode) if server and amounts else []
    used = choices._replace(columns=amounts, server=server)
    told = report(table, here, servers, used, reader.remarks, is_own_export)
    return Reading(rows, reader.remarks.out_of_range, reader.codes, told)


def _table(text: str, here: int) -> FileTable:
    table = JsonTable(parse_json(text, str(here)), here) if is_json(text) else CsvTable(text, here)
    stored = key_value.from_table(table, str(here))
    if stored is None:
        return table
    regrouped = JsonTable([stored], here, table.delimiter)
    regrouped.notes += table.notes
    regrouped.warnings += table.warnings
    regrouped.footnote = msg("All the keys of one member count as one row.")
    return regrouped


def _counted(table: FileTable) -> Iterator[tuple[int, Cells]]:
    for count, (row, cells) in enumerate(table.rows(), 1):
        require_few_rows(count)
        yield row, cells


def _server_of(table: FileTable, cells: Cells) -> str:
    if table.columns.server is None or is_blank(cell := cells[table.columns.server]):
        return NO_SERVER
    return ids.unmarked(cell)[0][:_LONGEST_SERVER] or NO_SERVER


def _chosen_server(asked: str | None, servers: Counter[str], here: int) -> str | None:
    if asked is None:
        if len(servers) == 1:
            return next(iter(servers))
        return str(here) if str(here) in servers else None
    if asked not in servers and asked != EVERY_SERVER:
        raise refusal(msg("That file has no rows for the server {server}.", server=quoted(asked)))
    return asked


class _RowReader:
    """Turns one server's rows into balances."""

    def __init__(
        self,
        table: FileTable,
        server: str | None,
        amounts: tuple[int, ...],
        scale: Fraction,
        exporter: int | None,
    ) -> None:
        """`exporter` is the server whose export codes are to be read."""
        self.remarks = Remarks()
        self.codes: dict[int, ExportCode] = {}
        self._exporter = exporter
        self._table = table
        self._server = server
        self._amounts = amounts
        self._parts = table.columns.parts if amounts == table.columns.balance else ()
        self._scale = scale
        self._problems = Problems()

    def read(self) -> list[Row]:
        table, columns = self._table, self._table.columns
        written = ((row, cells[column]) for row, cells in self._rows() for column in self._amounts)
        convention = find_convention(written, table.delimiter)

        rows: list[Row] = []
        rows_by_user: dict[int, int] = {}
        bare_ids: list[int] = []
        numeric_ids: list[int] = []  # those that a spreadsheet may have held as numbers
        for row, cells in self._rows():
            if table.is_sparse and all(is_blank(cells[column]) for column in self._amounts):
                self.remarks.without_balance += 1
                continue
            try:
                table.check(row, cells, self._amounts)
                user, marked_as_text = ids.read_id(cells[columns.user], row)
                if (first := rows_by_user.setdefault(user, row)) != row:
                    raise _repeated(user, row, first)
                if not marked_as_text:
                    bare_ids.append(user)
                    if not table.is_text(cells[columns.user]):
                        numeric_ids.append(user)
                self._read_code(user, row, cells)
                balance = self._balance(user, row, cells, convention)
            except Unreadable as problem:
                self._problems.add(row, problem.message)
                continue
            rows.append(Row(user, balance, "" if columns.name is None else _name(cells[columns.name])))

        self._check_for_rounding(bare_ids, numeric_ids, rows_by_user)
        if self._problems.count:
            raise self._problems.refusal(table.footnote)
        if not rows:
            raise refusal(msg("That file has members' ids, but no column of balances. Name one `balance`."))
        self.remarks.short_ids = [row.user for row in rows if ids.looks_too_short(row.user)][:3]
        self.remarks.rounded_ids = [user for user in numeric_ids if ids.looks_rounded(user)][:3]
        return rows

    def _rows(self) -> Iterator[tuple[int, Cells]]:
        table, server = self._table, self._server
        if server == EVERY_SERVER or table.columns.server is None:
            return table.rows()
        return ((row, cells) for row, cells in table.rows() if _server_of(table, cells) == server)

    def _read_code(self, user: int, row: int, cells: Cells) -> None:
        column = self._table.columns.code
        if self._exporter is None or column is None or is_blank(cells[column]):
            return
        code = export_code.read_code(cells[column], user, row)
        if export_code.is_from(self._exporter, code.text):
            self.codes[user] = code

    def _balance(self, user: int, row: int, cells: Cells, convention: Convention) -> int:
        written = [cells[column] for column in self._amounts if not is_blank(cells[column])]
        if all(is_blank(cells[at]) for at in self._amounts if at != self._table.columns.staked):
            raise Unreadable("Row {row}: the balance is missing. Write 0 for none.", row=row)
        if len(written) < len(self._amounts):
            self.remarks.empty_parts += 1
        chips = _sum(written, row, convention)
        if self._parts:
            with suppress(Unreadable):  # The parts are not imported, so they need not be readable.
                parts = [cells[column] for column in self._parts if not is_blank(cells[column])]
                if abs(chips) <= CEILING and abs(_sum(parts, row, convention) - chips) * CHIP >= 1:
                    self.remarks.unequal_totals += 1

        exact = chips * CHIP * self._scale.numerator / self._scale.denominator
        if not 0 <= exact <= CEILING:
            balance = 0 if exact < 0 else CEILING
            self.remarks.out_of_range.append(OutOfRange(user, _short(exact / CHIP), balance))
            return balance
        balance = int(exact.to_integral_value(ROUND_HALF_UP))
        if balance != exact:
            self.remarks.rounded_amounts += 1
        return balance

    def _check_for_rounding(
        self, bare_ids: list[int], numeric_ids: list[int], rows_by_user: dict[int, int]
    ) -> None:
        if zeroed := ids.rounded(numeric_ids):
            row = rows_by_user[zeroed[0]]
            problem = msg(
                "Row {row}: a spreadsheet rounded the id {user:raw}. Format the id column as text and "
                "paste the ids again. If this id is right, put ' before it.",
                row=row,
                user=zeroed[0],
            )
            self._problems.add(row, problem)
            for user in zeroed[1:]:
                row = rows_by_user[user]
                self._problems.add(
                    row, msg("Row {row}: the id {user:raw} is rounded too.", row=row, user=user)
                )
        elif ids.were_floats(bare_ids):
            row = rows_by_user[bare_ids[0]]
            problem = msg(
                "Row {row}: the id {user:raw} and all the others were rounded by a program that kept them "
                "as numbers. Export them as text. If this id is right, put ' before it.",
                row=row,
                user=bare_ids[0],
            )
            self._problems.add(row, problem)


def _name(cell: str) -> str:
    escaped = cell.strip(" ")[: 2 * names.LONGEST_NAME + 1]  # At worst, an apostrophe around each letter.
    return unescape(escaped)[: names.LONGEST_NAME]


def _repeated(user: int, row: int, first: int) -> Unreadable:
    return Unreadable(
        "Row {row}: the id {user:raw} is repeated from row {first}.", row=row, user=user, first=first
    )


def _sum(cells: list[str], row: int, convention: Convention) -> Decimal:
    try:
        return sum((read_amount(cell, row, convention) for cell in cells), Decimal(0))
    except ArithmeticError:
        raise Unreadable(
            "Row {row}: an infinite debt and an infinite balance have no sum.", row=row
        ) from None


def _short(chips: Decimal) -> str:
    return f"{chips.normalize():,f}" if abs(chips.adjusted()) < 15 else f"{chips:.3E}"


def _without_garbled_names(rows: list[Row], remarks: Remarks, is_unicode: bool) -> list[Row]:
    # Outside Unicode, one name that cannot be right puts every accent in the file in doubt.
    in_doubt = not is_unicode and not all(names.is_western(row.name) for row in rows)
    for index, row in enumerate(rows):
        if row.name and (names.is_garbled(row.name) or (in_doubt and not row.name.isascii())):
            rows[index] = row._replace(name="")
            remarks.garbled_names += 1
    return rows
