"""Writing balances, with no name that a spreadsheet would run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

from bot.balances.ids import rounded
from bot.chips import chips

# A spreadsheet that splits at semicolons or tabs starts a new cell in the middle of a name, so an
# apostrophe goes there too. Looking past apostrophes makes the escape reversible.
_CELL_START = r"(^|[;\t\r\n])"
_FORMULA = r"""(?=(?:[^\S\t\r\n]|["'])*[-=+@\t\r\n＝＋－＠])"""
_ESCAPE = re.compile(_CELL_START + _FORMULA)
_UNESCAPE = re.compile(f"{_CELL_START}'{_FORMULA}")


def write_balances(rows: Iterable[tuple[int, str, int, int]]) -> bytes:
    """Write (user, name, balance, staked) rows. The byte-order mark tells Excel that this is UTF-8."""
    rows = list(rows)
    # In a tiny server, true ids can happen to look rounded. Marked as text, they still import.
    unlucky = set(rounded([row[0] for row in rows]))
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(("user_id", "name", "balance", "staked"))
    for user, name, balance, staked in rows:
        amounts = [chips(amount).replace(",", "") for amount in (balance, staked)]
        writer.writerow((f"'{user}" if user in unlucky else user, _ESCAPE.sub(r"\1'", name), *amounts))
    return file.getvalue().encode("utf-8-sig", errors="replace")


def unescape(name: str) -> str:
    return _UNESCAPE.sub(r"\1", name) if "'" in name else name
