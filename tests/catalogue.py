"""Collect the source's sentences into the catalogue: `make messages`."""

import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "bot" / "locales" / "messages.pot"
KEYWORDS = {"msg": None, "plural": (1, 2), "msg_in": ((1, "c"), 2)}
HEADER = b"""# Every sentence that Discord shows. `make messages` writes this file.
# bot/voice.py explains the placeholders.
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

"""


def collect():
    """With no dates or line numbers, so that it changes only when a sentence does."""
    catalogue = Catalog()
    for package in ("bot", "cogs"):
        for path, _, sentence, _, context in extract_from_dir(ROOT / package, keywords=KEYWORDS):
            catalogue.add(sentence, locations=[(f"{package}/{path}", None)], context=context).flags.clear()
    written = io.BytesIO()
    write_po(written, catalogue, width=110, omit_header=True, sort_output=True)
    return HEADER + written.getvalue().rstrip() + b"\n"


if __name__ == "__main__":
    CATALOGUE.write_bytes(collect())
