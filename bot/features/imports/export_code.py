"""The code in each row of an export, from which an import tells whether the row was edited, and by how much.

It is in the row because a spreadsheet keeps a row's cells together, however it is sorted or rearranged.
"""

import re
import secrets
import zlib
from typing import NamedTuple

from bot.features.imports.problems import Unreadable

CODE_COLUMN = "export_code"

# The leading letter keeps a spreadsheet from reading the code as a number or a date.
_CODE = re.compile(
    r"(?P<body>x[0-9a-f]{8}-(?P<season>[0-9]{1,9})-[0-9a-f]{8}-(?P<wallet>[0-9]{1,15})"
    r"-(?P<staked>[0-9]{1,15}))-(?P<check>[0-9a-f]{8})"
)


class ExportCode(NamedTuple):
    text: str
    season: int
    wallet: int
    staked: int


def new_export_id(server: int, season: int) -> str:
    return f"x{_checksum(str(server))}-{season}-{secrets.token_hex(4)}"


def write_code(export_id: str, user: int, wallet: int, staked: int) -> str:
    body = f"{export_id}-{wallet}-{staked}"
    return f"{body}-{_checksum(f'{user}-{body}')}"


def is_code(cell: str) -> bool:
    return bool(_CODE.fullmatch(_cleaned(cell)))


def is_from(server: int, cell: str) -> bool:
    return _cleaned(cell).startswith(f"x{_checksum(str(server))}-")


def read_code(cell: str, user: int, row: int) -> ExportCode:
    code = _CODE.fullmatch(_cleaned(cell))
    if not code or code["check"] != _checksum(f"{user}-{code['body']}"):
        raise Unreadable(
            "Row {row}: its `export_code` was changed, or is another member's. "
            "Sort all columns together, and leave that cell empty in a row that you add.",
            row=row,
        )
    return ExportCode(code[0], int(code["season"]), int(code["wallet"]), int(code["staked"]))


def _cleaned(cell: str) -> str:
    return cell.strip().lstrip("'").lower()


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
