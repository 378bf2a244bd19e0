"""Finding the table in a CSV file: its delimiter, its header and its rows."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bot.features.imports.columns import SAMPLE_ROWS, Cells, find_columns, is_header
from bot.features.imports.ids import is_long_id
from bot.features.imports.limits import MAX_COLUMNS, MAX_LINES, MAX_ROW_LENGTH, TooWide
from bot.features.imports.numbers import is_amount
from bot.features.imports.problems import Unreadable, refusal
from bot.features.imports.unpack import not_text
from bot.text.messages import Message, msg
from bot.text.refusal import Refusal

_HEADER_WITHIN_ROWS = 200

_LINE = re.compile(rf"[^\r\n]{{1,{MAX_ROW_LENGTH + 1}}}(?:\r\n?|\n)?|\r\n?|\n")
# A spreadsheet obeys this line and does not count it as a row.
_DECLARED_DELIMITER = re.compile(r'(?i)"?sep=([,;\t|])"?[,;\t ]*(?:\r\n?|\n)')
# An id and an amount with anything between them. Such a line is a row, not a title, even if it is one cell.
_LIKE_A_ROW = re.compile(r"""\W*\d{15,}\W+\d[\d\W]*""")
_TEXT_AFTER_QUOTES = re.compile(r'(?m)(^|\t)"[^"\t\n]+" *[^"\s]')


class _Reader:
    """`csv.reader`, which gives up on a row that is too wide before it has built the row."""

    def __init__(self, text: str, start: int, delimiter: str, *, strict: bool, quoted: bool = True) -> None:
        self.position = start
        self.lines_in_row = 0
        self._row_start = start
        self._rows = csv.reader(
            self._lines(text),
            delimiter=delimiter,
            skipinitialspace=True,
            strict=strict,
            quotechar='"' if quoted else None,
        )

    def _lines(self, text: str) -> Iterator[str]:
        for line in _LINE.finditer(text, self.position):
            self.position = line.end()
            self.lines_in_row += 1
            if self.position - self._row_start > MAX_ROW_LENGTH:
                raise TooWide
            yield line[0]

    def __iter__(self) -> Iterator[list[str]]:
        for cells in self._rows:
            if len(cells) > MAX_COLUMNS:
                raise TooWide
            yield cells
            self._row_start, self.lines_in_row = self.position, 0


class CsvTable:
    is_sparse = False

    def __init__(self, text: str, here: int) -> None:
        if max(text.count("\n"), text.count("\r")) > MAX_LINES:
            raise Refusal("That file has too many lines. The limit is {limit}.", limit=MAX_LINES)
        declared = _DECLARED_DELIMITER.match(text)
        start, delimiters = (declared.end(), declared[1]) if declared else (0, ",;\t|")
        self.notes: list[Message] = []
        self.warnings: list[Message] = []
        self.footnote: Message | None = None
        self.delimiter, self._rows_above, self._header = _find_top(text, start, delimiters)
        self._text = text
        self._start = self._pass_titles(start)
        # Programs that write tabs often quote nothing, so that a name such as `"Big" Al` stands as it is.
        self._quoted = not (self.delimiter == "\t" and _TEXT_AFTER_QUOTES.search(text, self._start))

        sample = [cells for _, cells in islice(self._filled_rows(), SAMPLE_ROWS)]
        if not sample:
            raise Refusal("That file has a header but no balances under it.")
        header = self._header or [""] * max(2, *map(len, sample))
        self._width = len(header)
        # Without a header, a column that some rows stop short of may be the second half of an amount.
        shortest = min(map(len, sample))
        self._unheaded = {
            at for at, name in enumerate(header) if not name and (self._header or at >= shortest)
        }
        self.sample: Sequence[Cells] = [self._padded(cells) for cells in sample]
        self.columns = find_columns(header, self.sample, here, self._rows_above)
        self._unheaded -= {self.columns.name}

    def rows(self) -> Iterator[tuple[int, Cells]]:
        """Each row that has something in it, with the number that a spreadsheet gives it."""
        return ((row, self._padded(cells)) for row, cells in self._filled_rows())

    def check(self, row: int, cells: Cells, amounts: Sequence[int]) -> None:
        too_long = len(cells) > self._width
        for after in (column + 1 for column in amounts):
            suspect = after < len(cells) and (too_long or after in self._unheaded)
            if suspect and self.delimiter == "," and cells[after].strip()[:1].isdecimal():
                raise Unreadable(
                    "Row {row}: a comma splits a cell in two. "
                    "Put quotes around a name or amount that has one.",
                    row=row,
                )
        if too_long and any(cells[column].strip() for column in range(self._width, len(cells))):
            raise Unreadable(
                "Row {row}: it has {cells} cells, and the table has {columns} columns.",
                row=row,
                cells=len(cells),
                columns=self._width,
            )

    def is_text(self, cell: str) -> bool:
        return False

    def _padded(self, cells: list[str]) -> list[str]:
        return cells if len(cells) >= self._width else cells + [""] * (self._width - len(cells))

    def _pass_titles(self, start: int) -> int:
        """Skip the titles and the header, and return where in the text the rows begin."""
        reader = _Reader(self._text, start, self.delimiter, strict=False)
        for row, cells in enumerate(islice(reader, self._rows_above), 1):
            if not self._header and _LIKE_A_ROW.fullmatch(" ".join(cells)):
                raise refusal(
                    msg("Row {row}: its id and balance are not separated as in the other rows.", row=row)
                )
        return reader.position

    def _filled_rows(self) -> Iterator[tuple[int, list[str]]]:
        # Strict, because a stray quote would otherwise silently swallow the rows below it.
        reader = _Reader(self._text, self._start, self.delimiter, strict=True, quoted=self._quoted)
        row, width = self._rows_above, len(self._header)
        try:
            for row, cells in enumerate(reader, self._rows_above + 1):
                if reader.lines_in_row > 1 and self._swallows_a_row(cells, width or len(cells)):
                    raise refusal(
                        msg("Row {row}: a quotation mark is not closed until a later row.", row=row)
                    )
                if cells != self._header and "".join(cells).strip():
                    yield row, cells
        except csv.Error:
            raise refusal(
                msg(
                    "Row {row}: a quotation mark is not closed at the end of its cell, "
                    "or a cell is far too long.",
                    row=row + 1,
                )
            ) from None

    def _swallows_a_row(self, cells: list[str], width: int) -> bool:
        """Whether a later line of the row is as wide as a row, and has an id where this one has."""
        ids = [column for column, cell in enumerate(cells[:width]) if is_long_id(cell)]
        later = (line.split(self.delimiter) for line in self.delimiter.join(cells).splitlines()[1:])
        return any(
            len(line) >= width and any(is_long_id(line[column]) for column in ids or range(width))
            for line in later
        )


def _find_top(text: str, start: int, delimiters: str) -> tuple[str, int, list[str]]:
    """The delimiter, the number of titles and headers, and the header if there is one.

    The right delimiter is the one that makes a header appear or, failing that, a row with an id in it.
    """
    too_wide = None
    for find in (_known_header, _first_row):
        for delimiter in delimiters:
            top = islice(_Reader(text, start, delimiter, strict=False), _HEADER_WITHIN_ROWS)
            try:
                with suppress(csv.Error):  # The wrong delimiter can make nonsense of the quotes.
                    if found := find(top):
                        return delimiter, *found
            except TooWide as error:
                too_wide = error

    if too_wide:
        raise too_wide
    if not text.strip():
        raise Refusal("That file is empty.")
    if "\0" in text or not (text.isascii() or re.search(r"[\r\n]", text)):
        raise not_text()
    raise Refusal(
        "That file has no header row with an id column and a balance column. "
        "Name them `user_id` and `balance`, and save it as CSV."
    )


def _known_header(top: Iterator[list[str]]) -> tuple[int, list[str]] | None:
    for row, cells in enumerate(top, 1):
        filled = [cell for cell in cells if cell.strip()]
        if (filled and is_long_id(filled[0])) or _has_id_and_amount(filled[1:]):
            break  # The rows have begun, and taking a later header would drop them.
        if is_header(cells):
            return row, cells
    return None


def _first_row(top: Iterator[list[str]]) -> tuple[int, list[str]] | None:
    """Find the first row of a file that has no header, or one with unknown names."""
    header: list[str] = []
    for rows_above, cells in enumerate(top):
        filled = [cell.strip() for cell in cells if cell.strip()]
        if not filled or (len(filled) == 1 and not is_long_id(filled[0]) and not header):
            continue  # A title.
        if any(map(is_long_id, filled)) or (len(filled) == 2 and filled[0].isdecimal() and not header):
            return rows_above, header
        if header or any(map(is_amount, filled)):
            # If there are ids further down, this is a faulty first row, which the refusal should name.
            return (rows_above, header) if any(is_long_id(cell) for row in top for cell in row) else None
        header = cells
    return None


def _has_id_and_amount(cells: list[str]) -> bool:
    return any(map(is_long_id, cells)) and any(cell.isdecimal() and not is_long_id(cell) for cell in cells)
