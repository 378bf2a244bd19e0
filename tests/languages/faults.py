"""What can be wrong with a catalogue. `python -m tests.languages.faults bot/text/locales/de.po` lists it."""

import re
import sys
from pathlib import Path

from tests.catalogue import CATALOGUE, read

_PLACEHOLDER = re.compile(r"\{[^{}]*\}")
_CODE = re.compile(r"`([^`]*)`")
_LINE_MARK = re.compile(r"^(?:#+|-#|-) ", re.MULTILINE)
# A language may need the currency where English does not, or be better without it.
_OPTIONAL = {"{currency}", "{Currency}"}


def faults_in(translated, source):
    """Each as (the English sentence, what is wrong)."""
    for entry in translated:
        if entry.id and not source.get(_forms(entry.id)[0], entry.context):
            yield entry.id, "it is stale: the source has no such sentence"
    for english in filter(lambda entry: entry.id, source):
        entry = translated.get(_forms(english.id)[0], english.context)
        if entry is None or entry.id != english.id or not all(_forms(entry.string)):
            yield english.id, "it is missing"
        elif entry.fuzzy:
            yield english.id, "it is marked as fuzzy"
        elif english.pluralizable and len(entry.string) != translated.num_plurals:
            yield english.id, f"it needs {translated.num_plurals} forms"
        else:
            for form in _forms(entry.string):
                yield from ((english.id, fault) for fault in _differences(_forms(english.id), form))


def _forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def _differences(english, form):
    needed = set.intersection(*(set(_PLACEHOLDER.findall(each)) for each in english)) - _OPTIONAL
    allowed = (
        set(_PLACEHOLDER.findall(" ".join(english))) | _OPTIONAL | ({"{count}"} if english[1:] else set())
    )
    used = set(_PLACEHOLDER.findall(form))
    if not needed <= used <= allowed or re.search(r"[{}]", _PLACEHOLDER.sub("", form)):
        yield f"its placeholders differ: {sorted((needed - used) | (used - allowed))}"
    if set(_CODE.findall(form)) != set(_CODE.findall(english[-1])):
        yield "what is between backticks has changed, and commands and options stay English"
    if _LINE_MARK.findall(form) != _LINE_MARK.findall(english[-1]) or form.count("\n") != english[-1].count(
        "\n"
    ):
        yield "its headings, list marks or line breaks differ"
    if form.count("**") % 2:
        yield "it leaves bold open"


if __name__ == "__main__":
    found = list(faults_in(read(Path(sys.argv[1])), read(CATALOGUE)))
    for sentence, fault in found:
        print(f"{sentence!r}: {fault}")
    sys.exit(bool(found))
