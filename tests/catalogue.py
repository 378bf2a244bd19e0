"""Collect the source's sentences into the catalogue: `make messages`."""

import ast
import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "bot" / "locales" / "messages.pot"
HEADER = b"""# Every sentence that Discord shows. `make messages` writes this file.
# bot/voice.py explains the placeholders.
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

"""


def sentences_in(source):
    """(context, sentence). Babel's own extractor misses one that is inside another's arguments."""
    for call in ast.walk(ast.parse(source)):
        match call:
            case ast.Call(ast.Name("msg"), [sentence]):
                yield None, ast.literal_eval(sentence)
            case ast.Call(ast.Name("msg_in"), [context, sentence]):
                yield ast.literal_eval(context), ast.literal_eval(sentence)
            case ast.Call(ast.Name("plural"), [one, other, *_]):
                yield None, (ast.literal_eval(one), ast.literal_eval(other))


def collect():
    """With no dates or line numbers, so that it changes only when a sentence does."""
    catalogue = Catalog()
    for package in ("bot", "cogs"):
        for path in sorted((ROOT / package).rglob("*.py")):
            locations = [(path.relative_to(ROOT).as_posix(), None)]
            for context, sentence in sentences_in(path.read_text("utf-8")):
                catalogue.add(sentence, locations=locations, context=context).flags.clear()
    written = io.BytesIO()
    write_po(written, catalogue, width=110, omit_header=True, sort_output=True)
    return HEADER + written.getvalue().rstrip() + b"\n"


if __name__ == "__main__":
    CATALOGUE.write_bytes(collect())
