"""A member's data as JSON files, written a record at a time so that memory stays flat.

What fits Discord's limit is one plain file. More is compressed, and split if it must be. Each part is a
whole JSON document, whose lists carry on from the part before.
"""

import gzip
import json
import shutil
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from bot.chips import CHIP
from bot.store.backend import Backend
from bot.store.errors import as_storage_error
from bot.store.queries import history, personal
from bot.store.tx import Tx
from bot.text.refusal import Refusal

MOST_ENTRIES = 4_000_000  # ledger entries of one member; a million rounds make fewer
LARGEST_FILE_BYTES = 10 * 1024 * 1024  # Some servers allow more, but a file passes through memory.

_ABOUT = f"Amounts are in hundredths: {CHIP} is one chip. Times are Unix seconds."
_OPENING = b'{\n"about": %s' % json.dumps(_ABOUT).encode()
# These lists are written even when empty, as in the first release. Other empty lists are left out.
_ALWAYS = ("member", "wallets", "stakes", "totals", "weak_spots", "admin_changes", "ledger", "rounds")
_CLOSING_ROOM_BYTES = 256  # for the last brackets, and what gzip adds
_GZIP = 16 + zlib.MAX_WBITS

_encode = msgspec.json.Encoder().encode


def write_for_upload(
    backend: Backend, server: int, user: int, folder: Path, largest_bytes: int
) -> list[Path]:
    """Write the files to send, and return them in order. It takes seconds, so run it in a worker."""
    parts = _Parts(folder, min(largest_bytes, LARGEST_FILE_BYTES))
    with as_storage_error(), backend.snapshot() as tx:
        if personal.has_more_entries_than(tx, server, user, MOST_ENTRIES):
            raise Refusal(
                "Your history has more than {most} ledger entries, which is too long to send through "
                "Discord. Ask the bot's host for it.",
                most=MOST_ENTRIES,
            )
        for piece, section in _pieces(tx, server, user):
            parts.write(piece, section)
    return parts.finish()


def document(tx: Tx, server: int, user: int) -> Iterator[bytes]:
    """Yield the member's data as one JSON document, piece by piece."""
    return (piece for piece, _ in _pieces(tx, server, user))


def _pieces(tx: Tx, server: int, user: int) -> Iterator[tuple[bytes, str]]:
    """Yield one record a line. A piece that adds a record to a list comes with that list's name."""
    yield _OPENING, ""
    for holds, records in personal.everything(tx, server, user):
        has_rounds = holds.table in ("plays", "tournament_hands")
        lines = map(_encode, map(_with_cards, records) if has_rounds else map(_name_bankroll, records))
        first = next(lines, b"")
        if first or holds.section in _ALWAYS:
            yield _list_opening(holds.section), ""
            for piece in chain([first], (b",\n" + line for line in lines)):
                yield piece, holds.section
            yield b"\n]", ""
    yield b"\n}\n", ""


def _list_opening(section: str) -> bytes:
    return b',\n"%s": [\n' % section.encode()


def _name_bankroll(record: dict[str, Any]) -> dict[str, Any]:
    """A tournament's bankroll is stored as a negative season, so give its number instead."""
    if record.get("season", 0) < 0:
        record["tournament"] = -record.pop("season")
    return record


def _with_cards(played: dict[str, Any]) -> dict[str, Any]:
    """Replace the round's record, which has other players' hands too, with the member's own cards."""
    round_, box = history.decode_round(played.pop("record")), played["seat"] - 1
    played["dealer"] = round_.dealer
    played["hands"] = [{"cards": hand.cards, "bet": hand.bet} for hand in round_.boxes[box].hands]
    played["insurance"] = round_.boxes[box].insurance
    if stakes := round_.boxes[box].side_stakes.placed:
        played["side_bets"] = stakes
    played["moves"] = [decision.move for decision in round_.decisions if decision.box == box]
    return played


class _Parts:
    """Gzip files of a limited size. A new one begins only before a record."""

    def __init__(self, folder: Path, largest_bytes: int) -> None:
        self._folder = folder
        self._largest_bytes = largest_bytes
        self._paths: list[Path] = []
        self._plain_bytes = 0
        self._begin_part()

    def write(self, piece: bytes, section: str) -> None:
        if section and not self._has_room(len(piece)):
            self._add(b"\n]\n}\n")
            self._end_part()
            self._begin_part()
            piece = _OPENING + _list_opening(section) + piece.removeprefix(b",\n")
        self._add(piece)

    def finish(self) -> list[Path]:
        self._end_part()
        if len(self._paths) > 1:
            return self._paths
        if self._plain_bytes > self._largest_bytes:
            return [self._paths[0].rename(self._folder / "my-data.json.gz")]
        with gzip.open(self._paths[0]) as packed, (plain := self._folder / "my-data.json").open("wb") as file:
            shutil.copyfileobj(packed, file)
        return [plain]

    def _has_room(self, length: int) -> bool:
        """Counts uncompressed bytes at full length, and compresses them only if they would not fit."""
        room = self._largest_bytes - _CLOSING_ROOM_BYTES - length
        if self._packed_bytes + len(self._waiting) > room:
            self._pack(zlib.Z_SYNC_FLUSH)
        return self._packed_bytes <= room

    def _add(self, piece: bytes) -> None:
        self._waiting += piece
        self._plain_bytes += len(piece)
        if len(self._waiting) > 1 << 18:
            self._pack(zlib.Z_SYNC_FLUSH)

    def _pack(self, flush: int) -> None:
        with self._paths[-1].open("ab") as file:
            self._packed_bytes += file.write(self._packer.compress(self._waiting) + self._packer.flush(flush))
        self._waiting.clear()

    def _begin_part(self) -> None:
        self._paths.append(self._folder / f"my-data-{len(self._paths) + 1}.json.gz")
        self._packer = zlib.compressobj(wbits=_GZIP)
        self._waiting = bytearray()
        self._packed_bytes = 0

    def _end_part(self) -> None:
        self._pack(zlib.Z_FINISH)
