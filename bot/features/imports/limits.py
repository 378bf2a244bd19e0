"""How much a file may hold. Each limit is checked before the memory that it guards is taken."""

from bot.text.messages import msg
from bot.text.refusal import Refusal

MAX_BYTES = 20 * 1024 * 1024
MAX_ROWS = 500_000
MAX_COLUMNS = 1_024  # LibreOffice long had this many, and can pad every row to it.
MAX_ROW_LENGTH = 250_000
MAX_LINES = 2_000_000  # Excel can pad a sheet to 1,048,576 rows.
MAX_JSON_VALUES = 2_000_000
MAX_JSON_DEPTH = 20

USUAL_UPLOAD_BYTES = 10 * 1024 * 1024  # Discord tells each interaction its own limit, which is seldom more.


class TooWide(Refusal):
    # Unpickling it from the worker's process passes its message as an argument.
    def __init__(self, *_: object) -> None:
        too_wide = msg(
            "That file is too wide. The limit is {columns} columns and {length} characters in a row.",
            columns=MAX_COLUMNS,
            length=MAX_ROW_LENGTH,
        )
        super().__init__(too_wide)


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        limit = MAX_BYTES // 2**20
        raise Refusal("That file is too large. The limit is {limit} MB, so it was not read.", limit=limit)


def require_few_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal("That file has too many rows. The limit is {limit}.", limit=MAX_ROWS)
