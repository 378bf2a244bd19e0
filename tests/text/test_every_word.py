"""Every word comes from the catalogue, and calls the play money what the server calls it."""

import gettext
import re
import string

import pytest
from babel.messages.pofile import read_po
from PIL.ImageDraw import ImageDraw

from bot.features.tournaments.practice import RIVALS
from bot.text.languages import codes, own_name
from bot.text.localizer import Language
from tests.catalogue import CATALOGUE
from tests.club import NAMES, raw_text, refused, said
from tests.languages.limits import Shown
from tests.text.tour import CARDS, texts_in, tour

EMOJI = "<:gem:123456789012345678>"
# What an admin types stays as it is in any language or currency: `starting_chips`, `/blackjack bet:100`.
CODE = r"`[^`]*`"


@pytest.fixture
def drawn(monkeypatch):
    """The words in pictures."""
    words, draw = [], ImageDraw.text

    def note(self, where, text, *args, **options):
        words.append(text)
        draw(self, where, text, *args, **options)

    monkeypatch.setattr(ImageDraw, "text", note)
    return words


def lines_with(pattern, texts, ignoring):
    lines = {line for text in texts for line in re.sub(ignoring, " ", text).splitlines()}
    return sorted(line for line in lines if re.search(pattern, line))


async def test_a_renamed_currency_is_never_called_chips(club_with, drawn):
    async with club_with(CARDS) as club:
        await club.admin("economy", currency=EMOJI)
        texts = await tour(club)

    assert lines_with("(?i)chip", texts + drawn, ignoring=f"`currency` chips →|default: chips|{CODE}") == []
    assert len(lines_with(EMOJI, texts, ignoring=CODE)) > 20
    assert lines_with("<:|:gem", drawn, ignoring=CODE) == []


def test_no_sentence_off_the_tour_says_chips_either():
    with CATALOGUE.open("rb") as file:
        sentences = [(each.locations, str(each.id)) for each in read_po(file) if each.id]
    found = {
        path
        for locations, sentence in sentences
        for path, _ in locations
        if "chip" in re.sub(r"\{.*?\}|" + CODE, "", sentence).lower()
    }
    assert found == {
        "bot/text/localizer.py",
        "bot/text/descriptions.py",
        "bot/text/amount_locales.py",
    }  # which name the default currency


def test_no_sentence_takes_the_currency_for_a_plural():
    """It may be called gold."""
    sentences = CATALOGUE.read_text("utf-8").replace('"\n"', "")
    assert (
        re.findall(r"(?i).*(?:\{currency\} (?:are|were|have|and their)\b|many \{currency\}).*", sentences)
        == []
    )


async def test_discords_list_of_commands_describes_nothing_by_the_currency(club_with):
    """It is the same in every server."""
    async with club_with() as club:
        listed = [each.to_dict(club.env.bot.tree) for each in club.env.bot.tree.get_commands()]
    descriptions = list(texts_in(listed))
    assert len(descriptions) > 50
    assert lines_with("(?i)chip", descriptions, ignoring=CODE) == []


async def test_a_custom_emoji_is_drawn_in_text_named_in_menus_and_read_in_bets(club_with):
    async with club_with() as club:
        await club.admin("economy", currency=EMOJI)

        assert f"1,000 {EMOJI}" in raw_text((await club.slash(club.ana, "balance")).response)
        board = str((await club.slash(club.ana, "leaderboard")).response.components)
        assert "'label': 'Gem'" in board
        for player, typed in ((club.ana, f"50 {EMOJI}"), (club.ben, "60:gem:")):
            await club.bet(player, typed)
        assert "bets 50" in club.text and "bets 60" in club.text


async def test_a_currency_that_nobody_could_read_is_refused(club_with):
    async with club_with() as club:
        for name in ("\u200b", "\u3164", "\u2800 \u2060", "\u0301", "\ufe0f", "\U000e0041", "\u00ad"):
            assert "invisible" in refused(await club.admin("economy", currency=name))
        for name in ("x" * 21, f"{EMOJI} gems"):
            assert "20 characters" in refused(await club.admin("economy", currency=name))
        assert "1,000 chips" in said(await club.slash(club.ana, "balance"))


class Cyrillic(gettext.NullTranslations):
    """A made-up language: each sentence of the catalogue, letter for letter in another alphabet."""

    LETTERS = str.maketrans(string.ascii_letters, "".join(map(chr, range(0x410, 0x410 + 52))))

    def __init__(self):
        super().__init__()
        with CATALOGUE.open("rb") as file:
            self.known = read_po(file)

    def pgettext(self, context, sentence):
        return self._respelt(sentence) if self.known.get(sentence, context) else sentence

    def gettext(self, sentence):
        return self.pgettext(None, sentence)

    def ngettext(self, one, other, count):
        return self._respelt(one if count == 1 else other) if self.known.get(one) else one

    def _respelt(self, sentence):
        return re.sub(
            r"(\{.*?\}|`.*?`)|\w+", lambda found: found[1] or found[0].translate(self.LETTERS), sentence
        )


async def test_every_word_comes_from_the_catalogue_and_fits_in_every_language(club_with, drawn, monkeypatch):
    shown = Shown(monkeypatch)
    async with club_with(CARDS) as club:
        made_up = Language("ru", Cyrillic())
        for module in ("bot.ui.translation", "bot.ui.screens.screen"):
            monkeypatch.setattr(f"{module}.language_for", lambda code: made_up)
        texts = await tour(club)

    not_words = "|".join(
        [
            CODE,
            r"<[^>]*>",
            r"https://\S+",
            *NAMES,
            *dict(RIVALS.keys()).values(),
            "Boss",
            "UTC",
            "^Dh$",
            *map(own_name, codes()),
        ]
    )  # Dh is a cell of the chart.
    assert lines_with("[A-Za-z]{2}", texts + drawn, ignoring=not_words) == []
    assert len(lines_with("[\u0410-\u0444]", texts, ignoring=CODE)) > 200
    assert list(shown.past_a_limit()) == []
