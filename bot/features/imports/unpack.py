"""From an upload's bytes to its text, or to a refusal that says what kind of file it is instead."""

import gzip
import io
import math
import re
import zlib

from bot.features.imports.limits import MAX_BYTES, require_small
from bot.text.messages import msg
from bot.text.refusal import Refusal

_GZIP = b"\x1f\x8b"
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Latin-1 has a letter for every byte, so a file with names in another code page still gives its balances.
_ENCODINGS = [*_UNICODE, "cp1252", "latin_1"]

# How other kinds of file begin. A modern workbook is a zip archive, so it is looked for first.
_OTHER_KINDS = {
    rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(\[Content_Types]|_rels/|docProps/|xl/|mimetype)": msg(
        "That is a workbook. In your spreadsheet program choose **Save As**, then **CSV UTF-8**, "
        "and send that file. Keep the id column as text."
    ),
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd|\x1f\x8b|.{257}ustar[\0 ]": msg(
        "That is an archive or a workbook. Send the CSV or JSON file that is in it, or save the sheet as CSV."
    ),
    rb"SQLite format 3\0": msg(
        "That is a SQLite database. Open it in DB Browser for SQLite, choose **File**, **Export**, "
        "**Table(s) as CSV**, and send the table that holds the balances."
    ),
    rb"PGDMP|[-\s]+(MySQL|MariaDB|PostgreSQL)[ \w]* dump|PRAGMA |BEGIN TRANSACTION;|CREATE TABLE ": msg(
        "That is a dump of a database. Export the table that holds the balances as CSV, and send that file."
    ),
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": msg(
        "That is a web page or an XML file. Send the balances as a CSV or JSON file."
    ),
    rb"%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP": msg(
        "That is a picture or a PDF. Send the balances as a CSV or JSON file."
    ),
}


def unpack(data: bytes) -> tuple[str, bool]:
    """Return the text, and whether its encoding was Unicode, whose letters are never in doubt."""
    import charset_normalizer  # Here, so that only the worker loads it.

    require_small(len(data))
    if data.startswith(_GZIP):
        data = _decompress(data)
    for beginning, advice in _OTHER_KINDS.items():
        if re.match(beginning, data, re.DOTALL):
            raise Refusal(advice)

    # Members' names are full of symbols that the library takes for signs of a wrong encoding. So turn its
    # threshold off, and have it judge only the start, where a header or an id stands.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        steps=1,
        chunk_size=16,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise not_text()
    return str(match), match.encoding in _UNICODE


def packed(data: bytes) -> bytes:
    """Compress the upload, in a form that `unpack` reads the same."""
    return data if data.startswith(_GZIP) else gzip.compress(data, compresslevel=1)


def not_text() -> Refusal:
    return Refusal(
        "That file is not text in UTF-8, UTF-16, Windows-1252 or Latin-1. "
        "Save it as **CSV UTF-8** and send that."
    )


def _decompress(data: bytes) -> bytes:
    """An export comes compressed if it is over Discord's limit."""
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Refusal("That compressed file is damaged or cut short.") from None
    if len(data) > MAX_BYTES:
        limit = MAX_BYTES // 2**20
        raise Refusal("That file is too large once unpacked. The limit is {limit} MB.", limit=limit)
    return data
