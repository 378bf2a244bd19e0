"""Collect the source's sentences, and bring each catalogue into line with them: `make messages`."""

import ast
import io
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOGUE = ROOT / "bot" / "text" / "locales" / "messages.pot"
HEADER = b"""# Every sentence that Discord shows. `make messages` writes this file.
# bot/text/localizer.py explains the placeholders.
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

"""
# For a sentence that is given straight to one of these. Discord's limits are checked where it is shown.
_NOTES = {
    "button": "A button: keep it short.",
    "command": "Describes a command, in 100 characters at most.",
    "describe": "Describes an option, in 100 characters at most.",
    "Form": "In a form: 45 characters at most for its title and label, and 100 for its help.",
}
REFUSALS = ("Refusal", "StaleClick", "TooFewChips", "Unreadable")  # Each can take a sentence, as `msg` does.


def sentences_in(source):
    """(context, sentence, note). Babel's own extractor misses one that is inside another's arguments."""
    notes = {}
    for call in ast.walk(ast.parse(source)):
        match call:
            case ast.Call(ast.Name("msg"), [sentence]):
                yield None, ast.literal_eval(sentence), notes.get(call)
            case ast.Call(ast.Name(name), [ast.Constant() | ast.JoinedStr() as sentence]) if name in REFUSALS:
                yield None, ast.literal_eval(sentence), None
            case ast.Call(ast.Name("msg_in"), [context, sentence]):
                yield ast.literal_eval(context), ast.literal_eval(sentence), notes.get(call)
            case ast.Call(ast.Name("plural"), [one, other, *_]):
                yield None, (ast.literal_eval(one), ast.literal_eval(other)), notes.get(call)
            case ast.Call(ast.Name(name), arguments, keywords) if name in _NOTES:
                notes |= dict.fromkeys([*arguments, *(each.value for each in keywords)], _NOTES[name])


def sources():
    return [path for package in ("bot", "cogs") for path in sorted((ROOT / package).rglob("*.py"))]


def collect():
    """With no dates or line numbers, so that it changes only when a sentence does."""
    catalogue = Catalog()
    for path in sources():
        locations = [(path.relative_to(ROOT).as_posix(), None)]
        for context, sentence, note in sentences_in(path.read_text("utf-8")):
            catalogue.add(
                sentence, locations=locations, context=context, auto_comments=[note] if note else []
            )
    return HEADER + written(catalogue, omit_header=True)


def read(path):
    with path.open("rb") as file:
        return read_po(file)


def written(catalogue, **options):
    for entry in catalogue:
        entry.flags &= {"fuzzy"}  # Babel takes some sentences for format strings of other kinds.
    file = io.BytesIO()
    write_po(file, catalogue, width=110, sort_output=True, ignore_obsolete=True, **options)
    return file.getvalue().rstrip() + b"\n"


def translations():
    return sorted(CATALOGUE.parent.glob("*.po"))


def bring_into_line(path):
    """A sentence that is new or changed gets an empty translation, and one that has gone is dropped."""
    catalogue = read(path)
    catalogue.update(read(CATALOGUE), no_fuzzy_matching=True, update_creation_date=False)
    path.write_bytes(written(catalogue))


if __name__ == "__main__":
    CATALOGUE.write_bytes(collect())
    for translation in translations():
        bring_into_line(translation)
