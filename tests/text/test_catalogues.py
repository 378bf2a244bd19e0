"""The catalogues are whole, current and within Discord's limits."""

import ast
import re
from string import Formatter
from types import SimpleNamespace

import discord
import pytest

from bot.app import create_bot
from bot.settings import Settings
from bot.text import languages
from bot.text.localizer import Localizer
from bot.text.messages import layout
from bot.ui.commands import as_for_discord
from tests.catalogue import CATALOGUE, REFUSALS, collect, read, sentences_in, sources, translations
from tests.databases import as_setting
from tests.languages.faults import faults_in
from tests.loopback.commands import check_commands

HINTS_OFF = "Hints are turned off at this table."
SHOE = "## Shoe {number}"


def test_the_catalogue_has_the_sentences_of_the_source():
    assert CATALOGUE.read_bytes() == collect(), "Run `make messages`."


def test_a_sentence_inside_another_is_collected():
    found = sentences_in('msg("Outer {inner}", inner=msg_in("a move", "Inner"))')
    assert [each[:2] for each in found] == [(None, "Outer {inner}"), ("a move", "Inner")]


def placeholders_without_a_value(source):
    """(line, name), in each call whose template is a literal."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt | ast.Call)]
    spread = {}  # for `**values`: the keys of the dict that was last given each name
    for node in sorted(nodes, key=lambda node: node.lineno):
        match node:
            case ast.Assign([ast.Name(name)], ast.Dict(keys)) | ast.AnnAssign(
                ast.Name(name), _, ast.Dict(keys)
            ):
                spread[name] = {key.value for key in keys if isinstance(key, ast.Constant)}
                continue
            case ast.Call(ast.Name(name), [ast.Constant(text)]) if name in ("msg", "layout", *REFUSALS):
                given = set()
            case ast.Call(ast.Name("msg_in"), [_, ast.Constant(text)]):
                given = set()
            case ast.Call(ast.Name("plural"), [ast.Constant(one), ast.Constant(other), *_]):
                text, given = one + other, {"count"}
            case _:
                continue
        for keyword in node.keywords:
            given |= {keyword.arg} if keyword.arg else spread.get(ast.unparse(keyword.value), set())
        names = {name for _, name, _, _ in Formatter().parse(text) if name} - {"currency", "Currency"}
        yield from ((node.lineno, name) for name in names - given)


def test_every_placeholder_is_given_a_value():
    wrong = """msg("{a} {currency}", b=layout("{b:chips}"))
values = {"c": 1}
plural("{count} {c}", "{count} {d}", 2, **values)
Refusal("{e}")"""
    assert sorted(placeholders_without_a_value(wrong)) == [(1, "a"), (1, "b"), (3, "d"), (4, "e")]

    found = [(path, *each) for path in sources() for each in placeholders_without_a_value(path.read_bytes())]
    assert found == []


def test_no_language_has_gone_missing():
    assert set(languages.codes()) >= {"en", "de", "es-ES", "fr", "ja", "pt-BR", "ru", "tr"}
    assert set(languages.codes()[1:]) <= {locale.value for locale in discord.Locale}


@pytest.mark.parametrize("path", translations(), ids=lambda path: path.stem)
def test_a_translation_is_whole_and_current(path):
    assert list(faults_in(read(path), read(CATALOGUE))) == []


def test_each_kind_of_fault_is_found():
    source, german = read(CATALOGUE), read(CATALOGUE.with_name("de.po"))
    with_code = next(each.id for each in source if "`/blackjack`" in each.id)
    counted = next(each.id for each in source if each.pluralizable)
    german.delete(HINTS_OFF)
    german.add("Gone.", "Weg.")
    german[SHOE].string = "## Schlitten {nummer}"
    german["## Badges"].string = "Abzeichen"
    german["## Ledger"].flags.add("fuzzy")
    german[with_code].string = german[with_code].string.replace("/blackjack", "/siebzehn")
    german[counted].string = (german[counted].string[0], "")

    found = dict(faults_in(german, source))

    causes = {HINTS_OFF: "missing", "Gone.": "stale", SHOE: "placeholders", "## Badges": "headings"}
    causes |= {"## Ledger": "fuzzy", with_code: "backticks", counted: "missing"}
    assert found.keys() == causes.keys()
    assert all(cause in found[sentence] for sentence, cause in causes.items())


async def test_commands_keep_their_names_and_fit_with_every_translation(database):
    bot = create_bot(Settings(**as_setting(database)))
    await bot.add_cogs()
    commands = await as_for_discord(bot.tree)

    check_commands(SimpleNamespace(install_settings={0: {}}), commands)
    for command in commands:
        assert not command.get("name_localizations")
        assert command["description_localizations"].keys() == {*languages.codes()[1:], "es-419"}
    (board,) = (each for each in commands if each["name"] == "leaderboard")
    assert all("ru" in choice["name_localizations"] for choice in board["options"][0]["choices"])


@pytest.mark.parametrize(
    ("locale", "written"),
    [
        ("de", "1.234.567,5 · 12,5\xa0% · a, b, c · a, b oder c"),
        ("fr", "1\u202f234\u202f567,5 · 12,5\xa0% · a, b, c · a, b ou c"),
        ("es-ES", "1.234.567,5 · 12,5\xa0% · a, b, c · a, b o c"),
        ("es-419", "1,234,567.5 · 12.5% · a, b, c · a, b o c"),
        ("pt-BR", "1.234.567,5 · 12,5% · a, b, c · a, b ou c"),
        ("ru", "1\xa0234\xa0567,5 · 12,5\xa0% · a, b, c · a, b или c"),
        ("tr", "1.234.567,5 · %12,5 · a, b, c · a, b veya c"),
        ("ja", "1,234,567.5 · 12.5% · a、b、c · a、b、またはc"),
        ("it", "1,234,567.5 · 12.5% · a, b, c · a, b or c"),
    ],
)
def test_numbers_and_lists_follow_the_locale(locale, written):
    template = "{bet:chips} · {share:.1%} · {items:list} · {items:or}"
    message = layout(template, bet=123_456_750, share=0.125, items=["a", "b", "c"])
    assert Localizer(languages.language_for(locale)).say(message) == written


def test_plurals_follow_the_locale():
    russian = Localizer(languages.language_for("ru"))
    amounts = [russian.say(layout("{sum:amount}", sum=each)) for each in (100, 200, 500, 1100, 2100, 150)]
    assert amounts == ["1 фишка", "2 фишки", "5 фишек", "11 фишек", "21 фишка", "1,5 фишки"]


def test_the_glossary_has_each_languages_words():
    heading, _, *rows = re.findall(
        r"^\| (.*) \|$", CATALOGUE.with_name("GLOSSARY.md").read_text("utf-8"), re.M
    )
    columns = dict(
        zip(heading.split(" | "), zip(*(row.split(" | ") for row in rows), strict=True), strict=True)
    )
    for path in translations():
        words = " ".join(str(entry.string) for entry in read(path)).casefold().replace("i\u0307", "i")
        unused = [each for each in columns[path.stem] if each.casefold().replace("i\u0307", "i") not in words]
        assert unused == [], path.stem
