"""Writing balances, with no id that a spreadsheet would round and no name that it would run as a formula."""

import codecs
import csv
import gzip
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from bot.chips import CHIP, chips
from bot.features.imports import limits
from bot.features.imports.export_code import CODE_COLUMN, write_code

EXPORT_HEADER = ("user_id", "name", "balance", "staked", CODE_COLUMN)

_BATCH_ROWS = 1_000
_COMPRESSION = 4  # Higher levels take much longer, and ids hardly shrink.

# A spreadsheet that splits at semicolons or tabs starts a new cell in the middle of a name, so an
# apostrophe goes there too. Looking past apostrophes makes the escape reversible.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=(?:[^\S\t\r\n]|["'])*[-=+@\t\r\n＝＋－＠])"""
_ESCAPE = re.compile(_CELL_START + _FORMULA)
_UNESCAPE = re.compile(f"{_CELL_START}'{_FORMULA}")
# A spreadsheet would save the name 007 as 7, and 1/2 as a date.
_LIKE_A_NUMBER = re.compile(r"'*[$(.]?[0-9][-0-9 .,:/%)eE]*")


def write_balances(
    rows: Iterable[tuple[int, str, int, int]], export_id: str, upload_limit: int = limits.USUAL_UPLOAD_BYTES
) -> dict[str, bytes]:
    """Write (user, name, balance, staked) rows."""
    cells = (
        (user, name, bare(balance), bare(staked), write_code(export_id, user, balance, staked))
        for user, name, balance, staked in rows
    )
    return write_table("balances", EXPORT_HEADER, cells, upload_limit)


def write_table(
    stem: str, header: Sequence[str], rows: Iterable[tuple[int, str, *tuple[str, ...]]], upload_limit: int
) -> dict[str, bytes]:
    """Rows that begin with an id and a name, as files by name.

    That is one plain file if it fits. Otherwise it is as few compressed ones as Discord takes and an
    import reads.
    """
    cells = ((f"'{user}", _escape(name), *rest) for user, name, *rest in rows)
    parts = [_Part(header)]
    while batch := list(islice(cells, _BATCH_ROWS)):
        plain = _as_csv(batch)
        packed = gzip.compress(plain, _COMPRESSION)
        if not parts[-1].has_room(len(batch), plain, packed, upload_limit):
            parts.append(_Part(header))
        parts[-1].add(len(batch), plain, packed)

    if len(parts) > 1:
        return {f"{stem}-{number}.csv.gz": bytes(part.packed) for number, part in enumerate(parts, 1)}
    if parts[0].plain_bytes > upload_limit:
        return {f"{stem}.csv.gz": bytes(parts[0].packed)}
    return {f"{stem}.csv": gzip.decompress(parts[0].packed)}


class _Part:
    """A file that grows by batches of rows. Gzips that are put end to end make one gzip."""

    def __init__(self, header: Sequence[str]) -> None:
        top = codecs.BOM_UTF8 + _as_csv([header])  # The BOM tells Excel that this is UTF-8.
        self.packed = bytearray(gzip.compress(top))
        self.plain_bytes = len(top)
        self._rows = 0

    def has_room(self, rows: int, plain: bytes, packed: bytes, upload_limit: int) -> bool:
        return not self._rows or (
            self._rows + rows <= limits.MAX_ROWS
            and self.plain_bytes + len(plain) <= limits.MAX_BYTES
            and len(self.packed) + len(packed) <= upload_limit
        )

    def add(self, rows: int, plain: bytes, packed: bytes) -> None:
        self._rows += rows
        self.plain_bytes += len(plain)
        self.packed += packed


def _as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO(newline="")
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        # Calc can split at semicolons and tabs too, which would put half of a bare name under `balance`.
        (quoting if ";" in row[1] or "\t" in row[1] else plain).writerow(row)
    return text.getvalue().encode(errors="replace")


def bare(amount: int) -> str:
    return chips(amount).replace(",", "") if amount % CHIP else str(amount // CHIP)


def _escape(name: str) -> str:
    return f"'{name}" if _LIKE_A_NUMBER.fullmatch(name) else _ESCAPE.sub(r"\1'", name)


def unescape(name: str) -> str:
    if "'" not in name:
        return name
    return name[1:] if _LIKE_A_NUMBER.fullmatch(name) else _UNESCAPE.sub(r"\1", name)
